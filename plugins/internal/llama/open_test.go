package llama

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/internal/testenv"
	"ivfx/plugins/internal/gguf"
	"ivfx/sdk"
)

// foreignGGUF converts a tiny model, and hides the keys that other converters do not write.
// Any further renames, in pairs, must keep the header's length.
func foreignGGUF(t *testing.T, model string, renames ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.gguf")
	testenv.Check(t, gguf.Convert(gguf.Source{Folder: testenv.TinyModels(t)[model]}, path))
	data, err := os.ReadFile(path)
	testenv.Check(t, err)
	key := func(name string) []byte {
		return append(binary.LittleEndian.AppendUint64(nil, uint64(len(name))), name...)
	}
	for pair := range slices.Chunk(renames, 2) {
		data = bytes.Replace(data, key(pair[0]), key(pair[1]), 1)
	}
	data = bytes.ReplaceAll(data, []byte("ivfx."), []byte("none."))
	testenv.Check(t, os.WriteFile(path, data, 0o644))
	return path
}

// emptyCache returns a function that lists the cache, but for its locks.
func emptyCache(t *testing.T) func() []string {
	cache := t.TempDir()
	t.Setenv("IVFX_CACHE", cache)
	return func() []string {
		paths, err := filepath.Glob(filepath.Join(cache, "models", "*"))
		testenv.Check(t, err)
		return slices.DeleteFunc(paths, func(path string) bool { return filepath.Ext(path) == ".lock" })
	}
}

func TestInfo(t *testing.T) {
	tiny := testenv.TinyModels(t)
	const window = `{"use_sliding_window": true, "sliding_window": 100, "layer_types": null, "max_window_layers": `
	for name, c := range map[string]struct {
		folder string
		want   sdk.Model
	}{
		"llama":          {tiny["llama"], sdk.Model{Context: 4096}},
		"mistral":        {tiny["mistral"], sdk.Model{Context: 512}},
		"qwen2":          {tiny["qwen2"], sdk.Model{Context: 4096, Thinks: true, OpensThinking: true}},
		"qwen3":          {tiny["qwen3"], sdk.Model{Context: 4096, Thinks: true}},
		"no window":      {variant(t, "mistral", "config.json", `{"sliding_window": null}`), sdk.Model{Context: 4096}},
		"a layer slides": {variant(t, "qwen3", "config.json", window+"3}"), sdk.Model{Context: 100, Thinks: true}},
		"none slides":    {variant(t, "qwen3", "config.json", window+"4}"), sdk.Model{Context: 4096, Thinks: true}},
	} {
		c.want.Depth, c.want.Width = 4, 256
		if m := open(t, c.folder, ""); m.Info() != c.want || m.VocabSize() != 640 {
			t.Errorf("%s: got %+v with %d tokens, want %+v with 640", name, m.Info(), m.VocabSize(), c.want)
		}
	}
}

func TestGGUFIsQuantisedOnlyIfItMustAndCanBe(t *testing.T) {
	listCache := emptyCache(t)
	path := foreignGGUF(t, "qwen3")
	if m := open(t, path, ""); yzma.ModelFtype(m.Handle()) != yzma.FtypeAllF32 || len(listCache()) != 0 {
		t.Fatalf("the file was not used as it is: the cache holds %v", listCache())
	}
	if got := yzma.ModelFtype(open(t, path, "q8_0").Handle()); got != yzma.FtypeMostlyQ8_0 {
		t.Errorf("q8_0 gave %s", yzma.FtypeName(got))
	}
	quantised := listCache()[0]
	open(t, quantised, "q8_0")
	open(t, quantised, "")
	_, err := Open(t.Context(), options(quantised, "q4_0"))
	testenv.WantError(t, err, "already quantised to Q8_0")
	if len(listCache()) != 1 {
		t.Errorf("the cache holds %v, want one file", listCache())
	}
}

func TestFolderIsConvertedOncePerDigestAndPrecision(t *testing.T) {
	listCache := emptyCache(t)
	tiny := testenv.TinyModels(t)
	open(t, tiny["llama"], "q4_0")
	if len(listCache()) != 1 {
		t.Fatalf("the cache holds %v, want one file", listCache())
	}

	moved := options(tiny["llama"], "q4_0")
	moved.Files.Path = t.TempDir() // empty, so only the cache can serve it
	m, err := Open(t.Context(), moved)
	testenv.Check(t, err)
	defer m.Close()
	if got := yzma.ModelFtype(m.Handle()); got != yzma.FtypeMostlyQ4_0 {
		t.Errorf("q4_0 gave %s", yzma.FtypeName(got))
	}

	open(t, tiny["llama"], "")
	open(t, tiny["qwen2"], "q4_0")
	if len(listCache()) != 3 {
		t.Errorf("the cache holds %v, want three files", listCache())
	}
}

func TestConcurrentCallersShareOneBuild(t *testing.T) {
	emptyCache(t)
	var builds atomic.Int32
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			path, err := cached(t.Context(), options("model", ""), func(out string) error {
				builds.Add(1)
				return os.WriteFile(out, []byte("whole"), 0o644)
			})
			if text, _ := os.ReadFile(path); err != nil || string(text) != "whole" {
				t.Errorf("got %q, %v", text, err)
			}
		})
	}
	callers.Wait()
	if builds.Load() != 1 {
		t.Errorf("it was built %d times", builds.Load())
	}
}

func TestFailedBuildLeavesNothingAndWaitersCanGiveUp(t *testing.T) {
	listCache := emptyCache(t)
	_, err := cached(t.Context(), options("model", ""), func(out string) error {
		ctx, cancel := context.WithTimeout(t.Context(), lockRetry/10)
		defer cancel()
		if _, err := cached(ctx, options("model", ""), nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a waiter got %v", err)
		}
		return errors.Join(os.WriteFile(out, []byte("half"), 0o644), errors.New("the disk is full"))
	})
	testenv.WantError(t, err, "the disk is full")
	if len(listCache()) != 0 {
		t.Errorf("the cache holds %v", listCache())
	}
}

func TestBadModelsAreRefused(t *testing.T) {
	empty, text := t.TempDir(), filepath.Join(t.TempDir(), "notes.gguf")
	testenv.Check(t, os.WriteFile(text, []byte("not a model at all"), 0o644))
	for _, c := range []struct {
		options Options
		phrase  string
	}{
		{options(filepath.Join(empty, "absent"), ""), "no such file"},
		{options(empty, ""), "config.json"},
		{options(empty, "q5_k"), `precision must be "q8_0" or "q4_0"`},
		{options(text, ""), "cannot load " + text},
		{options(text, "q8_0"), "cannot load " + text},
		{Options{Files: sdk.ModelFiles{Path: empty}}, "no digest"},
	} {
		_, err := Open(t.Context(), c.options)
		testenv.WantError(t, err, c.phrase)
	}
}

func TestBidirectionalModelIsRefused(t *testing.T) {
	path := foreignGGUF(t, "qwen3",
		"tokenizer.ggml.add_bos_token", "qwen3.attention.causal", // which is false
		gguf.KeyEndTokens, gguf.KeyEndTokens+"......")
	_, err := Open(t.Context(), options(path, ""))
	testenv.WantError(t, err, "cannot fork")
}
