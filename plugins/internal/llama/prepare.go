package llama

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/plugins/internal/gguf"
	"ivfx/plugins/internal/llamalib"
	"ivfx/sdk"
)

// quantiserBuffer bounds the bytes of a tensor that llama.cpp's quantiser holds at once.
const quantiserBuffer = 256 << 20

var precisions = map[string]yzma.Ftype{"q8_0": yzma.FtypeMostlyQ8_0, "q4_0": yzma.FtypeMostlyQ4_0}

// CheckPrecision blames the setting "precision" unless [Options] may hold this value.
func CheckPrecision(precision string) error {
	if _, known := precisions[precision]; !known && precision != "" {
		return sdk.Invalid("precision", `must be "q8_0" or "q4_0", or left out, not %q`, precision)
	}
	return nil
}

// Fetch leaves in the cache all that [Open] would put there, on a machine with any GPU or none, and
// does not load the model.
func Fetch(ctx context.Context, o Options) error {
	if _, err := prepare(ctx, o); err != nil {
		return err
	}
	return llamalib.FetchGPUs(ctx, o.Backend)
}

// prepare loads llama.cpp, and returns the path of a GGUF file of the model at the precision asked for.
func prepare(ctx context.Context, o Options) (string, error) {
	if err := CheckPrecision(o.Precision); err != nil {
		return "", err
	}
	if err := llamalib.Load(ctx, o.Library); err != nil {
		return "", err
	}
	source := o.Files.Path
	info, err := os.Stat(source)
	if err != nil {
		return "", fmt.Errorf("the model cannot be read: %w", err)
	}
	if info.IsDir() {
		folder := gguf.Source{Folder: source, Tokenizer: o.Tokenizer.Path, Backbone: o.Backbone}
		return cached(ctx, o, func(out string) error { return convert(ctx, folder, out, o.Precision) })
	}
	if o.Precision == "" {
		return source, nil
	}
	switch found, err := fileType(source); {
	case err != nil:
		return "", err
	case found == precisions[o.Precision]:
		return source, nil
	case found != yzma.FtypeAllF32 && found != yzma.FtypeMostlyF16 && found != yzma.FtypeMostlyBF16:
		return "", sdk.Invalid("precision", "cannot be %q, since %s is already quantised to %s; leave it out, or name the original model",
			o.Precision, source, yzma.FtypeName(found))
	}
	return cached(ctx, o, func(out string) error { return quantise(source, out, o.Precision) })
}

// fileType returns the precision that a GGUF file declares. One that declares none
// passes for F32, and the quantiser refuses it if it is quantised after all.
func fileType(path string) (yzma.Ftype, error) {
	params := yzma.ModelDefaultParams()
	params.VocabOnly = 1
	handle, err := load(path, params)
	if err != nil {
		return 0, err
	}
	defer yzma.ModelFree(handle)
	text, _ := yzma.ModelMetaValStr(handle, "general.file_type")
	code, _ := strconv.Atoi(text)
	return yzma.Ftype(code), nil
}

// convert writes a model folder to out, and may leave other files beside it.
func convert(ctx context.Context, folder gguf.Source, out, precision string) error {
	if precision == "" {
		return gguf.Convert(folder, out)
	}
	published := filepath.Join(filepath.Dir(out), "published.gguf")
	if err := gguf.Convert(folder, published); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return quantise(published, out, precision)
}

func quantise(in, out, precision string) error {
	params := yzma.ModelQuantizeDefaultParams()
	params.Ftype, params.NThread, params.MaxBufSize = precisions[precision], yzma.Threads(), quantiserBuffer
	if yzma.ModelQuantize(in, out, &params) != 0 {
		return fmt.Errorf("llama.cpp cannot quantise the model to %s: %s", precision, llamalib.LastErrors())
	}
	return nil
}
