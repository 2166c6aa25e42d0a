package sdk

import (
	"encoding/binary"
	"math"
)

// A Vector is one hidden state, as little-endian bfloat16 values.
type Vector []byte

// NewVector rounds values to the nearest bfloat16, ties to even.
func NewVector(values []float32) Vector {
	v := make(Vector, 2*len(values))
	for i, x := range values {
		bits := math.Float32bits(x)
		if math.IsNaN(float64(x)) {
			bits = 0x7fc00000 // rounding could carry a NaN into an infinity
		}
		binary.LittleEndian.PutUint16(v[2*i:], uint16((bits+0x7fff+bits>>16&1)>>16))
	}
	return v
}

// Len returns the number of values.
func (v Vector) Len() int { return len(v) / 2 }

// AppendFloats appends the values to dst.
func (v Vector) AppendFloats(dst []float32) []float32 {
	for i := 0; i+1 < len(v); i += 2 {
		dst = append(dst, math.Float32frombits(uint32(binary.LittleEndian.Uint16(v[i:]))<<16))
	}
	return dst
}
