package adapter

import (
	"fmt"
	"math/rand/v2"

	"github.com/viterin/vek/vek32"
)

const (
	maxWidth      = 1024
	maxInputs     = 1 << 20
	maxParameters = 1 << 24
)

// An architecture fixes the shapes of a network.
type architecture struct {
	Inputs    int  `json:"input_width"` // values in a step, over all layers
	Width     int  `json:"width"`
	Attention bool `json:"attention"`
}

func (a architecture) parameters() int {
	count := (a.Inputs+1)*a.Width + (a.Width+1)*headOutputs
	if a.Attention {
		count += (a.Width + 1) * 4 * a.Width
	}
	return count
}

func (a architecture) check() error {
	if a.Inputs < 1 || a.Inputs > maxInputs || a.Width < 1 || a.Width > maxWidth || a.parameters() > maxParameters {
		return fmt.Errorf("an adapter cannot have %d inputs and width %d: it takes 1 to %d inputs, "+
			"a width of 1 to %d, and at most %d parameters", a.Inputs, a.Width, maxInputs, maxWidth, maxParameters)
	}
	return nil
}

// A network holds weights, or their gradients. Its layers are views of parameters.
type network struct {
	architecture
	parameters                []float32
	projection, in, out, head linear // in and out surround the attention, if there is one
}

// newNetwork returns a network of zeros.
func newNetwork(a architecture) *network {
	n := &network{architecture: a, parameters: make([]float32, a.parameters())}
	rest := n.parameters
	take := func(count int) (taken []float32) {
		taken, rest = rest[:count:count], rest[count:]
		return taken
	}
	layer := func(inputs, outputs int) linear {
		return linear{rowMajor(inputs, outputs, take(inputs*outputs)), take(outputs)}
	}
	n.projection, n.head = layer(a.Inputs, a.Width), layer(a.Width, headOutputs)
	if a.Attention {
		n.in, n.out = layer(a.Width, 3*a.Width), layer(a.Width, a.Width)
	}
	return n
}

func (n *network) randomize(rng *rand.Rand) {
	for _, layer := range []linear{n.projection, n.in, n.out, n.head} {
		layer.randomize(rng)
	}
}

// A pass is the activations of one sequence.
type pass struct {
	input, projected, mixed, hidden matrix
	attention                       attention
	steps                           []step
}

func (n *network) forward(s *scratch, input matrix) pass {
	p := pass{input: input, projected: n.projection.forward(s, input)}
	p.hidden = p.projected
	if n.Attention {
		p.attention = attention{n.in.forward(s, p.projected)}
		p.mixed = p.attention.mix(s)
		p.hidden = n.out.forward(s, p.mixed)
		vek32.Add_Inplace(p.hidden.data, p.projected.data)
	}
	p.steps = gatedMean(n.head.forward(s, p.hidden))
	return p
}

// backward adds the gradient of the pass's loss to gradient.
func (n *network) backward(s *scratch, p pass, targets []target, gradient *network) {
	dHead := lossGradient(s, p.steps, targets)
	gradient.head.accumulate(s, p.hidden, dHead)
	dResidual := n.head.inputGradient(s, dHead)
	if n.Attention {
		gradient.out.accumulate(s, p.mixed, dResidual)
		dAttention := p.attention.gradient(s, p.mixed, n.out.inputGradient(s, dResidual))
		gradient.in.accumulate(s, p.projected, dAttention)
		vek32.Add_Inplace(dResidual.data, n.in.inputGradient(s, dAttention).data)
	}
	gradient.projection.accumulate(s, p.input, dResidual)
}
