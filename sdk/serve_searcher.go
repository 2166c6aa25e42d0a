package sdk

import (
	"context"
	"math/rand/v2"
	"sync"

	"ivfx/sdk/internal/wire"
)

type searcherServer struct {
	wire.UnimplementedSearcherServer
	impl Searcher
}

func (s *searcherServer) GetShape(context.Context, *wire.Empty) (*wire.Shape, error) {
	shape := s.impl.Shape()
	return &wire.Shape{
		Units: int64(shape.Units), Roots: int64(shape.Roots), Samples: int64(shape.Samples),
		NeedsScores: shape.NeedsScores,
	}, nil
}

func (s *searcherServer) Search(stream wire.Searcher_SearchServer) error {
	start, err := stream.Recv()
	if err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(start.GetSeed(), 0))
	nodes, err := s.impl.Search(stream.Context(), &hostTree{stream: stream}, rng)
	if err != nil {
		return err
	}
	return stream.Send(&wire.SearchOutput{Output: &wire.SearchOutput_Result{
		Result: &wire.Result{Nodes: nodeIDs(nodes)},
	}})
}

// hostTree asks the host for one expansion at a time.
type hostTree struct {
	mu     sync.Mutex
	stream wire.Searcher_SearchServer
}

func (t *hostTree) Expand(_ context.Context, parents []Node, n int, b Block) ([]Node, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	err := t.stream.Send(&wire.SearchOutput{Output: &wire.SearchOutput_Expand{Expand: &wire.Expansion{
		Parents: nodeIDs(parents), Children: int64(n), Tokens: int64(b.Tokens), Delimiter: b.Delimiter,
	}}})
	if err != nil {
		return nil, err
	}
	reply, err := t.stream.Recv()
	return wire.Map(reply.GetChildren().GetNodes(), func(n *wire.Node) Node {
		return Node{ID: int(n.Id), Score: n.Score, Length: int(n.Length), Finished: n.Finished, Class: int(n.Class)}
	}), err
}

func nodeIDs(nodes []Node) []int64 {
	return wire.Map(nodes, func(n Node) int64 { return int64(n.ID) })
}
