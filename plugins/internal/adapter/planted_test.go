package adapter

import (
	"math/rand/v2"
	"slices"
	"testing"

	"ivfx/sdk"
)

var plantedSource = sdk.Source{Model: "planted", Digest: "abc", Width: 6, Layers: []int{2, 5}, Stride: 4}

// noise returns normal states for tokens 1, stride, 2·stride and so on, each edited as one row.
func noise(rng *rand.Rand, source sdk.Source, steps int, edit func(step int, row []float32)) []sdk.State {
	states := make([]sdk.State, steps)
	row := make([]float32, source.Width*len(source.Layers))
	for t := range states {
		for i := range row {
			row[i] = float32(rng.NormFloat64())
		}
		if edit != nil {
			edit(t, row)
		}
		states[t].Position = max(1, t*source.Stride)
		for i := range source.Layers {
			states[t].Layers = append(states[t].Layers, sdk.NewVector(row[i*source.Width:(i+1)*source.Width]))
		}
	}
	return states
}

// planted returns examples whose second step shows the chance of success, 0.2 or 0.7, and whose last
// shows the outcome. Both signals are in the second layer, beside a constant and a huge dimension.
func planted(seed uint64, count int) []sdk.Example {
	rng := rand.New(rand.NewPCG(seed, 1))
	examples := make([]sdk.Example, count)
	for i := range examples {
		chance, outcome, steps := []float64{0.2, 0.7}[rng.IntN(2)], 0.0, 3+rng.IntN(3)
		if rng.Float64() < chance {
			outcome = 1
		}
		states := noise(rng, plantedSource, steps, func(t int, row []float32) {
			row[0], row[1], row[7], row[8] = 300, 5000+1000*row[1], 0, 0
			switch t {
			case 1:
				row[7] = float32(chance-0.45) / 100
			case steps - 1:
				row[8] = float32(outcome - 0.5)
			}
		})
		examples[i] = sdk.Example{
			Prefix: sdk.Prefix{States: states},
			Labels: []sdk.Label{{Position: states[1].Position, Value: chance}, {Position: states[steps-1].Position, Value: outcome}},
		}
	}
	return examples
}

func plantedTraining(count int) corpus {
	return corpus{Source: plantedSource, Train: planted(1, count), Validation: planted(2, 50)}
}

func prefixesOf(examples []sdk.Example) (prefixes []sdk.Prefix) {
	for _, e := range examples {
		prefixes = append(prefixes, e.Prefix)
	}
	return prefixes
}

// fit trains and loads a value function whose default settings were edited.
func fit(t *testing.T, data corpus, edit func(*Settings)) (*ValueFn, sdk.Trained) {
	t.Helper()
	v := New(OutcomesAndRollouts)
	edit(&v.Settings)
	trained, err := v.Train(t.Context(), data.stream())
	if err != nil {
		t.Fatal(err)
	}
	if err := v.Load(t.Context(), trained.Weights); err != nil {
		t.Fatal(err)
	}
	return v, trained
}

func briefly(s *Settings) { s.Epochs = 2 }

func mustScore(t *testing.T, v *ValueFn, prefixes ...sdk.Prefix) []sdk.Score {
	t.Helper()
	scores, err := v.Score(t.Context(), prefixes)
	if err != nil {
		t.Fatal(err)
	}
	return scores
}

func (c corpus) stream() sdk.Training {
	return sdk.Training{Source: c.Source, Examples: func(yield func(sdk.Example, error) bool) {
		for i, e := range slices.Concat(c.Train, c.Validation) {
			if e.Validation = i >= len(c.Train); !yield(e, nil) {
				return
			}
		}
	}}
}
