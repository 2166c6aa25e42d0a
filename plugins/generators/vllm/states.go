package vllm

import (
	"fmt"
	"slices"

	"ivfx/sdk"
)

// An ask is for states. The state at an index is the one from which the next token was sampled.
type ask struct {
	Layers  []int `json:"layers"`
	Indices []int `json:"positions"` // into the prompt and the output, from 0
}

// rows answers an ask: the indices that were reached, and the last that was fed.
type rows struct {
	Indices []int  `json:"positions"`
	Data    []byte `json:"data"` // by index, then by layer
}

// stateIndex returns where the state of a completion's token is.
func stateIndex(r sdk.Request, position int) int { return len(r.Prompt) + position - 2 }

// newAsk leaves out the positions up to after.
func newAsk(r sdk.Request, after int) *transfer[ask] {
	if len(r.Layers) == 0 {
		return nil
	}
	a := ask{Layers: distinct(r.Layers)}
	for _, position := range distinct(r.Positions) {
		if position > after {
			a.Indices = append(a.Indices, stateIndex(r, position))
		}
	}
	return &transfer[ask]{a}
}

// at returns the request's layers for the token at a position.
func (rows rows) at(r sdk.Request, position, width int) (states []sdk.Vector, err error) {
	if len(r.Layers) == 0 {
		return nil, nil
	}
	layers, size := distinct(r.Layers), 2*width
	row, found := slices.BinarySearch(rows.Indices, stateIndex(r, position))
	if !found || len(rows.Data) != len(rows.Indices)*len(layers)*size {
		return nil, fmt.Errorf("it lacks the state of token %d, in %d layers of %d values", position, len(layers), width)
	}
	for _, layer := range r.Layers {
		start := (row*len(layers) + slices.Index(layers, layer)) * size
		states = append(states, rows.Data[start:start+size:start+size])
	}
	return states, nil
}
