package adapter

import "ivfx/sdk"

const maxEpochs = 10_000

// Settings shape training. Loaded weights bring their own width and attention.
type Settings struct {
	Width        int     `json:"width" doc:"The width to which each hidden state is projected."`
	Attention    bool    `json:"attention" doc:"Whether to apply a layer of causal self-attention. Without it, gates and rewards are linear in the state."`
	Epochs       int     `json:"epochs" doc:"Passes over the training examples. The one with the least validation loss is kept."`
	LearningRate float64 `json:"learning_rate" doc:"AdamW's learning rate."`
	WeightDecay  float64 `json:"weight_decay" doc:"AdamW's weight decay."`
	Dropout      float64 `json:"dropout" doc:"The share of the standardised inputs that each training step hides."`
	BatchSize    int     `json:"batch_size" doc:"Completions in each step of the optimiser."`
	Seed         int     `json:"seed" doc:"Seeds the first weights, the order of the examples and the dropout."`
}

var defaults = Settings{Width: 32, Attention: true, Epochs: 40, LearningRate: 5e-4, WeightDecay: 0.1, Dropout: 0.2, BatchSize: 32}

// Check implements [sdk.Checker].
func (s Settings) Check() error {
	switch {
	case s.Width < 1 || s.Width > maxWidth:
		return sdk.Invalid("width", "must be from 1 to %d", maxWidth)
	case s.Epochs < 1 || s.Epochs > maxEpochs:
		return sdk.Invalid("epochs", "must be from 1 to %d", maxEpochs)
	case !(s.LearningRate > 0 && s.LearningRate <= 1):
		return sdk.Invalid("learning_rate", "must be above 0 and at most 1")
	case !(s.WeightDecay >= 0 && s.WeightDecay*s.LearningRate < 1):
		return sdk.Invalid("weight_decay", "must be at least 0, and below 1/learning_rate")
	case !(s.Dropout >= 0 && s.Dropout <= 0.9):
		return sdk.Invalid("dropout", "must be from 0 to 0.9")
	case s.BatchSize < 1:
		return sdk.Invalid("batch_size", "must be at least 1")
	}
	return nil
}
