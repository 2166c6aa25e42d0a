package gguf

import (
	"encoding/binary"
	"math"

	"github.com/nlpodyssey/safetensors"

	"ivfx/sdk"
)

// A format is a way to store real numbers.
type format struct {
	tensorType uint32              // ggml's code for a tensor of them
	fileType   uint32              // llama.cpp's code for a file that is mostly of them
	widen      func([]byte) []byte // to F32
}

var formats = map[safetensors.DType]format{
	safetensors.F32:  {tensorType: 0, fileType: 0, widen: func(data []byte) []byte { return data }},
	safetensors.F16:  {tensorType: 1, fileType: 1, widen: widenF16},
	safetensors.BF16: {tensorType: 30, fileType: 32, widen: widenBF16},
}

func widenBF16(data []byte) []byte { return encodeF32(sdk.Vector(data).AppendFloats(nil)) }

func widenF16(data []byte) []byte {
	values := make([]float32, len(data)/2)
	for i := range values {
		half := uint32(binary.LittleEndian.Uint16(data[2*i:]))
		bits := half&0x8000<<16 | half&0x7fff<<13
		if half&0x7c00 == 0x7c00 { // an infinity or a NaN
			bits |= 0x7f800000
		}
		values[i] = math.Float32frombits(bits) * 0x1p112 // the exponents' biases are 127 and 15
	}
	return encodeF32(values)
}

func encodeF32(values []float32) (data []byte) {
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
	}
	return data
}
