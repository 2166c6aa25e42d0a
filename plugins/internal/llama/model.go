// Package llama opens a language model in llama.cpp, and turns its text into tokens and back.
package llama

import (
	"context"
	"fmt"
	"unsafe"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/plugins/internal/llamalib"
	"ivfx/plugins/internal/tokenizer"
	"ivfx/sdk"
)

// Options say which model to open.
type Options struct {
	Files     sdk.ModelFiles // a GGUF file or a model folder
	Precision string         // "q8_0" or "q4_0"; empty keeps the published weights
	Library   string         // the folder of llama.cpp's libraries; empty finds or downloads them

	// These two apply to a folder, as in [gguf.Source].
	Backbone  bool
	Tokenizer sdk.File
}

// A Model is a language model on the CPU. Until it is closed, it is safe for concurrent use.
type Model struct {
	handle yzma.Model
	*vocabulary
	chat tokenizer.Template
	info sdk.Model
}

// Open loads a model. Whatever it must convert or quantise first stays in the user's cache.
func Open(ctx context.Context, o Options) (*Model, error) {
	path, err := prepare(ctx, o)
	if err != nil {
		return nil, err
	}
	handle, err := load(path, yzma.ModelDefaultParams())
	if err != nil {
		return nil, err
	}
	m := &Model{handle: handle}
	if err := m.describe(); err != nil {
		m.Close()
		return nil, fmt.Errorf("the model %s: %w", o.Files.Path, err)
	}
	return m, nil
}

func load(path string, params yzma.ModelParams) (yzma.Model, error) {
	params.SetCPUOnly()
	params.KvOverrides = uintptr(unsafe.Pointer(&noSpacePrefix))
	handle, err := yzma.ModelLoadFromFile(path, params)
	if err != nil {
		return 0, fmt.Errorf("llama.cpp cannot load %s as a GGUF file: %s", path, llamalib.LastErrors())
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
func (m *Model) Handle() yzma.Model { return m.handle }

// Info describes the model.
func (m *Model) Info() sdk.Model { return m.info }

// Close frees the model. Free its contexts first.
func (m *Model) Close() {
	yzma.ModelFree(m.handle)
	m.handle = 0
}
