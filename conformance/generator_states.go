package conformance

import (
	"context"
	"math"
	"slices"

	"ivfx/sdk"
)

// stateSlack is how far rounding may move a state, as a share of its length.
const stateSlack = 0.15

// distance is relative to the longer state. It is NaN if either is not finite.
func distance(a, b sdk.Vector) float64 {
	var aa, bb, gap float64
	ys := b.AppendFloats(nil)
	for i, x := range a.AppendFloats(nil) {
		x, y := float64(x), float64(ys[i])
		aa, bb, gap = aa+x*x, bb+y*y, gap+(x-y)*(x-y)
	}
	return math.Sqrt(gap / max(aa, bb, math.SmallestNonzeroFloat64))
}

// withStates generates a few tokens, and returns with them the positions whose states are due.
func (g *generatorSuite) withStates(ctx context.Context) (r run, due []int, err error) {
	request := g.request(0, 6)
	request.Layers, request.Positions = g.layers(), []int{1, 3, 4}
	if r, err = g.generate(ctx, request); err != nil {
		return r, nil, err
	}
	for position, token := range r.due() {
		if due = append(due, position); err == nil {
			err = g.shaped(r, position, token)
		}
	}
	return r, due, err
}

func (g *generatorSuite) shaped(r run, position int, token sdk.Token) error {
	if len(token.States) != len(r.Layers) {
		return r.failf("token %d has %d states for %d layers", position, len(token.States), len(r.Layers))
	}
	for i, state := range token.States {
		switch {
		case len(state) != 2*g.model.Width:
			return r.failf("a state of token %d has %d bytes, and the model's width takes %d in bfloat16", position, len(state), 2*g.model.Width)
		case math.IsNaN(distance(state, state)):
			return r.failf("the state of token %d in layer %d is not finite", position, r.Layers[i])
		}
	}
	return nil
}

func (g *generatorSuite) returnsStates(ctx context.Context) error {
	if g.model.Depth > 0 {
		r, _, err := g.withStates(ctx)
		if err != nil {
			return err
		}
		if states := r.last().States; len(states) > 1 && slices.Equal(states[0], states[len(states)-1]) {
			return r.failf("layers 1 and %d have the very same state", g.model.Depth)
		}
	}
	beyond := g.request(0, 1)
	beyond.Layers = []int{g.model.Depth + 1}
	r, err := g.generate(ctx, beyond)
	switch {
	case refused(err):
		return nil
	case err == nil:
		return r.failf("it did not refuse layer %d of a model of depth %d", g.model.Depth+1, g.model.Depth)
	}
	return err
}

func (g *generatorSuite) rereads(ctx context.Context) error {
	if g.model.Depth == 0 {
		return skip("its model has no layers to read")
	}
	generated, due, err := g.withStates(ctx)
	if err != nil {
		return err
	}
	g.discard() // so that no cache answers
	request := generated.Request
	request.Prefix, request.MaxTokens, request.Positions = generated.ids(len(generated.tokens)), 0, due
	r, err := g.generate(ctx, request)
	if err != nil {
		return err
	}
	most := 0.0
	for i, position := range due {
		if err := g.shaped(r, position, r.tokens[i]); err != nil {
			return err
		}
		for l, state := range r.tokens[i].States {
			if most = max(most, distance(state, generated.tokens[position-1].States[l])); most > stateSlack {
				return r.failf("the state of token %d in layer %d moved by %.0f%% of its length", position, r.Layers[l], 100*most)
			}
		}
	}
	return within(most)
}
