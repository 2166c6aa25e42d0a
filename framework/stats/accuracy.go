package stats

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/stat"
)

// Accuracy estimates how often rule selects a right answer from k units of each pool.
func Accuracy(pools []Pool, rule Rule, k int, b Bootstrap) (Estimate, error) {
	if b != Problems && b != Samples {
		return Estimate{}, fmt.Errorf("there is no bootstrap %q: use %q or %q", b, Problems, Samples)
	}
	problems, err := newProblems(pools, rule, k)
	if err != nil {
		return Estimate{}, err
	}
	scores := expectedScores(problems, k)
	exact := stat.Mean(scores, nil)
	e := Estimate{Mean: exact, ExactMean: exact, HasInterval: b == Problems || rule != Oracle}
	if b == Problems {
		e.Low, e.High = problemInterval(scores)
		return e, nil
	}
	var closed bool
	e.Mean, closed = meanWithReplacement(problems, k)
	if e.HasInterval {
		accuracies := resampleUnits(problems, k)
		if !closed {
			e.Mean = stat.Mean(accuracies, nil)
		}
		e.Low, e.High = interval(accuracies)
	}
	return e, nil
}

func newProblems(pools []Pool, rule Rule, k int) ([]problem, error) {
	switch {
	case selectors[rule] == nil:
		return nil, fmt.Errorf("there is no rule %q: use %q, %q, %q, %q or %q", rule, Best, Weighted, Majority, Mean, Oracle)
	case len(pools) == 0:
		return nil, errors.New("there are no problems to measure")
	case k < 1:
		return nil, fmt.Errorf("the budget is %d units, and must be at least 1", k)
	}
	problems := make([]problem, len(pools))
	for i, pool := range pools {
		if k > len(pool) {
			return nil, fmt.Errorf("problem %d has %d units, and the budget needs %d: lower it, or sample more", i+1, len(pool), k)
		}
		if err := pool.check(rule); err != nil {
			return nil, fmt.Errorf("problem %d: %w", i+1, err)
		}
		problems[i] = newProblem(pool, rule)
	}
	return problems, nil
}
