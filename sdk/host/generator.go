package host

import (
	"context"
	"io"

	"ivfx/sdk"
	"ivfx/sdk/internal/wire"
)

// A Generator is an [sdk.Generator] in another process.
type Generator struct {
	process  *Process
	client   wire.GeneratorClient
	capacity sdk.Capacity
}

// Generator returns the configured plugin's interface.
func (p *Process) Generator(ctx context.Context) (*Generator, error) {
	client := wire.NewGeneratorClient(p.conn)
	c, err := client.GetCapacity(ctx, &wire.Empty{})
	if err != nil {
		return nil, p.explain(ctx, err)
	}
	return &Generator{p, client, sdk.Capacity{Requests: int(c.Requests), Tokens: int(c.Tokens)}}, nil
}

func (g *Generator) Capacity() sdk.Capacity { return g.capacity }

func (g *Generator) Model(ctx context.Context) (sdk.Model, error) {
	m, err := g.client.GetModel(ctx, &wire.Empty{})
	if err != nil {
		return sdk.Model{}, g.process.explain(ctx, err)
	}
	return sdk.Model{
		Depth: int(m.Depth), Width: int(m.Width), Context: int(m.Context),
		Thinks: m.Thinks, OpensThinking: m.OpensThinking,
	}, nil
}

func (g *Generator) Encode(ctx context.Context, p sdk.Prompt) ([]int32, error) {
	encoded, err := g.client.Encode(ctx, &wire.Prompt{Form: wire.Prompt_Form(p.Form), System: p.System, Text: p.Text})
	return encoded.GetTokens(), g.process.explain(ctx, err)
}

func (g *Generator) Generate(ctx context.Context, r sdk.Request, emit func([]sdk.Token) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := g.client.Generate(ctx, &wire.Request{
		Prompt: r.Prompt, Prefix: r.Prefix, MaxTokens: int64(r.MaxTokens),
		Temperature: r.Sampling.Temperature, TopK: int64(r.Sampling.TopK), TopP: r.Sampling.TopP, MinP: r.Sampling.MinP,
		Seed: r.Seed, Stop: r.Stop,
		Layers: wire.Ints[int64](r.Layers), Positions: wire.Ints[int64](r.Positions),
	})
	if err != nil {
		return g.process.explain(ctx, err)
	}
	for {
		message, err := stream.Recv()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return g.process.explain(ctx, err)
		}
		if err := emit(wire.Map(message.Tokens, decodeToken)); err != nil {
			return err
		}
	}
}

func decodeToken(t *wire.Token) sdk.Token {
	return sdk.Token{
		ID: t.Id, Bytes: t.Bytes, LogProb: t.LogProb, End: t.End,
		States: wire.Vectors[sdk.Vector](t.States), Prefilled: int(t.Prefilled),
	}
}
