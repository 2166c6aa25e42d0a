package adapter

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/viterin/vek/vek32"
)

func TestDropoutHidesItsShareAndKeepsTheMean(t *testing.T) {
	for _, chance := range []float64{0, 0.2, 0.9} {
		values := vek32.Ones(200_001)
		dropOut(values, chance, rand.NewPCG(1, 1))
		hidden := float64(vek32.Count(vek32.EqNumber(values, 0))) / float64(len(values))
		if mean := float64(vek32.Mean(values)); math.Abs(hidden-chance) > 0.005 || math.Abs(mean-1) > 0.03 {
			t.Errorf("dropout %g hid %g, and left a mean of %g", chance, hidden, mean)
		}
	}
}
