package adapter

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"ivfx/sdk"
)

// inputWidth returns how many values one step of source holds.
func inputWidth(source sdk.Source) (int, error) {
	if source.Width < 1 || source.Width > maxInputs || source.Stride < 1 ||
		len(source.Layers) == 0 || slices.Min(source.Layers) < 1 {
		return 0, fmt.Errorf("the states must have a width of 1 to %d, a stride, and layers from 1 up; these have width %d, stride %d and layers %v",
			maxInputs, source.Width, source.Stride, source.Layers)
	}
	return source.Width * len(source.Layers), nil
}

// checkStates makes sure that a sequence is finite, in order, and shaped as source says.
func checkStates(states []sdk.State, source sdk.Source) error {
	if len(states) == 0 {
		return errors.New("it has no hidden states: an adapter needs a generator that returns them")
	}
	for t, state := range states {
		if t > 0 && state.Position <= states[t-1].Position {
			return fmt.Errorf("the state of token %d follows that of token %d", state.Position, states[t-1].Position)
		}
		if len(state.Layers) != len(source.Layers) {
			return fmt.Errorf("token %d has states of %d layers, and the adapter reads %d", state.Position, len(state.Layers), len(source.Layers))
		}
		for i, vector := range state.Layers {
			if vector.Len() != source.Width {
				return fmt.Errorf("token %d has a state of width %d, and the adapter reads %d: use it with %s",
					state.Position, vector.Len(), source.Width, source.Model)
			}
			if !allFinite(vector) {
				return fmt.Errorf("the state of token %d in layer %d is not finite: run the model at a higher precision",
					state.Position, source.Layers[i])
			}
		}
	}
	return nil
}

func allFinite(v sdk.Vector) bool {
	const exponent = 0x7f80 // all set in an infinity or a NaN
	for ; len(v) >= 2; v = v[2:] {
		if binary.LittleEndian.Uint16(v)&exponent == exponent {
			return false
		}
	}
	return true
}
