package adapter

import (
	"math"
	"math/rand/v2"

	"github.com/viterin/vek/vek32"
)

// A linear layer computes y = x·Wᵀ + b. W has a row for each output.
type linear struct {
	weight matrix
	bias   []float32
}

// randomize draws from ±1/√inputs, as PyTorch does.
func (l linear) randomize(rng *rand.Rand) {
	bound := float32(1 / math.Sqrt(float64(l.weight.cols)))
	for _, values := range [][]float32{l.weight.data, l.bias} {
		for i := range values {
			values[i] = bound * (2*rng.Float32() - 1)
		}
	}
}

func (l linear) forward(s *scratch, x matrix) matrix {
	y := s.zeros(x.rows, l.weight.rows)
	for t := range x.rows {
		in, out := x.row(t), y.row(t)
		for j := range out {
			out[j] = vek32.Dot(in, l.weight.row(j)) + l.bias[j]
		}
	}
	return y
}

// inputGradient returns dx = dy·W.
func (l linear) inputGradient(s *scratch, dy matrix) matrix {
	dx := s.zeros(dy.rows, l.weight.cols)
	for t := range dy.rows {
		vek32.MatMul_Into(dx.row(t), dy.row(t), l.weight.data, l.weight.rows)
	}
	return dx
}

// accumulate adds dW = dyᵀ·x, and db, to a layer that holds gradients.
func (l linear) accumulate(s *scratch, x, dy matrix) {
	column, product := s.zeros(1, dy.rows).data, s.zeros(1, x.cols).data
	for j := range dy.cols {
		for t := range column {
			column[t] = dy.data[t*dy.cols+j]
			l.bias[j] += column[t]
		}
		vek32.Add_Inplace(l.weight.row(j), vek32.MatMul_Into(product, column, x.data, x.rows))
	}
}
