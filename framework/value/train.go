package value

import (
	"context"
	"iter"

	"ivfx/framework/store"
	"ivfx/sdk"
)

// Trained is the stored result of training.
type Trained struct {
	Weights []byte  `json:"weights"`
	History []Epoch `json:"history"`
}

// An Epoch is the losses after one pass over the examples.
type Epoch struct {
	Train      float64 `json:"train"`
	Validation float64 `json:"validation"`
}

// Weights returns the place of the weights that training on the given labels yields.
func (s *Scorer) Weights(labels store.Key) store.Record[Trained] {
	return store.Record[Trained]{Kind: store.WeightsKind, Key: store.Hash(s.Fn.Identity, labels, s.source.Layers, s.source.Stride)}
}

// Train fits the value function to examples that were made with [Scorer.Prefix].
func (s *Scorer) Train(ctx context.Context, examples iter.Seq2[sdk.Example, error]) (Trained, error) {
	result, err := s.Fn.Plugin.(sdk.Trainer).Train(ctx, sdk.Training{Source: s.source, Examples: examples})
	trained := Trained{Weights: result.Weights}
	for _, epoch := range result.History {
		trained.History = append(trained.History, Epoch(epoch))
	}
	return trained, err
}
