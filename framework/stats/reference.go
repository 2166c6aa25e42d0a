package stats

import "gonum.org/v1/gonum/floats"

// An average selects by [Mean]. It holds each unit's share of right samples.
type average []share

func newAverage(pool Pool) selector {
	a := make(average, len(pool))
	for i, unit := range pool {
		a[i] = share{unit.credit(), float64(len(unit))}
	}
	return a
}

func (a average) judge() func([]int) float64 {
	return func(drawn []int) float64 {
		var sum share
		for _, unit := range drawn {
			sum = sum.plus(a[unit])
		}
		return sum.value()
	}
}

func (a average) closedForm([]float64) (float64, bool) { return expectedShare(a) }

// An oracle selects by [Oracle]. It holds 1 for each unit with a right sample, and 0 for the others.
type oracle []float64

func newOracle(pool Pool) selector {
	o := make(oracle, len(pool))
	for i, unit := range pool {
		o[i] = min(unit.credit(), 1)
	}
	return o
}

func (o oracle) judge() func([]int) float64 {
	return func(drawn []int) (credit float64) {
		for _, unit := range drawn {
			credit = max(credit, o[unit])
		}
		return credit
	}
}

// closedForm is 1 − C(N−c,k)/C(N,k) without replacement, where c units are right.
func (o oracle) closedForm(within []float64) (float64, bool) {
	return 1 - within[len(o)-int(floats.Sum(o))], true
}
