package engine

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/viterin/vek/vek32"

	"ivfx/plugins/internal/llamalib"
	"ivfx/sdk"
)

// A tap copies hidden states out of the graph that llama.cpp is computing anyway.
type tap struct {
	model    sdk.Model
	callback uintptr
	layers   map[string]*tappedLayer // by the name of the tensor
	final    *tappedLayer            // the one after which the graph is abandoned, if any

	getName, byteSize uintptr
	nameOffset        uintptr // within a tensor, once it is known
	getData           func(tensor uintptr, to unsafe.Pointer, offset, size uintptr)
}

type tappedLayer struct {
	number int
	values []float32 // a row for each token of the step
	fresh  bool
}

func newTap(model sdk.Model) (*tap, error) {
	var symbols [3]uintptr
	for i, name := range []string{"ggml_get_name", "ggml_nbytes", "ggml_backend_tensor_get"} {
		var err error
		if symbols[i], err = llamalib.Symbol(name); err != nil {
			return nil, err
		}
	}
	t := &tap{model: model, layers: map[string]*tappedLayer{}, getName: symbols[0], byteSize: symbols[1]}
	purego.RegisterFunc(&t.getData, symbols[2])
	t.callback = purego.NewCallback(t.observe)
	return t, nil
}

// add taps a layer from the next step on.
func (t *tap) add(layer int) {
	name := fmt.Sprint("l_out-", layer-1)
	if t.layers[name] == nil {
		t.layers[name] = &tappedLayer{number: layer}
	}
}

// addFinal taps the state after the last norm. All that follows it is the logits, which are then skipped.
func (t *tap) addFinal() {
	t.final = &tappedLayer{number: t.model.Depth}
	t.layers["result_norm"] = t.final
}

// finalState returns a view of the final state of the step's output number output.
func (t *tap) finalState(output int) []float32 {
	return t.final.values[output*t.model.Width:][:t.model.Width]
}

// observe is asked about each tensor of the graph, and shown those that it asked for.
// Then it reports whether to go on.
func (t *tap) observe(tensor uintptr, ask bool, _ uintptr) bool {
	if len(t.layers) == 0 {
		return !ask
	}
	layer := t.layers[t.name(tensor)]
	if ask {
		return layer != nil
	}
	if layer != nil {
		size, _, _ := purego.SyscallN(t.byteSize, tensor)
		layer.values, layer.fresh = slices.Grow(layer.values[:0], int(size/4))[:size/4], true
		t.getData(tensor, unsafe.Pointer(unsafe.SliceData(layer.values)), 0, size)
	}
	return layer == nil || layer != t.final
}

// name returns a view of the tensor's C string. It avoids a call, since a GPU stands idle
// while each of a step's thousand tensors is asked about.
func (t *tap) name(tensor uintptr) string {
	if t.nameOffset == 0 {
		address, _, _ := purego.SyscallN(t.getName, tensor)
		t.nameOffset = address - tensor
	}
	address := tensor + t.nameOffset
	start := *(*unsafe.Pointer)(unsafe.Pointer(&address))
	length := 0
	for *(*byte)(unsafe.Add(start, length)) != 0 {
		length++
	}
	return unsafe.String((*byte)(start), length)
}

// check fails if the last step did not show every tapped layer.
func (t *tap) check() error {
	for name, layer := range t.layers {
		if !layer.fresh {
			return fmt.Errorf("layer %d of this model cannot be read: its graph has no tensor %s", layer.number, name)
		}
		layer.fresh = false
	}
	return nil
}

// states returns the tapped layers of one row, which is the step's output number output.
func (t *tap) states(row, output int) (map[int]sdk.Vector, error) {
	states := make(map[int]sdk.Vector, len(t.layers))
	for _, layer := range t.layers {
		i := row
		if layer.number == t.model.Depth {
			i = output // llama.cpp runs the last block for outputs only
		}
		state := layer.values[i*t.model.Width:][:t.model.Width]
		if !finite(vek32.Sum(state)) {
			return nil, errNotFinite
		}
		states[layer.number] = sdk.NewVector(state)
	}
	return states, nil
}
