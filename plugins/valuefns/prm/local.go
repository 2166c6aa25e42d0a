package prm

import (
	"cmp"
	"context"
	"fmt"

	"ivfx/plugins/internal/engine"
	"ivfx/plugins/internal/gguf"
	"ivfx/plugins/internal/llama"
)

// Fetch caches llama.cpp and the converted model, which a server has no need of.
func (v *ValueFn) Fetch(ctx context.Context) error {
	if v.URL != "" {
		return nil
	}
	heads, _, err := v.inspect()
	if err != nil {
		return err
	}
	heads.Close()
	return v.FetchModel(ctx, v.backbone())
}

func (v *ValueFn) backbone() llama.Options {
	return llama.Options{Files: v.Files, Tokenizer: v.Tokenizer, Backbone: true}
}

// open runs the model on llama.cpp.
func (v *ValueFn) open(ctx context.Context) (*rewardModel, error) {
	heads, format, err := v.inspect()
	if err != nil {
		return nil, err
	}
	defer heads.Close()
	model, err := v.OpenModel(ctx, v.backbone())
	if err != nil {
		return nil, err
	}
	r, err := v.start(model, heads, format)
	if err != nil {
		model.Close()
	}
	return r, err
}

// inspect finds what is missing before the model is converted, which takes minutes.
func (v *ValueFn) inspect() (*gguf.Heads, Format, error) {
	if err := v.checkFolder(); err != nil {
		return nil, Format{}, err
	}
	heads, err := gguf.OpenHeads(v.Files.Path)
	if err != nil {
		return nil, Format{}, fmt.Errorf("the model in %s: %w", v.Files.Path, err)
	}
	format, err := v.formatOf(heads)
	if err != nil {
		heads.Close()
	}
	return heads, format, err
}

// formatOf returns the whole format, if the model has the files and tensors for it.
func (v *ValueFn) formatOf(heads *gguf.Heads) (Format, error) {
	base, stated := v.statedFormat()
	if !stated {
		var err error
		if base, err = recognise(heads); err != nil {
			return Format{}, err
		}
	}
	format := v.over(base.Format)
	_, err := layerNames(heads.Names(), format.Head)
	return format, cmp.Or(format.checkWhole(), v.checkTokenizer(base), err)
}

func (v *ValueFn) start(model *llama.Model, heads *gguf.Heads, format Format) (*rewardModel, error) {
	r, err := v.newRewardModel(format, model, model.Info().Context)
	if err != nil {
		return nil, err
	}
	head, err := readHead(heads, format, r.classes)
	if err != nil {
		return nil, err
	}
	if r.reader, err = engine.Start(model, v.Settings, engine.MaxBatch, head.value); err != nil {
		return nil, err
	}
	return r, nil
}
