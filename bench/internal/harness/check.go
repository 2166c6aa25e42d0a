// Package harness holds what the benchmarks' commands have in common.
package harness

import "log"

// A failure is the panic of [Check].
type failure struct{ error }

// Check ends the command if there is an error, once its deferred calls have cleared up.
func Check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// Must returns the value, if [Check] passes.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// ExitOnFailure prints the error of a failed [Check], and exits with 1. It is the first call that main defers.
func ExitOnFailure() {
	switch cause := recover().(type) {
	case nil:
	case failure:
		log.Fatal(cause.error)
	default:
		panic(cause)
	}
}
