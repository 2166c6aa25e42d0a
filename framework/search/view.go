package search

import (
	"context"
	"fmt"

	"ivfx/framework/answer"
	"ivfx/framework/tree"
	"ivfx/framework/value"
	"ivfx/sdk"
)

// MaxChildren bounds one expansion, far above what any search asks for.
const MaxChildren = 1 << 16

// A view is the [sdk.Tree] of one unit. It shows handles and scores, never a grade.
type view struct {
	method  Method
	tree    *tree.Tree
	walk    *tree.Walk
	nodes   []node // by ID; the first is the prompt
	classes classes
}

type node struct {
	tree.Node
	score  value.Score
	answer string
}

func newView(m Method, t *tree.Tree, unit int) *view {
	return &view{method: m, tree: t, walk: t.Walk(unit, m.Searcher.Shape().Roots), nodes: make([]node, 1), classes: classes{}}
}

func (v *view) Expand(ctx context.Context, handles []sdk.Node, n int, block sdk.Block) ([]sdk.Node, error) {
	if n < 1 || n > MaxChildren/max(1, len(handles)) || block.Tokens < 0 {
		return nil, fmt.Errorf("%s asked for %d children of %d parents, in blocks of %d tokens", v.method.Name, n, len(handles), block.Tokens)
	}
	parents := make([]tree.Node, len(handles))
	for i, handle := range handles {
		parent, err := v.node(handle)
		if err != nil {
			return nil, err
		}
		parents[i] = parent.Node
	}
	children, err := v.walk.Expand(ctx, parents, n, block)
	if err != nil {
		return nil, err
	}
	scores := make([]value.Score, len(children))
	if scorer := v.method.Scorer; scorer != nil {
		if scores, err = scorer.Score(ctx, v.tree, children); err != nil {
			return nil, err
		}
	}
	shown := make([]sdk.Node, len(children))
	for i, child := range children {
		shown[i] = v.show(child, scores[i])
	}
	return shown, nil
}

func (v *view) show(child tree.Node, score value.Score) sdk.Node {
	n := node{Node: child, score: score}
	if n.Finished() {
		n.answer = v.tree.Answer(child)
	}
	v.nodes = append(v.nodes, n)
	return sdk.Node{ID: len(v.nodes) - 1, Score: score.Value, Length: n.Len(), Finished: n.Finished(), Class: v.classes.of(n.answer)}
}

func (v *view) node(handle sdk.Node) (node, error) {
	if handle.ID < 0 || handle.ID >= len(v.nodes) {
		return node{}, fmt.Errorf("%s named node %d, which it was never given", v.method.Name, handle.ID)
	}
	return v.nodes[handle.ID], nil
}

// classes numbers equivalent answers from 1, in the order in which they are seen.
type classes map[string]int

// of returns the class of a written answer, or 0 for none.
func (c classes) of(written string) int {
	canonical := answer.Parse(written).Canonical()
	if canonical != "" && c[canonical] == 0 {
		c[canonical] = len(c) + 1
	}
	return c[canonical]
}
