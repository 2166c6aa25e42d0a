package adapter

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/nlpodyssey/safetensors"

	"ivfx/sdk"
)

const maxHeaderBytes = 1 << 20

// A tensor is a view of some of an adapter's values.
type tensor struct {
	name   string
	shape  []uint64
	values matrix
}

// blank returns room for t's values in a file's order.
func (t tensor) blank() matrix {
	return rowMajor(t.values.rows, t.values.cols, make([]float32, t.values.rows*t.values.cols))
}

// tensors uses the names and shapes of PyTorch's nn.Linear and nn.MultiheadAttention.
func (a *adapter) tensors() []tensor {
	vector := func(name string, values []float32) tensor {
		return tensor{name, []uint64{uint64(len(values))}, rowMajor(1, len(values), values)}
	}
	all := []tensor{vector("mean", a.scaler.mean), vector("std", a.scaler.deviation)}
	add := func(prefix string, l linear) {
		shape := []uint64{uint64(l.weight.cols), uint64(l.weight.rows)}
		all = append(all, tensor{prefix + "weight", shape, l.weight.transposed()}, vector(prefix+"bias", l.bias))
	}
	add("projection.", a.network.projection)
	add("head.", a.network.head)
	if a.network.Attention {
		add("attention.in_proj_", a.network.in)
		add("attention.out_proj.", a.network.out)
	}
	return all
}

// encode returns a safetensors file. Equal adapters give equal bytes.
func (a *adapter) encode() ([]byte, error) {
	texts, err := metadata{savedSource(a.source), knownInputs, a.network.architecture}.encode()
	if err != nil {
		return nil, err
	}
	views := map[string]safetensors.TensorView{}
	for _, t := range a.tensors() {
		ordered := t.blank()
		ordered.copyFrom(t.values)
		data, err := binary.Append(nil, binary.LittleEndian, ordered.data)
		if err != nil {
			return nil, err
		}
		if views[t.name], err = safetensors.NewTensorView(safetensors.F32, t.shape, data); err != nil {
			return nil, err
		}
	}
	return safetensors.Serialize(views, texts)
}

// decode reads what encode wrote, and trusts none of it.
func decode(file []byte) (*adapter, error) {
	if len(file) < 8 || binary.LittleEndian.Uint64(file) > maxHeaderBytes {
		return nil, fmt.Errorf("they are not a safetensors file with a header of at most %d bytes", maxHeaderBytes)
	}
	headerBytes, header, err := safetensors.ReadMetadata(file)
	if err != nil {
		return nil, fmt.Errorf("they are not a whole safetensors file: %w", err)
	}
	m, err := decodeMetadata(header.Metadata())
	if err != nil {
		return nil, err
	}
	a := &adapter{
		source:  sdk.Source(m.source),
		scaler:  scaler{make([]float32, m.architecture.Inputs), make([]float32, m.architecture.Inputs)},
		network: newNetwork(m.architecture),
	}
	wanted, stored := a.tensors(), header.Tensors()
	for _, t := range wanted {
		if err := t.read(stored[t.name], file[8+headerBytes:]); err != nil {
			return nil, fmt.Errorf("tensor %s %w", t.name, err)
		}
	}
	if len(stored) != len(wanted) {
		return nil, fmt.Errorf("they hold %d tensors, and their architecture has %d", len(stored), len(wanted))
	}
	if least := slices.Min(a.scaler.deviation); least <= 0 {
		return nil, fmt.Errorf("tensor std must be positive, and holds %v", least)
	}
	return a, nil
}

// read fills t from a file's data. Its errors read on from the tensor's name.
func (t tensor) read(info *safetensors.TensorInfo, data []byte) error {
	if info == nil {
		return fmt.Errorf("of shape %v is missing", t.shape)
	}
	if info.DType != safetensors.F32 || !slices.Equal(info.Shape, t.shape) {
		return fmt.Errorf("is %v %v, and should be F32 %v", info.DType, info.Shape, t.shape)
	}
	ordered := t.blank()
	if _, err := binary.Decode(data[info.DataOffsets[0]:info.DataOffsets[1]], binary.LittleEndian, ordered.data); err != nil {
		return fmt.Errorf("is damaged: %w", err)
	}
	for _, value := range ordered.data {
		if !finite(float64(value)) {
			return fmt.Errorf("holds %v", value)
		}
	}
	t.values.copyFrom(ordered)
	return nil
}
