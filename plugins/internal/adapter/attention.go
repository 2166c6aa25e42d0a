package adapter

import (
	"math"
	"slices"

	"github.com/viterin/vek/vek32"
)

// An attention is the input of one causal head. Each row is a step's query, key and value.
type attention struct{ matrix }

func (a attention) width() int            { return a.cols / 3 }
func (a attention) scale() float32        { return float32(1 / math.Sqrt(float64(a.width()))) }
func (a attention) query(t int) []float32 { return a.row(t)[:a.width()] }
func (a attention) key(t int) []float32   { return a.row(t)[a.width() : 2*a.width()] }
func (a attention) value(t int) []float32 { return a.row(t)[2*a.width():] }

// weights returns softmax(query·key/√width) of step t over steps 0 to t, in buffer.
func (a attention) weights(buffer []float32, t int) []float32 {
	weights, query, scale := buffer[:t+1], a.query(t), a.scale()
	for u := range weights {
		weights[u] = scale * vek32.Dot(query, a.key(u))
	}
	top, sum := slices.Max(weights), float32(0)
	for u := range weights {
		weights[u] = float32(math.Exp(float64(weights[u] - top)))
		sum += weights[u]
	}
	vek32.MulNumber_Inplace(weights, 1/sum)
	return weights
}

// mix returns, for each step, the weighted mean of the values up to it.
func (a attention) mix(s *scratch) matrix {
	mixed, buffer := s.zeros(a.rows, a.width()), s.zeros(1, a.rows).data
	for t := range a.rows {
		for u, weight := range a.weights(buffer, t) {
			addScaled(mixed.row(t), weight, a.value(u))
		}
	}
	return mixed
}

// gradient takes the result of mix and its gradient, and returns the gradient of a.
// It computes the weights again, since keeping them would take quadratic memory.
func (a attention) gradient(s *scratch, mixed, dMixed matrix) matrix {
	d, buffer, scale := attention{s.zeros(a.rows, a.cols)}, s.zeros(1, a.rows).data, a.scale()
	for t := range a.rows {
		dOut := dMixed.row(t)
		mean := vek32.Dot(dOut, mixed.row(t))
		for u, weight := range a.weights(buffer, t) {
			dScore := scale * weight * (vek32.Dot(dOut, a.value(u)) - mean)
			addScaled(d.query(t), dScore, a.key(u))
			addScaled(d.key(u), dScore, a.query(t))
			addScaled(d.value(u), weight, dOut)
		}
	}
	return d.matrix
}
