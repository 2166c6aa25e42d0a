package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ivfx/sdk"
)

// A check is one behaviour. Its name is part of the JSON report, and must not change.
type check struct {
	name  string
	fix   string
	vital bool // no later check can work if it fails

	// run fails with an error, unless that is a [skip] or a [remark].
	run func(context.Context) error
}

// A skip is why a check does not apply, or cannot tell.
type skip string

func (s skip) Error() string { return string(s) }

// A remark passes a check, and says what it saw.
type remark string

func (r remark) Error() string { return string(r) }

// A counterexample is a failure, with the input that shows it.
type counterexample struct {
	error
	input string
}

func (c counterexample) Unwrap() error { return c.error }

// given returns nil if err is nil.
func given(input any, err error) error {
	if err == nil {
		return nil
	}
	return counterexample{err, fmt.Sprint(input)}
}

// within passes a comparison, and shows the largest difference if there was any.
func within(most float64) error {
	if most == 0 {
		return nil
	}
	return remark(fmt.Sprintf("within %.2g", most))
}

func (c check) result(err error) Result {
	if err == nil {
		return Result{Name: c.name, Status: Passed}
	}
	result := Result{Name: c.name, Detail: printable(err.Error())}
	switch err.(type) {
	case remark:
		result.Status = Passed
	case skip:
		result.Status = Skipped
	default:
		example, _ := errors.AsType[counterexample](err)
		result.Status, result.Input, result.Fix = Failed, printable(example.input), c.fix
	}
	return result
}

// A suite is the checks of one kind of plugin.
type suite interface {
	checks() []check

	// work makes an ordinary call, which differs with n.
	work(ctx context.Context, n int) error
	// unchanged makes calls whose answers are known, up to width of them at once.
	unchanged(ctx context.Context, width int) error
}

// examine hands each check to visit, which may leave it out. The handshake is always made.
func examine(ctx context.Context, s Subject, visit func(name string, check func() Result)) Report {
	t := newTrial(ctx, s)
	defer t.discard()
	report := t.handshake()
	visit(report.Checks[0].Name, func() Result { return report.Checks[0] })
	if !report.Passed {
		return report
	}

	var kind suite
	switch t.schema.Kind {
	case sdk.KindGenerator:
		kind = newGeneratorSuite(t)
	case sdk.KindValueFn:
		kind = newValueSuite(t)
	case sdk.KindSearcher:
		kind = newSearcherSuite(t)
	}
	blocked := t.makeAll(slices.Concat(t.setupChecks(), kind.checks(), t.processChecks(kind)), &report, visit)
	if values, ok := kind.(*valueSuite); ok && !blocked {
		report.Measurements = values.measure()
	}
	return report
}

// makeAll adds the checks' results to a report, and returns whether a vital one failed.
func (t *trial) makeAll(checks []check, report *Report, visit func(name string, check func() Result)) (blocked bool) {
	blocker := ""
	for _, c := range checks {
		visit(c.name, func() Result {
			result := c.result(skip(fmt.Sprintf("%q must pass first", blocker)))
			if blocker == "" {
				if result = t.make(c); result.Status == Failed && c.vital {
					blocker = c.name
				}
			}
			report.Checks = append(report.Checks, result)
			return result
		})
	}
	report.Passed = report.Count(Failed) == 0
	return blocker != ""
}
