package gguf

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
)

const (
	version   = 3
	alignment = 32
)

// GGUF's codes for the types of metadata.
const (
	typeUint32  uint32 = 4
	typeInt32   uint32 = 5
	typeFloat32 uint32 = 6
	typeBool    uint32 = 7
	typeString  uint32 = 8
	typeArray   uint32 = 9
)

// An entry is one item of metadata.
type entry struct {
	key   string
	value any
}

// A tensor is one array as llama.cpp wants it.
type tensor struct {
	name   string
	shape  []uint64 // outermost first, as in transformers
	format format
	parts  [][]byte // the data, in order
}

func (t tensor) size() (bytes uint64) {
	for _, part := range t.parts {
		bytes += uint64(len(part))
	}
	return bytes
}

// write writes a whole GGUF file.
func write(file io.Writer, metadata []entry, tensors []tensor) error {
	head := header("GGUF")
	head.put(uint32(version), uint64(len(tensors)), uint64(len(metadata)))
	for _, e := range metadata {
		head.put(e.key)
		head.putTyped(e.value)
	}
	var offset uint64
	for _, t := range tensors {
		dimensions := slices.Clone(t.shape)
		slices.Reverse(dimensions)
		head.put(t.name, uint32(len(dimensions)), dimensions, t.format.tensorType, offset)
		offset += t.size() + padding(t.size())
	}

	w := bufio.NewWriterSize(file, 1<<20) // keeps its first error for Flush
	w.Write(head)
	w.Write(make([]byte, padding(uint64(len(head)))))
	for _, t := range tensors {
		for _, part := range t.parts {
			w.Write(part)
		}
		w.Write(make([]byte, padding(t.size())))
	}
	return w.Flush()
}

func padding(size uint64) uint64 { return -size % alignment }

// A header is all that precedes the tensors' data.
type header []byte

// put appends strings, and numbers of a fixed size.
func (h *header) put(values ...any) {
	for _, value := range values {
		var err error
		if text, ok := value.(string); ok {
			*h = append(binary.LittleEndian.AppendUint64(*h, uint64(len(text))), text...)
		} else if *h, err = binary.Append(*h, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
}

// putTyped appends a value after the code of its type.
func (h *header) putTyped(value any) {
	switch v := value.(type) {
	case uint32:
		h.put(typeUint32, v)
	case float32:
		h.put(typeFloat32, v)
	case bool:
		h.put(typeBool, v)
	case string:
		h.put(typeString, v)
	case []tokenType:
		h.put(typeArray, typeInt32, uint64(len(v)), v)
	case []float32:
		h.put(typeArray, typeFloat32, uint64(len(v)), v)
	case []string:
		h.put(typeArray, typeString, uint64(len(v)))
		for _, text := range v {
			h.put(text)
		}
	default:
		panic(fmt.Sprintf("gguf: no metadata type for %T", value))
	}
}
