package adapter

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ivfx/sdk"
)

func TestLearnsAPlantedSignalAndItsSoftTargets(t *testing.T) {
	for _, attention := range []bool{true, false} {
		// Each signal is in one dimension, so dropout would hide all of it.
		v, _ := fit(t, plantedTraining(1000), func(s *Settings) { s.Attention, s.LearningRate, s.Dropout = attention, 5e-3, 0 })
		unseen := planted(3, 200)
		var atCut, atEnd float64
		for i, score := range mustScore(t, v, prefixesOf(unseen)...) {
			atCut += math.Abs(score.Steps[1]-unseen[i].Labels[0].Value) / 200
			atEnd += math.Abs(score.Value-unseen[i].Labels[1].Value) / 200
		}
		if atCut > 0.03 || atEnd > 0.03 {
			t.Errorf("attention %v: mean error %.3f at the cut and %.3f at the end", attention, atCut, atEnd)
		}
	}
}

func TestWeightsDependOnTheSeedAndNotOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	weights := func(seed, cores int) []byte {
		runtime.GOMAXPROCS(cores)
		_, trained := fit(t, plantedTraining(200), func(s *Settings) { s.Epochs, s.BatchSize, s.Seed = 2, 45, seed })
		return trained.Weights
	}
	if !bytes.Equal(weights(1, 1), weights(1, 7)) {
		t.Error("one core and seven gave different weights")
	}
	if bytes.Equal(weights(1, 2), weights(2, 2)) {
		t.Error("two seeds gave the same weights")
	}
}

func TestKeepsTheEpochWithTheLeastValidationLoss(t *testing.T) {
	data := plantedTraining(100)
	for _, e := range data.Validation {
		e.Labels[1].Value = 0.2 + 0.6*e.Labels[1].Value // growing sure of the outcome first helps, then hurts
	}
	_, long := fit(t, data, func(s *Settings) { s.LearningRate = 5e-3 })
	var losses []float64
	for _, epoch := range long.History {
		losses = append(losses, epoch.Validation)
	}
	best := 1 + slices.Index(losses, slices.Min(losses))
	if best == 1 || best == len(losses) {
		t.Fatalf("want the least loss in the middle of %v", losses)
	}
	_, short := fit(t, data, func(s *Settings) { s.LearningRate, s.Epochs = 5e-3, best })
	if !bytes.Equal(long.Weights, short.Weights) {
		t.Errorf("the weights are not those of epoch %d", best)
	}
}

func TestStandardisesByTheTrainingSetAlone(t *testing.T) {
	constant := func(values ...float32) sdk.Example {
		state := sdk.State{Position: 1, Layers: []sdk.Vector{sdk.NewVector(values)}}
		return sdk.Example{Prefix: sdk.Prefix{States: []sdk.State{state}}, Labels: []sdk.Label{{Position: 1}}}
	}
	v, _ := fit(t, corpus{
		Source:     sdk.Source{Width: 2, Layers: []int{1}, Stride: 1},
		Train:      []sdk.Example{constant(1, 7), constant(5, 7)},
		Validation: []sdk.Example{constant(100, 9)},
	}, briefly)
	if got := v.loaded.Load().scaler; !slices.Equal(got.mean, []float32{3, 7}) || !slices.Equal(got.deviation, []float32{2, 1}) {
		t.Errorf("got %+v", got)
	}
}

func TestRefusesBadTrainingData(t *testing.T) {
	filled := func(x float64) sdk.Vector { return sdk.NewVector(slices.Repeat([]float32{float32(x)}, 6)) }
	for want, spoil := range map[string]func(*corpus){
		"no training examples":   func(d *corpus) { d.Train = nil },
		"no validation examples": func(d *corpus) { d.Validation = nil },
		"layers []":              func(d *corpus) { d.Source.Layers = nil },
		"at most 16777216":       func(d *corpus) { d.Source.Width = maxInputs / 2 },
		"has no label":           func(d *corpus) { d.Train[0].Labels = nil },
		"a label but no state":   func(d *corpus) { d.Train[0].Labels[0].Position = 3 },
		"is NaN, outside":        func(d *corpus) { d.Train[0].Labels[0].Value = math.NaN() },
		"follows that of token":  func(d *corpus) { slices.Reverse(d.Train[0].States) },
		"states of 0 layers":     func(d *corpus) { d.Train[0].States[0].Layers = nil },
		"loss is not finite":     func(d *corpus) { d.Validation[0].States[0].Layers[1] = filled(3e38) },

		"training example 3: the state of token 4 in layer 5 is not finite": func(d *corpus) {
			d.Train[2].States[1].Layers[1] = filled(math.Inf(-1))
		},
	} {
		data := plantedTraining(10)
		spoil(&data)
		if _, err := New(Outcomes).Train(t.Context(), data.stream()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnEpochStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	trainer, err := newTrainer(ctx, defaults, plantedTraining(100))
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := trainer.epoch(ctx); !errors.Is(err, context.Canceled) || trainer.optimizer.steps > 0 {
		t.Errorf("got %v after %v steps", err, trainer.optimizer.steps)
	}
}

// BenchmarkEpoch has the paper's states, in 256 sequences of its 8,000.
func BenchmarkEpoch(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	source := sdk.Source{Width: 3584, Layers: []int{15}, Stride: 256}
	examples := make([]sdk.Example, 256+1)
	for i := range examples {
		examples[i].States = noise(rng, source, 64, nil)
		examples[i].Labels = []sdk.Label{{Position: 256 * 20, Value: 0.5}, {Position: 256 * 63, Value: float64(i % 2)}}
	}
	trainer, err := newTrainer(b.Context(), defaults, corpus{Source: source, Train: examples[1:], Validation: examples[:1]})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := trainer.epoch(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
