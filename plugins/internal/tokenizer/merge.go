package tokenizer

import (
	"container/heap"
	"slices"
	"strings"
)

func rank(merges []string) map[string]int {
	ranks := make(map[string]int, len(merges))
	for i, merge := range merges {
		ranks[merge] = i
	}
	return ranks
}

// appendWord encodes one word. Symbols that the vocabulary lacks are dropped, as in transformers.
func (t *Tokenizer) appendWord(ids []int32, symbols []string) []int32 {
	if t.model.IgnoreMerges {
		if id, found := t.model.Vocabulary[strings.Join(symbols, "")]; found {
			return append(ids, int32(id))
		}
	}
	symbols = slices.DeleteFunc(symbols, func(symbol string) bool {
		_, found := t.model.Vocabulary[symbol]
		return !found
	})
	for _, token := range merge(symbols, t.ranks()) {
		ids = append(ids, int32(t.model.Vocabulary[token]))
	}
	return ids
}

// merge joins the best-ranked neighbours, leftmost first, until none has a rank.
// A SentencePiece word is a whole prompt, so this must not be quadratic.
func merge(symbols []string, ranks map[string]int) []string {
	next, previous := make([]int, len(symbols)), make([]int, len(symbols))
	var queue pairs
	rankAt := func(left int) (rank int, found bool) {
		if left >= 0 && symbols[left] != "" && next[left] < len(symbols) {
			rank, found = ranks[symbols[left]+" "+symbols[next[left]]]
		}
		return rank, found
	}
	offer := func(left int) {
		if rank, found := rankAt(left); found {
			heap.Push(&queue, pair{rank, left})
		}
	}
	for i := range symbols {
		previous[i], next[i] = i-1, i+1
		offer(i)
	}
	for len(queue) > 0 {
		best := heap.Pop(&queue).(pair)
		if rank, found := rankAt(best.left); !found || rank != best.rank {
			continue // one of the two has been joined to another
		}
		left, right := best.left, next[best.left]
		symbols[left], symbols[right], next[left] = symbols[left]+symbols[right], "", next[right]
		if next[left] < len(symbols) {
			previous[next[left]] = left
		}
		offer(previous[left])
		offer(left)
	}
	return slices.DeleteFunc(symbols, func(symbol string) bool { return symbol == "" })
}

type pair struct{ rank, left int }

// pairs is a heap.
type pairs []pair

func (p pairs) Len() int      { return len(p) }
func (p pairs) Swap(i, j int) { p[i], p[j] = p[j], p[i] }
func (p *pairs) Push(x any)   { *p = append(*p, x.(pair)) }

func (p pairs) Less(i, j int) bool {
	return p[i].rank < p[j].rank || p[i].rank == p[j].rank && p[i].left < p[j].left
}

func (p *pairs) Pop() any {
	last := (*p)[len(*p)-1]
	*p = (*p)[:len(*p)-1]
	return last
}
