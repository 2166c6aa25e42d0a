package sdk

import (
	"context"
	"errors"
	"io"
	"iter"

	"ivfx/sdk/internal/wire"
)

var errNoTrainer = errors.New("this value function does not train")

type valueFnServer struct {
	wire.UnimplementedValueFnServer
	impl ValueFn
}

func (s *valueFnServer) GetNeeds(context.Context, *wire.Empty) (*wire.Needs, error) {
	n := s.impl.Needs()
	return &wire.Needs{
		Tokens: n.Tokens, LogProbs: n.LogProbs, States: n.States, Rollouts: n.Rollouts, Heavy: n.Heavy,
		Source: &wire.Source{
			Model: n.Source.Model, Digest: n.Source.Digest, Width: int64(n.Source.Width),
			Layers: wire.Ints[int64](n.Source.Layers), Stride: int64(n.Source.Stride),
		},
	}, nil
}

func (s *valueFnServer) Score(ctx context.Context, p *wire.Prefixes) (*wire.Scores, error) {
	scores, err := s.impl.Score(ctx, wire.Map(p.Prefixes, decodePrefix))
	return &wire.Scores{Scores: wire.Map(scores, func(s Score) *wire.Score {
		return &wire.Score{Value: s.Value, Steps: s.Steps, Cut: s.Cut}
	})}, err
}

func (s *valueFnServer) Train(stream wire.ValueFn_TrainServer) error {
	trainer, ok := s.impl.(Trainer)
	if !ok {
		return errNoTrainer
	}
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	source := first.GetSource()
	trained, err := trainer.Train(stream.Context(), Training{
		Source: Source{
			Model: source.GetModel(), Digest: source.GetDigest(), Width: int(source.GetWidth()),
			Layers: wire.Ints[int](source.GetLayers()), Stride: int(source.GetStride()),
		},
		Examples: receiveExamples(stream),
	})
	if err != nil {
		return err
	}
	return stream.SendAndClose(&wire.Trained{
		Weights: trained.Weights,
		History: wire.Map(trained.History, func(e Epoch) *wire.Epoch {
			return &wire.Epoch{Train: e.Train, Validation: e.Validation}
		}),
	})
}

func (s *valueFnServer) Load(ctx context.Context, w *wire.Weights) (*wire.Empty, error) {
	trainer, ok := s.impl.(Trainer)
	if !ok {
		return nil, errNoTrainer
	}
	return &wire.Empty{}, trainer.Load(ctx, w.Weights)
}

func receiveExamples(stream wire.ValueFn_TrainServer) iter.Seq2[Example, error] {
	return func(yield func(Example, error) bool) {
		for {
			part, err := stream.Recv()
			if err != nil {
				if err != io.EOF {
					yield(Example{}, err)
				}
				return
			}
			if !yield(decodeExample(part.GetExample()), nil) {
				return
			}
		}
	}
}

func decodeExample(e *wire.Example) Example {
	return Example{
		Prefix: decodePrefix(e.Prefix), Validation: e.Validation,
		Labels: wire.Map(e.Labels, func(l *wire.Label) Label {
			return Label{Position: int(l.Position), Value: l.Value}
		}),
	}
}

func decodePrefix(p *wire.Prefix) Prefix {
	return Prefix{
		Problem: p.Problem, Text: p.Text, Finished: p.Finished,
		Tokens: p.Tokens, LogProbs: p.LogProbs, StepEnds: wire.Ints[int](p.StepEnds),
		States: wire.Map(p.States, func(s *wire.State) State {
			return State{Position: int(s.Position), Layers: wire.Vectors[Vector](s.Layers)}
		}),
	}
}
