package value

import (
	"context"
	"fmt"
	"strings"

	"ivfx/framework/dataset"
	"ivfx/framework/store"
	"ivfx/sdk"
)

const stepSeparator = "\n\n"

// Solution returns a problem's labelled steps, as one prefix.
func (f *Fn) Solution(st *store.Store, p dataset.Problem) (*Batch, error) {
	return f.ofSteps(st, p, len(p.Steps), len(p.Steps))
}

// ofSteps returns the prefixes of from to upTo steps.
func (f *Fn) ofSteps(st *store.Store, p dataset.Problem, from, upTo int) (*Batch, error) {
	var digests []store.Key
	for n := from; n <= upTo; n++ {
		digests = append(digests, store.Hash(p.Steps[:n], n == len(p.Steps)))
	}
	return f.ofText(st, p, digests, func(i int) sdk.Prefix { return firstSteps(p, from+i) })
}

// StepValues returns the value after each step of a solution that has been scored whole.
// A function that gave no values for steps is asked about each shorter prefix.
func (f *Fn) StepValues(ctx context.Context, st *store.Store, p dataset.Problem, whole Score) ([]float64, error) {
	if len(whole.Steps) > 0 {
		if len(whole.Steps) != len(p.Steps) {
			return nil, fmt.Errorf("%s gave %d values for the %d steps of the problem on line %d; it must give one for each, or none",
				f.Config.Address(), len(whole.Steps), len(p.Steps), p.Line)
		}
		return whole.Steps, nil
	}
	batch, err := f.ofSteps(st, p, 1, len(p.Steps)-1)
	if err != nil {
		return nil, err
	}
	scores, err := batch.Scores(ctx)
	var values []float64
	for _, score := range append(scores, whole) {
		values = append(values, score.Value)
	}
	return values, err
}

// StepsStored reports whether [Fn.StepValues] has nothing to ask about a solution whose own score is stored.
func (f *Fn) StepsStored(st *store.Store, p dataset.Problem, solution *Batch) (bool, error) {
	if len(solution.known[solution.keys[0]].Steps) > 0 {
		return true, nil
	}
	batch, err := f.ofSteps(st, p, 1, len(p.Steps)-1)
	return batch.Stored(), err
}

func firstSteps(p dataset.Problem, n int) sdk.Prefix {
	prefix := sdk.Prefix{Problem: p.Text, Text: []byte(strings.Join(p.Steps[:n], stepSeparator)), Finished: n == len(p.Steps)}
	start := 0
	for _, step := range p.Steps[:n] {
		prefix.StepEnds = append(prefix.StepEnds, start+len(step))
		start += len(step) + len(stepSeparator)
	}
	return prefix
}
