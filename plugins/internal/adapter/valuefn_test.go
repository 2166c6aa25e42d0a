package adapter

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ivfx/sdk"
)

func TestAPrefixScoresAsItsStepInALongerSequence(t *testing.T) {
	v, _ := fit(t, plantedTraining(50), briefly)
	states := noise(rand.New(rand.NewPCG(1, 2)), plantedSource, 70, func(_ int, row []float32) { row[0], row[7] = 300, 0 })
	var prefixes []sdk.Prefix
	for length := range states {
		prefixes = append(prefixes, sdk.Prefix{States: states[:length+1]})
	}
	whole := mustScore(t, v, sdk.Prefix{States: states})[0]
	for i, score := range mustScore(t, v, prefixes...) {
		if score.Value != whole.Steps[i] || score.Value <= 0 || score.Value >= 1 {
			t.Errorf("%d states score %v in a batch, and %v as a step", i+1, score.Value, whole.Steps[i])
		}
	}
}

func TestNeedsTheSourceOfItsWeights(t *testing.T) {
	v, _ := fit(t, plantedTraining(10), briefly)
	if diff := cmp.Diff(sdk.Needs{States: true, Rollouts: true, Source: plantedSource}, v.Needs()); diff != "" {
		t.Error(diff)
	}
}

func TestRefusesWhatItCannotScore(t *testing.T) {
	if _, err := New(Outcomes).Score(t.Context(), prefixesOf(planted(1, 1))); err == nil {
		t.Error("it scored without weights")
	}
	v, _ := fit(t, plantedTraining(10), briefly)
	state := func(width int, x float64) []sdk.State {
		vector := sdk.NewVector(slices.Repeat([]float32{float32(x)}, width))
		return []sdk.State{{Position: 1, Layers: []sdk.Vector{vector, vector}}}
	}
	for want, states := range map[string][]sdk.State{
		"no hidden states": nil,
		"of width 7":       state(7, 0),
		"not finite":       state(6, math.NaN()),
		"overflow":         state(6, 3e38),
	} {
		if _, err := v.Score(t.Context(), []sdk.Prefix{{States: states}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCheckBlamesTheSetting(t *testing.T) {
	for name, spoil := range map[string]func(*Settings){
		"width":         func(s *Settings) { s.Width = 0 },
		"epochs":        func(s *Settings) { s.Epochs = -1 },
		"learning_rate": func(s *Settings) { s.LearningRate = 0 },
		"weight_decay":  func(s *Settings) { s.WeightDecay = 1 / s.LearningRate },
		"dropout":       func(s *Settings) { s.Dropout = 1 },
		"batch_size":    func(s *Settings) { s.BatchSize = 0 },
	} {
		v := New(Outcomes)
		spoil(&v.Settings)
		if blamed, ok := errors.AsType[*sdk.SettingError](v.Check()); !ok || blamed.Setting != name {
			t.Errorf("got %v, want an error about %s", v.Check(), name)
		}
	}
}
