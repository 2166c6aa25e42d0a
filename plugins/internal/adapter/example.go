package adapter

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ivfx/sdk"
)

// An example is a checked [sdk.Example]. Its states are the caller's, still in bfloat16.
type example struct {
	states  []sdk.State
	targets []target
}

// A target is a label on the state with index step.
type target struct {
	step  int
	value float64
}

func checkExamples(ctx context.Context, set string, given []sdk.Example, source sdk.Source) ([]example, error) {
	if len(given) == 0 {
		return nil, fmt.Errorf("there are no %s examples: give the labels at least one %[1]s problem", set)
	}
	examples := make([]example, len(given))
	err := inParallel(ctx, len(given), func(_ *scratch, i int) (err error) {
		if examples[i], err = checkExample(given[i], source); err != nil {
			return fmt.Errorf("%s example %d: %w", set, i+1, err)
		}
		return nil
	})
	return examples, err
}

func checkExample(given sdk.Example, source sdk.Source) (example, error) {
	if len(given.Labels) == 0 {
		return example{}, errors.New("it has no label")
	}
	e := example{states: given.States}
	for _, label := range given.Labels {
		step := slices.IndexFunc(e.states, func(s sdk.State) bool { return s.Position == label.Position })
		if step < 0 {
			return example{}, fmt.Errorf("token %d has a label but no state: use a stride that divides the labels' stride", label.Position)
		}
		if !(label.Value >= 0 && label.Value <= 1) {
			return example{}, fmt.Errorf("the label of token %d is %v, outside 0 to 1", label.Position, label.Value)
		}
		e.targets = append(e.targets, target{step, label.Value})
	}
	return e, checkStates(e.states, source)
}

func countTargets(examples []example) (count int) {
	for _, e := range examples {
		count += len(e.targets)
	}
	return count
}
