package adapter

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/diff/fd"
)

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for name, c := range map[string]struct {
		attention bool
		gateBias  float32
	}{
		"attention":  {true, 0},
		"linear":     {false, 0},
		"shut gates": {false, -22}, // the floor under the sum of gates applies
	} {
		t.Run(name, func(t *testing.T) {
			settings := defaults
			settings.Width, settings.Attention, settings.Dropout = 5, c.attention, 0
			data := plantedTraining(3)
			long := &data.Train[0] // of several bands
			long.States = noise(rand.New(rand.NewPCG(1, 2)), plantedSource, 2*tileCols+3, nil)
			long.Labels[1].Position = long.States[len(long.States)-1].Position
			trainer, err := newTrainer(t.Context(), settings, data)
			if err != nil {
				t.Fatal(err)
			}
			parameters, batch := trainer.network.parameters, trainer.training
			vek32.MulNumber_Inplace(parameters, 1.5) // so that attention is far from uniform
			trainer.network.head.bias[gateOutput] += c.gateBias
			for _, e := range batch {
				e.targets[1].value = 0.9
			}
			_, got, err := trainer.differentiate(t.Context(), batch)
			if err != nil {
				t.Fatal(err)
			}
			want := fd.Gradient(nil, func(x []float64) float64 {
				vek32.FromFloat64_Into(parameters, x)
				mean, _ := trainer.meanLoss(t.Context(), batch)
				return mean
			}, vek32.ToFloat64(parameters), &fd.Settings{Formula: fd.Central, Step: 1.0 / 256})
			for i := range want {
				if !(math.Abs(float64(got[i])-want[i]) <= 2e-5+1e-3*math.Abs(want[i])) {
					t.Errorf("parameter %d: gradient %g, finite difference %g", i, got[i], want[i])
				}
			}
		})
	}
}

func TestUnderAMillionParametersAtThePapersWidth(t *testing.T) {
	n := newNetwork(architecture{Inputs: 3584, Width: defaults.Width, Attention: defaults.Attention})
	if count := len(n.parameters); count >= 1_000_000 {
		t.Errorf("%d parameters", count)
	}
}

func TestGatedMeanWeighsRewardsByGates(t *testing.T) {
	steps := gatedMean(rowMajor(3, headOutputs, []float32{0, 2, 50, -1, -50, 100}))
	for i, want := range []float64{2, 0, 0} {
		if math.Abs(steps[i].logit-want) > 1e-9 {
			t.Errorf("step %d has logit %v, want %v", i, steps[i].logit, want)
		}
	}
}

func TestAdamWStepsByTheRateAndDecaysApart(t *testing.T) {
	parameters, optimizer := []float32{1, 1, 1}, newAdamW(3)
	for range 2 {
		optimizer.step(parameters, []float32{100, -0.01, 0}, 0.1, 0.5)
	}
	for i, want := range []float64{0.7075, 1.0975, 0.9025} {
		if math.Abs(float64(parameters[i])-want) > 1e-5 {
			t.Errorf("parameter %d is %v, want %v", i, parameters[i], want)
		}
	}
}
