package adapter

import "math"

const (
	beta1   = 0.9
	beta2   = 0.999
	epsilon = 1e-8
)

// An adamW is Adam with decoupled weight decay, as in PyTorch.
type adamW struct {
	steps        float64
	mean, square []float32 // moving averages of the gradient
}

func newAdamW(parameters int) *adamW {
	return &adamW{mean: make([]float32, parameters), square: make([]float32, parameters)}
}

func (o *adamW) step(parameters, gradient []float32, rate, decay float64) {
	o.steps++
	kept := float32(1 - rate*decay)
	meanScale := float32(rate / (1 - math.Pow(beta1, o.steps)))
	squareScale := float32(1 / (1 - math.Pow(beta2, o.steps)))
	for i, g := range gradient {
		o.mean[i] = beta1*o.mean[i] + (1-beta1)*g
		o.square[i] = beta2*o.square[i] + (1-beta2)*g*g
		deviation := float32(math.Sqrt(float64(squareScale * o.square[i])))
		parameters[i] = kept*parameters[i] - meanScale*o.mean[i]/(deviation+epsilon)
	}
}
