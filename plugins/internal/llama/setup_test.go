package llama

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/internal/testenv"
	"ivfx/plugins/internal/llamalib"
	"ivfx/plugins/internal/llamatest"
	"ivfx/sdk"
)

func TestMain(m *testing.M) { llamatest.Run(m) }

// options lets a path stand for its digest: no test changes a model after opening it.
func options(path, precision string) Options {
	return Options{Files: sdk.ModelFiles{Path: path, Digest: path}, Precision: precision}
}

func open(t *testing.T, path, precision string) *Model {
	t.Helper()
	m, err := Open(t.Context(), options(path, precision))
	testenv.Check(t, err)
	t.Cleanup(m.Close)
	return m
}

func encode(t *testing.T, m *Model, form sdk.Form, text string) []int32 {
	t.Helper()
	ids, err := m.Encode(sdk.Prompt{Form: form, Text: text})
	testenv.Check(t, err)
	return ids
}

// variant copies a tiny model, and sets top-level keys in one of its JSON files.
func variant(t *testing.T, model, file, patch string) string {
	t.Helper()
	folder := t.TempDir()
	testenv.Check(t, os.CopyFS(folder, os.DirFS(testenv.TinyModels(t)[model])))
	path := filepath.Join(folder, file)
	text, err := os.ReadFile(path)
	testenv.Check(t, err)
	var keys map[string]json.RawMessage
	testenv.Check(t, json.Unmarshal(text, &keys))
	testenv.Check(t, json.Unmarshal([]byte(patch), &keys))
	text, err = json.Marshal(keys)
	testenv.Check(t, err)
	testenv.Check(t, os.WriteFile(path, text, 0o644))
	return folder
}

// withTemplate copies a tiny model, and gives it another chat template.
func withTemplate(t *testing.T, template string) string {
	t.Helper()
	folder := variant(t, "llama", "config.json", "{}")
	testenv.Check(t, os.WriteFile(filepath.Join(folder, "chat_template.jinja"), []byte(template), 0o644))
	return folder
}

// lastLogits decodes the tokens as one plain sequence.
func lastLogits(t *testing.T, m *Model, ids []int32) []float32 {
	t.Helper()
	params := yzma.ContextDefaultParams()
	params.NCtx, params.NThreads, params.NThreadsBatch = 512, 1, 1
	ctx, err := yzma.InitFromModel(m.Handle(), params)
	testenv.Check(t, err)
	defer yzma.Free(ctx)
	batch := yzma.BatchInit(int32(len(ids)), 0, 1)
	defer yzma.BatchFree(batch)
	for i, id := range ids {
		batch.Add(yzma.Token(id), yzma.Pos(i), []yzma.SeqId{0}, i == len(ids)-1)
	}
	if code, err := yzma.Decode(ctx, batch); code != 0 || err != nil {
		t.Fatalf("decoding gave %d, %v: %s", code, err, llamalib.LastErrors())
	}
	logits, err := yzma.GetLogitsIth(ctx, -1, m.VocabSize())
	testenv.Check(t, err)
	return append([]float32(nil), logits...)
}
