package stats

import "slices"

// tieTolerance is the relative gap below which two sums of scores differ only by rounding.
const tieTolerance = 1e-12

// A vote selects by [Weighted], or by [Majority], whose scores are all 1.
type vote struct {
	ballots [][]ballot // of each unit
	credits []float64  // of each class
}

// A ballot is an answered sample.
type ballot struct {
	class  int
	weight float64
}

func newVote(pool Pool) selector {
	classes := 0
	for _, s := range slices.Concat(pool...) {
		classes = max(classes, s.Class+1)
	}
	v := vote{make([][]ballot, len(pool)), make([]float64, classes)}
	for i, unit := range pool {
		for _, s := range unit {
			if s.answered() {
				v.ballots[i] = append(v.ballots[i], ballot{s.Class, s.Score})
				v.credits[s.Class] = s.credit()
			}
		}
	}
	return v
}

func (v vote) judge() func([]int) float64 {
	totals, named := make([]float64, len(v.credits)), make([]bool, len(v.credits))
	return func(drawn []int) float64 {
		clear(totals)
		clear(named)
		for _, unit := range drawn {
			for _, b := range v.ballots[unit] {
				totals[b.class] += b.weight
				named[b.class] = true
			}
		}
		var winners share
		winning := slices.Max(totals) * (1 - tieTolerance)
		for class, total := range totals {
			if total >= winning && named[class] {
				winners = winners.plus(share{v.credits[class], 1})
			}
		}
		return winners.value()
	}
}

func (vote) closedForm([]float64) (float64, bool) { return 0, false }
