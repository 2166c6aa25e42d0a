package sdk

import (
	"context"

	"ivfx/sdk/internal/wire"
)

type generatorServer struct {
	wire.UnimplementedGeneratorServer
	impl Generator
}

func (s *generatorServer) GetCapacity(context.Context, *wire.Empty) (*wire.Capacity, error) {
	var c Capacity
	if sized, ok := s.impl.(Sized); ok {
		c = sized.Capacity()
	}
	return &wire.Capacity{Requests: int64(c.Requests), Tokens: int64(c.Tokens)}, nil
}

func (s *generatorServer) GetModel(ctx context.Context, _ *wire.Empty) (*wire.Model, error) {
	m, err := s.impl.Model(ctx)
	return &wire.Model{
		Depth: int64(m.Depth), Width: int64(m.Width), Context: int64(m.Context),
		Thinks: m.Thinks, OpensThinking: m.OpensThinking,
	}, err
}

func (s *generatorServer) Encode(ctx context.Context, p *wire.Prompt) (*wire.Encoded, error) {
	tokens, err := s.impl.Encode(ctx, Prompt{Form: Form(p.Form), System: p.System, Text: p.Text})
	return &wire.Encoded{Tokens: tokens}, err
}

func (s *generatorServer) Generate(r *wire.Request, stream wire.Generator_GenerateServer) error {
	request := Request{
		Prompt: r.Prompt, Prefix: r.Prefix, MaxTokens: int(r.MaxTokens),
		Sampling: Sampling{Temperature: r.Temperature, TopK: int(r.TopK), TopP: r.TopP, MinP: r.MinP},
		Seed:     r.Seed, Stop: r.Stop,
		Layers: wire.Ints[int](r.Layers), Positions: wire.Ints[int](r.Positions),
	}
	return s.impl.Generate(stream.Context(), request, func(tokens []Token) error {
		return stream.Send(&wire.Tokens{Tokens: wire.Map(tokens, func(t Token) *wire.Token {
			return &wire.Token{
				Id: t.ID, Bytes: t.Bytes, LogProb: t.LogProb, End: t.End,
				States: wire.Vectors[[]byte](t.States), Prefilled: int64(t.Prefilled),
			}
		})})
	})
}
