package tree

import (
	"slices"

	"ivfx/framework/store"
)

// A Node is a prefix of one branch, and holds nothing of what follows it.
// The zero Node is the prompt. The slices that it returns must not be changed.
type Node struct {
	branch *branch
	own    stretch // past the branch's parent, whose tokens are not copied
}

// Branch identifies the branch that the node lies on.
func (n Node) Branch() store.Key {
	if n.branch == nil {
		return store.Key{}
	}
	return n.branch.Key
}

// Len is the number of tokens in the completion so far.
func (n Node) Len() int {
	if n.branch == nil {
		return 0
	}
	return n.branch.At + len(n.own.tokens)
}

// Cut returns the node's first length tokens, which must reach its own branch.
func (n Node) Cut(length int) Node { return Node{n.branch, n.own.upTo(length - n.branch.At)} }

func (n Node) Finished() bool { return n.own.finish != store.Unfinished }

// Truncated reports whether the policy's length limit ended the completion.
func (n Node) Truncated() bool { return n.own.finish == store.Length }

func (n Node) Tokens() []int32 { return gather(n, func(s stretch) []int32 { return s.tokens }) }

func (n Node) LogProbs() []float32 { return gather(n, func(s stretch) []float32 { return s.logProbs }) }

// Text leaves out the stop string that ended the completion.
func (n Node) Text() []byte {
	text := gather(n, func(s stretch) []byte { return s.text })
	return text[:len(text)-n.own.stopSize]
}

// Key is a hash of the tokens.
func (n Node) Key() store.Key { return store.PrefixKeys(n.Tokens(), n.Len())[0] }

// gather joins one part of each stretch from the prompt to n.
func gather[T any](n Node, part func(stretch) []T) []T {
	var parts [][]T
	for ; n.branch != nil; n = n.branch.parent {
		parts = append(parts, part(n.own))
	}
	if len(parts) == 1 {
		return slices.Clip(parts[0])
	}
	slices.Reverse(parts)
	return slices.Concat(parts...)
}
