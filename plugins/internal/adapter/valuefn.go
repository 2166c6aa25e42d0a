package adapter

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"ivfx/sdk"
)

// Revision must change whenever training or scoring would give other results.
const Revision = "1"

// Labels says what a [ValueFn] asks to be trained on.
type Labels int

const (
	Outcomes            Labels = iota // of finished completions
	OutcomesAndRollouts               // and the roll-outs' mean reward at a cut
)

// A ValueFn trains adapters and scores with one. It is an [sdk.ValueFn], an [sdk.Trainer] and an [sdk.Checker].
type ValueFn struct {
	Settings
	labels Labels
	loaded atomic.Pointer[adapter]
}

// New returns a value function with the default settings and no weights.
func New(labels Labels) *ValueFn { return &ValueFn{Settings: defaults, labels: labels} }

// Needs asks for states: after Load, for those on which the weights were trained.
func (v *ValueFn) Needs() sdk.Needs {
	needs := sdk.Needs{States: true, Rollouts: v.labels == OutcomesAndRollouts}
	if a := v.loaded.Load(); a != nil {
		needs.Source = a.source
	}
	return needs
}

// Train returns a safetensors file. On one kind of CPU, its bytes depend only on the
// settings and the data.
func (v *ValueFn) Train(ctx context.Context, training sdk.Training) (sdk.Trained, error) {
	if err := v.Check(); err != nil {
		return sdk.Trained{}, err
	}
	data, err := collect(training)
	if err != nil {
		return sdk.Trained{}, err
	}
	a, history, err := train(ctx, v.Settings, data)
	if err != nil {
		return sdk.Trained{}, err
	}
	weights, err := a.encode()
	return sdk.Trained{Weights: weights, History: history}, err
}

// Load replaces the weights, unless the new ones are refused.
func (v *ValueFn) Load(_ context.Context, weights []byte) error {
	a, err := decode(weights)
	if err != nil {
		return fmt.Errorf("cannot load the adapter's weights: %w", err)
	}
	v.loaded.Store(a)
	return nil
}

// Score gives each prefix its value, and the value after each of its states.
func (v *ValueFn) Score(ctx context.Context, prefixes []sdk.Prefix) ([]sdk.Score, error) {
	a := v.loaded.Load()
	if a == nil {
		return nil, errors.New("the adapter has no weights: give its block `labels` or `weights`")
	}
	return a.score(ctx, prefixes)
}
