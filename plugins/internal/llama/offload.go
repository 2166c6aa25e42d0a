package llama

import (
	"strconv"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/plugins/internal/llamalib"
)

// A Footprint is the memory that a model needs, in bytes.
type Footprint struct {
	Weights int64
	Cell    int64 // one token of the KV cache
	Logits  int64 // those of one token
}

// Hardware returns what the model may run on.
func (m *Model) Hardware() llamalib.Hardware { return m.hardware }

// Footprint errs on the high side for the weights: a table of embeddings that is not also the output stays on the host.
func (m *Model) Footprint() Footprint {
	h := m.handle
	architecture, _ := yzma.ModelMetaValStr(h, "general.architecture")
	headSize := func(key string) int64 {
		text, _ := yzma.ModelMetaValStr(h, architecture+".attention."+key)
		if size, err := strconv.ParseInt(text, 10, 64); err == nil {
			return size
		}
		return int64(yzma.ModelNEmbd(h) / yzma.ModelNHead(h))
	}
	const f16, f32 = 2, 4
	return Footprint{
		Weights: int64(yzma.ModelSize(h)),
		Cell:    f16 * int64(m.info.Depth) * int64(yzma.ModelNHeadKV(h)) * (headSize("key_length") + headSize("value_length")),
		Logits:  f32 * int64(m.VocabSize()),
	}
}

// Offload loads the weights onto some of the hardware's GPUs, which share the layers by their
// free memory. It is called once, before any use of [Model.Handle].
func (m *Model) Offload(gpus []llamalib.GPU) (err error) {
	m.onGPUs, err = load(m.path, yzma.ModelDefaultParams(), gpus...)
	return err
}
