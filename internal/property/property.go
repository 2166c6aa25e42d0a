// Package property runs property tests from a fixed seed, so that they pass or fail on every run alike.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// The flag -rapid.seed=0 still draws a new seed.
func init() { flag.Set("rapid.seed", "1") }

// Check is [rapid.Check].
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}
