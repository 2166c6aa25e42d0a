package prm

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"ivfx/plugins/internal/engine"
	"ivfx/sdk"
)

// A rewardModel is ready to read.
type rewardModel struct {
	*encoder
	reader
	context    int
	paysByStep bool // each mark of a reading takes a request
}

// A reader returns each reading's value at each of its marks.
type reader interface {
	Read(context.Context, []engine.Reading) ([][]float64, error)
}

// load opens the model on first use. A failure is not kept: it may be one caller's cancellation.
func (v *ValueFn) load(ctx context.Context) (*rewardModel, error) {
	v.loading.Lock()
	defer v.loading.Unlock()
	var err error
	switch {
	case v.loaded != nil:
	case v.URL != "":
		v.loaded, err = v.connect()
	default:
		v.loaded, err = v.open(ctx)
	}
	return v.loaded, err
}

func (v *ValueFn) checkFolder() error {
	if info, err := os.Stat(v.Files.Path); err == nil && !info.IsDir() {
		return sdk.Invalid("model", "must be a folder or repository of safetensors, since a GGUF file holds no reward head")
	}
	return nil
}

func (v *ValueFn) checkTokenizer(base known) error {
	if _, err := os.Stat(filepath.Join(v.Files.Path, "tokenizer.json")); err != nil && v.Tokenizer.Path == "" {
		return sdk.Invalid("tokenizer", "must be given, since the model has no tokenizer.json: add tokenizer = %q",
			cmp.Or(base.tokenizer, "hf://ORG/ITS-BASE-MODEL/tokenizer.json"))
	}
	return nil
}

// newRewardModel returns a model that lacks only its reader.
func (v *ValueFn) newRewardModel(f Format, tokens vocabulary, context int) (*rewardModel, error) {
	if v.Context > context {
		return nil, sdk.Invalid("context", "must be at most the model's own, %d", context)
	}
	encoder, err := newEncoder(f, tokens)
	if err != nil {
		return nil, err
	}
	return &rewardModel{encoder: encoder, context: cmp.Or(v.Context, context)}, nil
}
