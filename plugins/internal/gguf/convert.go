// Package gguf converts a transformers model folder to the file that llama.cpp loads.
// It refuses whatever llama.cpp would compute differently from transformers.
package gguf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
	"github.com/nlpodyssey/safetensors"
)

// Revision changes whenever [Convert] would write other bytes, and belongs in cache keys.
const Revision = "1"

// Metadata that only [Convert] writes, for what llama.cpp's own keys cannot say.
const (
	// KeyEndTokens holds, as a JSON list, exactly the ids that end a text.
	KeyEndTokens = "ivfx.end_tokens"

	// KeySpacePrefix holds a [SpacePrefix].
	KeySpacePrefix = "ivfx.space_prefix"
)

// A Source is a model as transformers saved it.
type Source struct {
	Folder    string
	Tokenizer string // a file in place of the folder's tokenizer.json, if not empty

	// Backbone leaves out the [Heads], since llama.cpp refuses tensors that it does
	// not know. The logits of such a file mean nothing, and it need have no end of text.
	Backbone bool
}

// Convert writes a llama, mistral, qwen2 or qwen3 model to the file out,
// at its published precision. It maps the weights instead of reading them into
// memory, and out appears whole or not at all.
func Convert(s Source, out string) error {
	if err := convert(s, out); err != nil {
		return fmt.Errorf("converting the model in %s: %w", s.Folder, err)
	}
	return nil
}

func convert(s Source, out string) error {
	config, err := readConfig(s.Folder)
	if err != nil {
		return err
	}
	vocabulary, err := tokenizerMetadata(s, config.VocabSize)
	if err != nil {
		return err
	}
	weights, err := openCheckpoint(s.Folder)
	if err != nil {
		return err
	}
	defer weights.close()
	if s.Backbone {
		maps.DeleteFunc(weights.tensors, func(name string, _ safetensors.TensorView) bool { return !inBackbone(name) })
		config.Tied = true
	}
	tensors, err := arrange(weights.tensors, config)
	if err != nil {
		return err
	}
	metadata := slices.Concat(config.metadata(), vocabulary)
	metadata = append(metadata, entry{"general.file_type", tensors[0].format.fileType})

	file, err := renameio.NewPendingFile(out, renameio.WithTempDir(filepath.Dir(out)), renameio.WithPermissions(0o644))
	if err != nil {
		return err
	}
	defer file.Cleanup()
	if err := write(file, metadata, tensors); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// readText returns a file of the folder, without the byte-order mark that an editor may add.
func readText(folder, name string) ([]byte, error) {
	text, err := os.ReadFile(filepath.Join(folder, name))
	return bytes.TrimPrefix(text, []byte("\ufeff")), err
}

// readJSON decodes a file that the folder must have.
func readJSON(folder, name string, into any) error {
	text, err := readText(folder, name)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w; name a folder that transformers saved, or a .gguf file", name, fs.ErrNotExist)
	} else if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s is malformed: %w", name, err)
	}
	return nil
}

// optional forgives a missing file.
func optional(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// unsupported refuses a model that llama.cpp's own converter may yet handle.
func unsupported(format string, args ...any) error {
	return unconvertible{fmt.Errorf(format, args...)}
}

type unconvertible struct{ cause error }

func (u unconvertible) Error() string {
	return u.cause.Error() + "; name a .gguf file of this model instead"
}
