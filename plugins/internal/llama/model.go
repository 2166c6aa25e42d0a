// Package llama opens a language model in llama.cpp, and turns its text into tokens and back.
package llama

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"unsafe"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/plugins/internal/llamalib"
	"ivfx/plugins/internal/tokenizer"
	"ivfx/sdk"
)

const allLayers = -1

// Options say which model to open.
type Options struct {
	Files     sdk.ModelFiles // a GGUF file or a model folder
	Precision string         // "q8_0" or "q4_0"; empty keeps the published weights
	Library   string         // the folder of llama.cpp's libraries; empty finds or downloads them
	Backend   llamalib.Backend

	// These two apply to a folder, as in [gguf.Source].
	Backbone  bool
	Tokenizer sdk.File
}

// A Model is a language model. Until it is closed, it is safe for concurrent use.
type Model struct {
	path     string
	hardware llamalib.Hardware
	handle   yzma.Model // has no weights if they are for GPUs
	onGPUs   yzma.Model
	*vocabulary
	chat tokenizer.Template
	info sdk.Model
}

// Open loads a model. Whatever it must convert or quantise first stays in the user's cache.
// Where there are GPUs it leaves the weights to [Model.Offload], and takes none of their memory.
func Open(ctx context.Context, o Options) (*Model, error) {
	path, err := prepare(ctx, o)
	if err != nil {
		return nil, err
	}
	hardware, err := llamalib.FindGPUs(ctx, o.Backend)
	if err != nil {
		return nil, err
	}
	params := yzma.ModelDefaultParams()
	if hardware.GPUs != nil {
		params.NoAlloc, params.LoadMode = 1, yzma.LoadModeNone
	}
	handle, err := load(path, params)
	if err != nil {
		return nil, err
	}
	m := &Model{path: path, hardware: hardware, handle: handle}
	if err := m.describe(); err != nil {
		m.Close()
		return nil, fmt.Errorf("the model %s: %w", o.Files.Path, err)
	}
	return m, nil
}

// load puts every layer on some GPUs, or else on the CPU.
func load(path string, params yzma.ModelParams, gpus ...llamalib.GPU) (yzma.Model, error) {
	// The list ends at a zero. Without one llama.cpp lends work to every GPU, even with no layers on it.
	devices := make([]yzma.GGMLBackendDevice, len(gpus)+1)
	params.NGpuLayers = 0
	for i, gpu := range gpus {
		devices[i], params.NGpuLayers = gpu.Device, allLayers
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&devices[0])
	params.Devices = uintptr(unsafe.Pointer(&devices[0]))
	params.KvOverrides = uintptr(unsafe.Pointer(&noSpacePrefix))
	handle, err := yzma.ModelLoadFromFile(path, params)
	if err != nil {
		how := "as a GGUF file"
		if gpus != nil {
			how = "onto the GPU, whose memory another process may have just taken"
		}
		return 0, fmt.Errorf("llama.cpp cannot load %s %s: %s", path, how, llamalib.LastErrors())
	}
	return handle, nil
}

func (m *Model) describe() (err error) {
	h := m.handle
	architecture, _ := yzma.ModelMetaValStr(h, "general.architecture")
	causal, _ := yzma.ModelMetaValStr(h, architecture+".attention.causal")
	if yzma.ModelIsRecurrent(h) || yzma.ModelIsHybrid(h) || yzma.ModelIsDiffusion(h) ||
		yzma.ModelHasEncoder(h) || !yzma.ModelHasDecoder(h) || causal == "false" {
		return fmt.Errorf("the sequences of a %s model cannot fork; use a decoder-only transformer", architecture)
	}
	if m.vocabulary, err = readVocabulary(h); err != nil {
		return err
	}
	m.chat = readChatTemplate(h)
	m.info = sdk.Model{
		Depth:   int(yzma.ModelNLayer(h)),
		Width:   int(yzma.ModelNEmbd(h)),
		Context: int(yzma.ModelNCtxTrain(h)),
	}
	m.info.Thinks, m.info.OpensThinking = m.chat.Thinking()
	return nil
}

// Handle returns llama.cpp's model, from which contexts are made.
func (m *Model) Handle() yzma.Model { return cmp.Or(m.onGPUs, m.handle) }

// Info describes the model.
func (m *Model) Info() sdk.Model { return m.info }

// Close frees the model. Free its contexts first.
func (m *Model) Close() {
	yzma.ModelFree(m.onGPUs)
	yzma.ModelFree(m.handle)
	m.handle, m.onGPUs = 0, 0
}
