package tree

import (
	"bytes"
	"slices"

	"ivfx/framework/store"
	"ivfx/sdk"
)

// A Node is a prefix of one branch, and holds nothing of what follows it.
// The zero Node is the prompt. The slices that it returns must not be changed.
type Node struct {
	branch *branch
	completion
}

// Branch identifies the branch that the node lies on.
func (n Node) Branch() store.Key {
	if n.branch == nil {
		return store.Key{}
	}
	return n.branch.Key
}

// Cut returns the node's first length tokens.
func (n Node) Cut(length int) Node { return Node{n.branch, n.upTo(length)} }

// A completion only ever grows at its end, so its prefixes can share its memory.
type completion struct {
	tokens   []int32
	logProbs []float32
	ends     []int32 // of each token in text
	text     []byte
	finish   store.Finish
	stopSize int
}

func (c completion) Len() int            { return len(c.tokens) }
func (c completion) Tokens() []int32     { return c.tokens }
func (c completion) LogProbs() []float32 { return c.logProbs }
func (c completion) Finished() bool      { return c.finish != store.Unfinished }

// Truncated reports whether the policy's length limit ended the completion.
func (c completion) Truncated() bool { return c.finish == store.Length }

// Text leaves out the stop string that ended the completion.
func (c completion) Text() []byte { return c.text[:len(c.text)-c.stopSize] }

// Key is a hash of the tokens.
func (c completion) Key() store.Key { return store.PrefixKeys(c.tokens, c.Len())[0] }

// offset returns the size of the text of the first n tokens.
func (c completion) offset(n int) int {
	if n == 0 {
		return 0
	}
	return int(c.ends[n-1])
}

// upTo returns the first n tokens. They are finished only if they are all of a finished completion.
func (c completion) upTo(n int) completion {
	prefix := completion{
		tokens:   slices.Clip(c.tokens[:n]),
		logProbs: slices.Clip(c.logProbs[:min(n, len(c.logProbs))]),
		ends:     slices.Clip(c.ends[:n]),
		text:     slices.Clip(c.text[:c.offset(n)]),
	}
	if n == c.Len() {
		prefix.finish, prefix.stopSize = c.finish, c.stopSize
	}
	return prefix
}

func (c completion) plus(s store.Segment) completion {
	end := int32(len(c.text))
	for _, size := range s.Sizes {
		end += size
		c.ends = append(c.ends, end)
	}
	c.tokens, c.logProbs = append(c.tokens, s.Tokens...), append(c.logProbs, s.LogProbs...)
	c.text, c.finish, c.stopSize = append(c.text, s.Text...), s.Finish, s.StopSize
	return c
}

// force appends a closing, whose text counts as its first token's.
func (c completion) force(closing Closing) completion {
	sizes := make([]int32, len(closing.Tokens))
	if len(sizes) > 0 {
		sizes[0] = int32(len(closing.Text))
	}
	return c.plus(store.Segment{Tokens: closing.Tokens, Sizes: sizes, Text: []byte(closing.Text)})
}

// blockEnd returns the length at which the block that follows the first from tokens ends.
// It reports false if the completion has yet to grow that far.
func (c completion) blockEnd(from int, block sdk.Block) (end int, ok bool) {
	end, ok = c.Len(), c.Finished()
	if block.Tokens > 0 && block.Tokens <= end-from {
		end, ok = from+block.Tokens, true
	}
	if block.Delimiter != "" {
		start := c.offset(from)
		if i := bytes.Index(c.text[start:c.offset(end)], []byte(block.Delimiter)); i >= 0 {
			last, _ := slices.BinarySearch(c.ends, int32(start+i+len(block.Delimiter)))
			return last + 1, true
		}
	}
	return end, ok
}
