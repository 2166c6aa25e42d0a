package tree

import (
	"context"
	"slices"

	"ivfx/framework/answer"
	"ivfx/framework/dataset"
	"ivfx/framework/store"
	"ivfx/sdk"
)

// The kinds of branch. Each is numbered apart, so a roll-out is never a search's fork.
const (
	RootKind    = "root"
	ForkKind    = "fork"
	RolloutKind = "rollout"
)

// A Tree is the samples of one policy on one problem.
type Tree struct {
	Key     store.Key
	Problem dataset.Problem
	Policy  *Policy

	extractor     answer.Extractor
	gold          answer.Answer
	prompt        []int32
	opensThinking bool
}

// Store returns where the tree is kept, with all that is worked out from it.
func (t *Tree) Store() *store.Store { return t.Policy.forest.store }

// Sample returns completion number i of the prompt, read to its end.
func (t *Tree) Sample(ctx context.Context, i int) (Node, error) {
	root, err := t.sprout(RootKind, Node{}, i, Closing{})
	if err != nil {
		return Node{}, err
	}
	return t.read(ctx, root, sdk.Block{})
}

// RollOut returns roll-out number i from a roll-in: the closing, then up to limit
// sampled tokens, or with limit 0 as many as the policy allows.
func (t *Tree) RollOut(ctx context.Context, rollIn Node, i int, closing Closing, limit int) (Node, error) {
	if room := t.Policy.Config.MaxTokens - rollIn.Len(); len(closing.Tokens) > room {
		closing = Closing{Tokens: closing.Tokens[:room]}
	}
	start, err := t.sprout(RolloutKind, rollIn, i, closing)
	if err != nil {
		return Node{}, err
	}
	return t.read(ctx, start, sdk.Block{Tokens: limit})
}

// sprout returns the point at which a branch leaves parent, before any token is sampled.
func (t *Tree) sprout(kind string, parent Node, number int, closing Closing) (Node, error) {
	origin := store.Branch{
		Tree: t.Key, Kind: kind, Parent: parent.Branch(), At: parent.Len(), Number: number,
		Forced: closing.Tokens, Closing: closing.Text,
	}
	origin.Key = store.Hash(t.Key, kind, origin.Parent, parent.Key(), number, slices.Concat(closing.Tokens))
	start := forced(closing)
	if parent.Len()+len(start.tokens) == t.Policy.Config.MaxTokens {
		start.finish = store.Length
	}
	b, err := t.Policy.forest.open(origin, parent, start)
	return Node{b, start}, err
}

// read returns the next block of a node's own branch, which it grows as far as it must.
func (t *Tree) read(ctx context.Context, from Node, block sdk.Block) (Node, error) {
	limit := t.Policy.Config.MaxTokens
	if block.Tokens > 0 {
		limit = from.Len() + min(block.Tokens, limit-from.Len())
	}
	for {
		tip := from.branch.tip()
		if end, ok := tip.own.blockEnd(len(from.own.tokens), block); ok {
			return Node{from.branch, tip.own.upTo(end)}, nil
		}
		if err := t.grow(ctx, tip, limit, block.Delimiter); err != nil {
			return Node{}, err
		}
	}
}

// Thinking reports whether a node stands inside its thinking.
func (t *Tree) Thinking(n Node) bool {
	_, closed := answer.AfterThinking(n.Text(), t.opensThinking)
	return !closed
}

// Thinks reports whether a node has any thinking, open or closed.
func (t *Tree) Thinks(n Node) bool {
	reply, closed := answer.AfterThinking(n.Text(), t.opensThinking)
	return reply > 0 || !closed
}

// Answer returns the answer, as it was written, of a node that will be read no further, or "".
func (t *Tree) Answer(n Node) string {
	return t.extractor.Extract(answer.Completion{
		Text: n.Text(), OpenedThinking: t.opensThinking, Truncated: n.Truncated() || !n.Finished(),
	})
}

// Correct reports whether a written answer is the problem's.
func (t *Tree) Correct(written string) bool {
	return answer.Equal(t.gold, answer.Parse(written))
}

// Grader identifies how Answer reads a text, for the keys of what depends on that.
func (t *Tree) Grader() store.Key {
	pattern := ""
	if t.extractor.Pattern != nil {
		pattern = t.extractor.Pattern.String()
	}
	return store.Hash(answer.Revision, pattern, t.extractor.GradeUnfinished, t.extractor.Choices)
}
