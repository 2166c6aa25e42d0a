package stats

import (
	"cmp"
	"math"
	"slices"
)

// A best selects by [Best]. It holds each unit's leaders.
type best []leaders

// leaders are the answered samples that share the top score.
type leaders struct {
	score float64
	share
}

var noLeaders = leaders{score: math.Inf(-1)}

func (l leaders) against(other leaders) leaders {
	switch {
	case other.score < l.score:
		return l
	case other.score > l.score:
		return other
	}
	return leaders{l.score, l.plus(other.share)}
}

func newBest(pool Pool) selector {
	b := slices.Repeat(best{noLeaders}, len(pool))
	for i, unit := range pool {
		for _, s := range unit {
			if s.answered() {
				b[i] = b[i].against(leaders{s.Score, share{s.credit(), 1}})
			}
		}
	}
	return b
}

func (b best) judge() func([]int) float64 {
	return func(drawn []int) float64 {
		top := noLeaders
		for _, unit := range drawn {
			top = top.against(b[unit])
		}
		return top.value()
	}
}

// closedForm ranks the units by rising score. Those tied at ranks i+1 to j lead when every
// draw is among the lowest j, but not among the lowest i. For one unit, drawn without
// replacement, that chance is C(j−1,k−1)/C(N,k).
func (b best) closedForm(within []float64) (credit float64, ok bool) {
	ranked := slices.SortedFunc(slices.Values(b), func(x, y leaders) int { return cmp.Compare(x.score, y.score) })
	for i, j := 0, 0; i < len(ranked); i = j {
		var tied []share
		for ; j < len(ranked) && ranked[j].score == ranked[i].score; j++ {
			tied = append(tied, ranked[j].share)
		}
		chance := within[j] - within[i]
		value, ok := expectedShare(tied)
		if !ok && chance > 0 {
			return 0, false
		}
		credit += chance * value
	}
	return min(credit, 1), true
}
