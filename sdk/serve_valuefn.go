package sdk

import (
	"context"
	"errors"
	"io"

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
		Tokens: n.Tokens, LogProbs: n.LogProbs, States: n.States, Rollouts: n.Rollouts,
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
	training, err := receiveTraining(stream)
	if err != nil {
		return err
	}
	trained, err := trainer.Train(stream.Context(), training)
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

func receiveTraining(stream wire.ValueFn_TrainServer) (t Training, err error) {
	for {
		message, err := stream.Recv()
		if err == io.EOF {
			return t, nil
		}
		if err != nil {
			return t, err
		}
		switch part := message.Part.(type) {
		case *wire.TrainingPart_Source:
			t.Source = Source{
				Model: part.Source.Model, Digest: part.Source.Digest, Width: int(part.Source.Width),
				Layers: wire.Ints[int](part.Source.Layers), Stride: int(part.Source.Stride),
			}
		case *wire.TrainingPart_Train:
			t.Train = append(t.Train, decodeExample(part.Train))
		case *wire.TrainingPart_Validation:
			t.Validation = append(t.Validation, decodeExample(part.Validation))
		}
	}
}

func decodeExample(e *wire.Example) Example {
	return Example{
		Prefix: decodePrefix(e.Prefix),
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
