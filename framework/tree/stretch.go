package tree

import (
	"bytes"
	"slices"

	"ivfx/framework/store"
	"ivfx/sdk"
)

// A stretch is the tokens that one branch adds to its parent.
// It only ever grows at its end, so its prefixes can share its memory.
type stretch struct {
	tokens   []int32
	logProbs []float32
	ends     []int32 // of each token in text
	text     []byte
	finish   store.Finish
	stopSize int
}

// forced returns the stretch of a closing, whose text counts as its first token's.
func forced(closing Closing) stretch {
	sizes := make([]int32, len(closing.Tokens))
	if len(sizes) > 0 {
		sizes[0] = int32(len(closing.Text))
	}
	return stretch{}.plus(store.Segment{Tokens: closing.Tokens, Sizes: sizes, Text: []byte(closing.Text)})
}

func (s stretch) plus(segment store.Segment) stretch {
	end := int32(len(s.text))
	for _, size := range segment.Sizes {
		end += size
		s.ends = append(s.ends, end)
	}
	s.tokens, s.logProbs = append(s.tokens, segment.Tokens...), append(s.logProbs, segment.LogProbs...)
	s.text, s.finish, s.stopSize = append(s.text, segment.Text...), segment.Finish, segment.StopSize
	return s
}

// offset returns the size of the text of the first n tokens.
func (s stretch) offset(n int) int {
	if n == 0 {
		return 0
	}
	return int(s.ends[n-1])
}

// upTo returns the first n tokens. They are finished only if they are all of a finished stretch.
func (s stretch) upTo(n int) stretch {
	prefix := stretch{
		tokens:   slices.Clip(s.tokens[:n]),
		logProbs: slices.Clip(s.logProbs[:min(n, len(s.logProbs))]),
		ends:     slices.Clip(s.ends[:n]),
		text:     slices.Clip(s.text[:s.offset(n)]),
	}
	if n == len(s.tokens) {
		prefix.finish, prefix.stopSize = s.finish, s.stopSize
	}
	return prefix
}

// blockEnd returns the length at which the block that follows the first from tokens ends.
// It reports false if the stretch has yet to grow that far.
func (s stretch) blockEnd(from int, block sdk.Block) (end int, ok bool) {
	end, ok = len(s.tokens), s.finish != store.Unfinished
	if block.Tokens > 0 && block.Tokens <= end-from {
		end, ok = from+block.Tokens, true
	}
	if block.Delimiter != "" {
		start := s.offset(from)
		if i := bytes.Index(s.text[start:s.offset(end)], []byte(block.Delimiter)); i >= 0 {
			last, _ := slices.BinarySearch(s.ends, int32(start+i+len(block.Delimiter)))
			return last + 1, true
		}
	}
	return end, ok
}
