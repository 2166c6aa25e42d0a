package host

import (
	"context"
	"math/rand/v2"

	"ivfx/sdk"
	"ivfx/sdk/internal/wire"
)

// A Searcher is an [sdk.Searcher] in another process.
// The nodes that it passes to a tree, and those that it returns, have only their ID.
type Searcher struct {
	process *Process
	client  wire.SearcherClient
	shape   sdk.Shape
}

// Searcher returns the configured plugin's interface.
func (p *Process) Searcher(ctx context.Context) (*Searcher, error) {
	client := wire.NewSearcherClient(p.conn)
	s, err := client.GetShape(ctx, &wire.Empty{})
	if err != nil {
		return nil, p.explain(ctx, err)
	}
	shape := sdk.Shape{Units: int(s.Units), Roots: int(s.Roots), Samples: int(s.Samples), NeedsScores: s.NeedsScores}
	return &Searcher{p, client, shape}, nil
}

func (s *Searcher) Shape() sdk.Shape { return s.shape }

func (s *Searcher) Search(ctx context.Context, tree sdk.Tree, rng *rand.Rand) ([]sdk.Node, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := s.client.Search(ctx)
	if err != nil {
		return nil, s.process.explain(ctx, err)
	}
	input := &wire.SearchInput{Input: &wire.SearchInput_Seed{Seed: rng.Uint64()}}
	for {
		stream.Send(input) // if it fails, Recv gives the cause
		output, err := stream.Recv()
		if err != nil {
			return nil, s.process.explain(ctx, err)
		}
		if result := output.GetResult(); result != nil {
			return handles(result.Nodes), nil
		}
		e := output.GetExpand()
		block := sdk.Block{Tokens: int(e.GetTokens()), Delimiter: e.GetDelimiter()}
		children, err := tree.Expand(ctx, handles(e.GetParents()), int(e.GetChildren()), block)
		if err != nil {
			return nil, err
		}
		input = &wire.SearchInput{Input: &wire.SearchInput_Children{Children: &wire.Nodes{Nodes: wire.Map(children, encodeNode)}}}
	}
}

func handles(ids []int64) []sdk.Node {
	return wire.Map(ids, func(id int64) sdk.Node { return sdk.Node{ID: int(id)} })
}

func encodeNode(n sdk.Node) *wire.Node {
	return &wire.Node{Id: int64(n.ID), Score: n.Score, Length: int64(n.Length), Finished: n.Finished, Class: int64(n.Class)}
}
