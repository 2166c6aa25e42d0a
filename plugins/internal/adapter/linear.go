package adapter

import (
	"math"
	"math/rand/v2"

	"github.com/viterin/vek/vek32"
)

// A linear layer computes y = x·W + b. W has a row for each input.
type linear struct {
	weight matrix
	bias   []float32
}

// randomize draws from ±1/√inputs, as PyTorch does.
func (l linear) randomize(rng *rand.Rand) {
	bound := float32(1 / math.Sqrt(float64(l.weight.rows)))
	draw := func() float32 { return bound * (2*rng.Float32() - 1) }
	for output := range l.weight.cols {
		for input := range l.weight.rows {
			*l.weight.at(input, output) = draw()
		}
	}
	for output := range l.bias {
		l.bias[output] = draw()
	}
}

func (l linear) forward(s *scratch, x matrix) matrix {
	y := s.dirty(x.rows, l.weight.cols)
	for t := range y.rows {
		copy(y.row(t), l.bias)
	}
	addProduct(s, y, x, l.weight)
	return y
}

// inputGradient returns dx = dy·Wᵀ.
func (l linear) inputGradient(s *scratch, dy matrix) matrix {
	dx := s.zeros(dy.rows, l.weight.rows)
	addProduct(s, dx, dy, l.weight.transposed())
	return dx
}

// accumulate adds dW = xᵀ·dy, and db, to a layer that holds gradients.
func (l linear) accumulate(s *scratch, x, dy matrix) {
	addProduct(s, l.weight, x.transposed(), dy)
	for t := range dy.rows {
		vek32.Add_Inplace(l.bias, dy.row(t))
	}
}
