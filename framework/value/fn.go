// Package value shows prefixes to value functions, and keeps their weights and scores.
package value

import (
	"cmp"
	"context"
	"slices"

	"ivfx/framework/config"
	"ivfx/framework/store"
	"ivfx/framework/tree"
	"ivfx/sdk"
)

// defaultStride is the paper's, for a value function with no labels to take one from.
const defaultStride = 256

// A Fn is the value function of one block.
type Fn struct {
	Config   *config.ValueFn
	Plugin   sdk.ValueFn // an [sdk.Trainer] too, if the block has labels or weights
	Identity store.Key   // of the plugin and its settings

	// TrainedOn is the policy of the block's labels, if it has any.
	TrainedOn *tree.Policy

	weights store.Key // zero until some are loaded
}

// Load gives the plugin its weights.
func (f *Fn) Load(ctx context.Context, weights []byte) error {
	if err := f.Plugin.(sdk.Trainer).Load(ctx, weights); err != nil {
		return f.Config.Errorf("weights", "%w", err)
	}
	f.weights = store.HashBytes(weights)
	return nil
}

// On returns the function as it reads the samples of one policy,
// and has that policy capture the states that it will need.
func (f *Fn) On(policy *tree.Policy) (*Scorer, error) {
	s := &Scorer{Fn: f, needs: f.Plugin.Needs()}
	if !s.needs.States {
		return s, nil
	}
	var err error
	if s.source, err = f.source(cmp.Or(f.TrainedOn, policy)); err != nil {
		return nil, err
	}
	if err := f.checkModel(s.source, policy); err != nil {
		return nil, err
	}
	policy.Capture(s.source.Layers, s.source.Stride)
	return s, nil
}

// source settles which states the function reads: those that its weights were trained on,
// or else the block's choice, the plugin's, and last the method's defaults for the policy.
func (f *Fn) source(policy *tree.Policy) (sdk.Source, error) {
	block, s := f.Config, f.Plugin.Needs().Source
	if block.Weights != "" {
		if block.Layer != 0 && len(s.Layers) > 0 && !slices.Equal(s.Layers, []int{block.Layer}) {
			return s, block.Errorf("layer", "these weights were trained on layers %v; leave layer out", s.Layers)
		}
		if block.Stride != 0 && s.Stride != 0 && block.Stride != s.Stride {
			return s, block.Errorf("stride", "these weights were trained with stride %d; leave stride out", s.Stride)
		}
	}
	if block.Layer != 0 {
		s.Layers = []int{block.Layer}
	} else if len(s.Layers) == 0 {
		s.Layers = []int{policy.Model.Depth/2 + 1}
	}
	s.Stride = f.Stride()
	if s.Digest == "" {
		s.Model, s.Digest = policy.Engine.Name, policy.Engine.Digest
	}
	s.Width = cmp.Or(s.Width, policy.Model.Width)
	return s, nil
}

// Stride is the distance between the states that the function reads, if it reads any.
func (f *Fn) Stride() int {
	labelStride := 0
	if f.Config.Labels != nil {
		labelStride = f.Config.Labels.Stride
	}
	return cmp.Or(f.Config.Stride, f.Plugin.Needs().Source.Stride, labelStride, defaultStride)
}

func (f *Fn) checkModel(s sdk.Source, policy *tree.Policy) error {
	block, generator, model := f.Config, policy.Config.Address(), policy.Model
	switch {
	case model.Depth == 0:
		return block.Errorf("", "it reads hidden states, and %s has none", generator)
	case s.Digest != policy.Engine.Digest && !block.AllowOtherModel:
		return block.Errorf("", "it is trained on %s (%.8s), but %s runs %s (%.8s); set allow_other_model = true to use it anyway",
			s.Model, s.Digest, generator, policy.Engine.Name, policy.Engine.Digest)
	case s.Width != model.Width:
		return block.Errorf("", "it reads states of %d values, and those of %s have %d", s.Width, generator, model.Width)
	case slices.Min(s.Layers) < 1 || slices.Max(s.Layers) > model.Depth:
		return block.Errorf("layer", "it reads layers %v, and %s has layers 1 to %d", s.Layers, generator, model.Depth)
	}
	return nil
}
