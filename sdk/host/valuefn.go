package host

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	"ivfx/sdk"
	"ivfx/sdk/internal/wire"
)

// batchBytes is the size at which a batch of prefixes is sent, and another begun.
const batchBytes = 32 << 20

// A ValueFn is an [sdk.ValueFn] in another process, and an [sdk.Trainer] if its schema says so.
type ValueFn struct {
	process *Process
	client  wire.ValueFnClient
	needs   sdk.Needs
}

// ValueFn returns the configured plugin's interface.
func (p *Process) ValueFn(ctx context.Context) (*ValueFn, error) {
	v := &ValueFn{process: p, client: wire.NewValueFnClient(p.conn)}
	return v, v.readNeeds(ctx)
}

func (v *ValueFn) Needs() sdk.Needs { return v.needs }

func (v *ValueFn) readNeeds(ctx context.Context) error {
	n, err := v.client.GetNeeds(ctx, &wire.Empty{})
	if err != nil {
		return v.process.explain(ctx, err)
	}
	s := n.Source
	v.needs = sdk.Needs{
		Tokens: n.Tokens, LogProbs: n.LogProbs, States: n.States, Rollouts: n.Rollouts, Heavy: n.Heavy,
		Source: sdk.Source{
			Model: s.GetModel(), Digest: s.GetDigest(), Width: int(s.GetWidth()),
			Layers: wire.Ints[int](s.GetLayers()), Stride: int(s.GetStride()),
		},
	}
	return nil
}

func (v *ValueFn) Score(ctx context.Context, prefixes []sdk.Prefix) ([]sdk.Score, error) {
	var scores []sdk.Score
	var batch []*wire.Prefix
	size := 0
	for i, prefix := range prefixes {
		encoded := encodePrefix(prefix)
		batch, size = append(batch, encoded), size+proto.Size(encoded)
		if size < batchBytes && i < len(prefixes)-1 {
			continue
		}
		reply, err := v.client.Score(ctx, &wire.Prefixes{Prefixes: batch})
		if err != nil {
			return nil, v.process.explain(ctx, err)
		}
		if len(reply.Scores) != len(batch) {
			return nil, fmt.Errorf("%s returned %d scores for %d prefixes", v.process.name, len(reply.Scores), len(batch))
		}
		for _, s := range reply.Scores {
			scores = append(scores, sdk.Score{Value: s.Value, Steps: s.Steps, Cut: s.Cut})
		}
		batch, size = nil, 0
	}
	return scores, nil
}

func (v *ValueFn) Train(ctx context.Context, t sdk.Training) (sdk.Trained, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := v.client.Train(ctx)
	if err != nil {
		return sdk.Trained{}, v.process.explain(ctx, err)
	}
	// A Send fails only if the call has ended, and CloseAndRecv then gives its outcome.
	stream.Send(&wire.TrainingPart{Part: &wire.TrainingPart_Source{Source: &wire.Source{
		Model: t.Source.Model, Digest: t.Source.Digest, Width: int64(t.Source.Width),
		Layers: wire.Ints[int64](t.Source.Layers), Stride: int64(t.Source.Stride),
	}}})
	for e, err := range t.Examples {
		if err != nil {
			return sdk.Trained{}, err
		}
		if stream.Send(&wire.TrainingPart{Part: &wire.TrainingPart_Example{Example: encodeExample(e)}}) != nil {
			break
		}
	}
	trained, err := stream.CloseAndRecv()
	return sdk.Trained{
		Weights: trained.GetWeights(),
		History: wire.Map(trained.GetHistory(), func(e *wire.Epoch) sdk.Epoch {
			return sdk.Epoch{Train: e.Train, Validation: e.Validation}
		}),
	}, v.process.explain(ctx, err)
}

// Load must not run concurrently with Needs, whose result it changes.
func (v *ValueFn) Load(ctx context.Context, weights []byte) error {
	if _, err := v.client.Load(ctx, &wire.Weights{Weights: weights}); err != nil {
		return v.process.explain(ctx, err)
	}
	return v.readNeeds(ctx)
}

func encodeExample(e sdk.Example) *wire.Example {
	return &wire.Example{
		Prefix: encodePrefix(e.Prefix), Validation: e.Validation,
		Labels: wire.Map(e.Labels, func(l sdk.Label) *wire.Label {
			return &wire.Label{Position: int64(l.Position), Value: l.Value}
		}),
	}
}

func encodePrefix(p sdk.Prefix) *wire.Prefix {
	return &wire.Prefix{
		Problem: p.Problem, Text: p.Text, Finished: p.Finished,
		Tokens: p.Tokens, LogProbs: p.LogProbs, StepEnds: wire.Ints[int64](p.StepEnds),
		States: wire.Map(p.States, func(s sdk.State) *wire.State {
			return &wire.State{Position: int64(s.Position), Layers: wire.Vectors[[]byte](s.Layers)}
		}),
	}
}
