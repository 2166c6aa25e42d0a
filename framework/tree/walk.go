package tree

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"ivfx/framework/store"
	"ivfx/sdk"
)

// A Walk is one unit of one row, on its way through a tree. It counts the
// children that it has had from each prefix, so that every child is a fresh draw.
type Walk struct {
	// Tokens is what the walk would have cost alone.
	Tokens int

	tree             *Tree
	firstRoot, roots int
	taken            map[point]int
}

type point struct {
	branch store.Key
	length int
}

// Walk begins unit number unit of a search whose units each own the given number of roots.
func (t *Tree) Walk(unit, roots int) *Walk {
	return &Walk{tree: t, firstRoot: unit * roots, roots: roots, taken: map[point]int{}}
}

// Expand returns each parent's next n children. It must not be called concurrently.
func (w *Walk) Expand(ctx context.Context, parents []Node, n int, block sdk.Block) ([]Node, error) {
	var children []Node
	for _, parent := range parents {
		for range n {
			start, err := w.next(parent)
			if err != nil {
				return nil, err
			}
			children = append(children, start)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	for i, start := range children {
		group.Go(func() (err error) {
			children[i], err = w.tree.read(ctx, start, block)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, child := range children {
		w.Tokens += child.Len() - parents[i/n].Len()
	}
	return children, nil
}

// next returns where a parent's next child starts: first its own branch, then forks 1, 2, ….
func (w *Walk) next(parent Node) (Node, error) {
	at := point{parent.Branch(), parent.Len()}
	number := w.taken[at]
	w.taken[at]++
	switch {
	case parent.Finished():
		return Node{}, errors.New("the searcher expanded a finished completion")
	case parent.branch == nil && number >= w.roots:
		return Node{}, fmt.Errorf("the searcher took more children of the prompt than the %d roots in its Shape", w.roots)
	case parent.branch == nil:
		return w.tree.sprout(RootKind, parent, w.firstRoot+number, Closing{})
	case number == 0:
		return parent, nil
	}
	return w.tree.sprout(ForkKind, parent, number, Closing{})
}
