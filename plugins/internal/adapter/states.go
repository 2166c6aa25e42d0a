package adapter

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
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

// allFinite looks for a full exponent, which alone carries into the sign when 1 is added to it.
func allFinite(v sdk.Vector) bool {
	const each = 0x0001_0001_0001_0001
	carries := func(four uint64) uint64 { return four&(0x7f80*each) + 0x0080*each }
	var seen uint64
	for ; len(v) >= 8; v = v[8:] {
		seen |= carries(binary.LittleEndian.Uint64(v))
	}
	var rest [8]byte
	copy(rest[:], v)
	seen |= carries(binary.LittleEndian.Uint64(rest[:]))
	return seen&(0x8000*each) == 0
}

// widen puts v's values at the start of row, eight at a time.
func widen(row []float32, v sdk.Vector) {
	pair := func(bits uint32) (float32, float32) {
		return math.Float32frombits(bits << 16), math.Float32frombits(bits &^ 0xffff)
	}
	for ; len(v) >= 16 && len(row) >= 8; v, row = v[16:], row[8:] {
		row[0], row[1] = pair(binary.LittleEndian.Uint32(v))
		row[2], row[3] = pair(binary.LittleEndian.Uint32(v[4:]))
		row[4], row[5] = pair(binary.LittleEndian.Uint32(v[8:]))
		row[6], row[7] = pair(binary.LittleEndian.Uint32(v[12:]))
	}
	v.AppendFloats(row[:0])
}
