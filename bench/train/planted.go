package main

import (
	"iter"
	"math/rand/v2"
	"slices"

	"ivfx/sdk"
)

const (
	width, steps = 3584, 64
	cutStep      = 20
	heldOutOneIn = 8
	signalWidth  = 256
)

var source = sdk.Source{Model: "planted", Width: width, Layers: []int{15}, Stride: 1}

// planted yields the same examples each time, and holds none. Some dimensions faintly show the chance
// of success, 0.2 or 0.7, and others show the outcome after the cut. The least possible loss is about 0.28.
func planted(count int) iter.Seq2[sdk.Example, error] {
	plain, shifted := newNoise(0), [2]noise{newNoise(-0.05), newNoise(0.05)}
	return func(yield func(sdk.Example, error) bool) {
		rng := rand.New(rand.NewPCG(1, 2))
		for i := range count {
			kind, outcome := rng.IntN(2), 0
			chance := [2]float64{0.2, 0.7}[kind]
			if rng.Float64() < chance {
				outcome = 1
			}
			e := sdk.Example{
				Labels:     []sdk.Label{{Position: cutStep + 1, Value: chance}, {Position: steps, Value: float64(outcome)}},
				Validation: i >= count-count/heldOutOneIn,
			}
			for step := range steps {
				late := plain
				if step > cutStep {
					late = shifted[outcome]
				}
				state := slices.Concat(shifted[kind].draw(rng, signalWidth), late.draw(rng, signalWidth), plain.draw(rng, width-2*signalWidth))
				e.States = append(e.States, sdk.State{Position: step + 1, Layers: []sdk.Vector{state}})
			}
			if !yield(e, nil) {
				return
			}
		}
	}
}

// A noise is normal values to take runs from, since drawing billions would take longer than training.
type noise sdk.Vector

func newNoise(mean float64) noise {
	rng, values := rand.New(rand.NewPCG(3, 4)), make([]float32, 1<<21)
	for i := range values {
		values[i] = float32(mean + rng.NormFloat64())
	}
	return noise(sdk.NewVector(values))
}

func (n noise) draw(rng *rand.Rand, count int) sdk.Vector {
	return sdk.Vector(n[2*rng.IntN(len(n)/2-count):][:2*count])
}
