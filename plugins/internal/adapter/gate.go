package adapter

import "math"

// minGates keeps the gated mean finite when every gate is shut.
const minGates = 1e-8

// The head's outputs, in order.
const (
	gateOutput = iota
	rewardOutput
	headOutputs
)

// A step is one term of the gated mean z = Σ g·r / max(Σ g, 1e-8), with the sums up to it.
type step struct {
	gate, reward float64
	gates        float64 // Σ g
	logit        float64 // z
}

func gatedMean(head matrix) []step {
	steps := make([]step, head.rows)
	var gates, rewards float64
	for t := range steps {
		gate, reward := sigmoid(float64(head.row(t)[gateOutput])), float64(head.row(t)[rewardOutput])
		gates += gate
		rewards += gate * reward
		steps[t] = step{gate, reward, gates, rewards / max(gates, minGates)}
	}
	return steps
}

// loss is the binary cross-entropy with soft targets, summed over the labelled steps.
func loss(steps []step, targets []target) (sum float64) {
	for _, target := range targets {
		z := steps[target.step].logit
		sum += max(z, 0) - z*target.value + math.Log1p(math.Exp(-math.Abs(z)))
	}
	return sum
}

// lossGradient returns the gradient of loss with respect to the head's outputs.
func lossGradient(s *scratch, steps []step, targets []target) matrix {
	dHead := s.zeros(len(steps), headOutputs)
	for _, target := range targets {
		end := steps[target.step]
		dRewards := (sigmoid(end.logit) - target.value) / max(end.gates, minGates)
		dGates := -dRewards * end.logit
		if end.gates < minGates {
			dGates = 0
		}
		for t, step := range steps[:target.step+1] {
			dHead.row(t)[gateOutput] += float32((dRewards*step.reward + dGates) * step.gate * (1 - step.gate))
			dHead.row(t)[rewardOutput] += float32(dRewards * step.gate)
		}
	}
	return dHead
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
