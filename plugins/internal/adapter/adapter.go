// Package adapter is the small model that reads a value from a language model's hidden states.
//
// It standardises each state, projects it to a small width, applies one layer of causal
// self-attention, and takes the gated mean of a reward for each step as the value's logit.
package adapter

import (
	"context"
	"errors"
	"fmt"
	"math"

	"ivfx/sdk"
)

// An adapter is a network with all that it needs to read states. It never changes once trained.
type adapter struct {
	source  sdk.Source
	scaler  scaler
	network *network
}

// score treats each prefix alone, so that its score never depends on the others.
func (a *adapter) score(ctx context.Context, prefixes []sdk.Prefix) ([]sdk.Score, error) {
	scores := make([]sdk.Score, len(prefixes))
	err := inParallel(ctx, len(prefixes), func(s *scratch, i int) error {
		steps, err := a.values(s, prefixes[i].States)
		if err != nil {
			return fmt.Errorf("prefix %d: %w", i+1, err)
		}
		scores[i] = sdk.Score{Value: steps[len(steps)-1], Steps: steps}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return scores, nil
}

// values returns the value after each state.
func (a *adapter) values(s *scratch, states []sdk.State) ([]float64, error) {
	if err := checkStates(states, a.source); err != nil {
		return nil, err
	}
	values := make([]float64, len(states))
	for t, step := range a.forward(s, states).steps {
		if !finite(step.logit) {
			return nil, errors.New("its states overflow the adapter: check that they come from the model it was trained on")
		}
		values[t] = sigmoid(step.logit)
	}
	return values, nil
}

func (a *adapter) forward(s *scratch, states []sdk.State) pass {
	return a.network.forward(s, a.scaler.standardize(s, states))
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
