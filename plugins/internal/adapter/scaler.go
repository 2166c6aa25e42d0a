package adapter

import (
	"context"
	"math"

	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/floats"

	"ivfx/sdk"
)

// minDeviation is the least spread of a dimension that is not treated as constant.
const minDeviation = 1e-6

// A scaler standardises each input dimension.
type scaler struct{ mean, deviation []float32 }

// fitScaler measures every state of the examples. A constant dimension gets a deviation of 1.
func fitScaler(ctx context.Context, examples []example, inputs int) (scaler, error) {
	var sums, squares [lanes][]float64
	for lane := range lanes {
		sums[lane], squares[lane] = make([]float64, inputs), make([]float64, inputs)
	}
	err := inLanes(ctx, examples, func(s *scratch, lane int, e example) {
		row, sum, square := s.zeros(1, inputs).data, sums[lane], squares[lane]
		for _, state := range e.states {
			concatenate(row, state)
			for i, x := range row {
				sum[i] += float64(x)
				square[i] += float64(x) * float64(x)
			}
		}
	})
	if err != nil {
		return scaler{}, err
	}
	for lane := 1; lane < lanes; lane++ {
		floats.Add(sums[0], sums[lane])
		floats.Add(squares[0], squares[lane])
	}
	count := 0.0
	for _, e := range examples {
		count += float64(len(e.states))
	}
	fitted := scaler{make([]float32, inputs), vek32.Ones(inputs)}
	for i := range inputs {
		mean := sums[0][i] / count
		fitted.mean[i] = float32(mean)
		if variance := squares[0][i]/count - mean*mean; variance >= minDeviation*minDeviation {
			fitted.deviation[i] = float32(math.Sqrt(variance))
		}
	}
	return fitted, nil
}

func (c scaler) standardize(s *scratch, states []sdk.State) matrix {
	const cacheLine = 16 // between rows, or the usual widths would put a whole column in one set of the cache
	x := s.dirty(len(states), len(c.mean)+cacheLine).colRange(0, len(c.mean))
	for t, state := range states {
		concatenate(x.row(t), state)
		vek32.Sub_Inplace(x.row(t), c.mean)
		vek32.Div_Inplace(x.row(t), c.deviation)
	}
	return x
}

// concatenate fills row with the layers of a checked state.
func concatenate(row []float32, state sdk.State) {
	for _, layer := range state.Layers {
		widen(row, layer)
		row = row[layer.Len():]
	}
}
