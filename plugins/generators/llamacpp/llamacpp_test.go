package llamacpp

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"ivfx/internal/testenv"
	"ivfx/plugins/internal/llamalib"
	"ivfx/plugins/internal/llamatest"
	"ivfx/sdk"
)

func TestBadAndCancelledRequestsLeaveOthersUnharmed(t *testing.T) {
	g := Plugin().Impl.(*Generator)
	g.Files, g.Precision = testenv.SmolLM2Files(t), "q8_0"
	good := sdk.Request{Prompt: []int32{100, 200}, MaxTokens: 4, Sampling: sdk.Sampling{Temperature: 0.8, TopP: 0.95}}
	ignore := func([]sdk.Token) error { return nil }
	for want, change := range map[string]func(*sdk.Request){
		"prompt is empty": func(r *sdk.Request) { r.Prompt = nil },
		"not among":       func(r *sdk.Request) { r.Prefix = []int32{1 << 20} },
		"context of 8192": func(r *sdk.Request) { r.MaxTokens = 8191 },
		"1 to 30":         func(r *sdk.Request) { r.Layers = []int{31} },
		"must rise":       func(r *sdk.Request) { r.MaxTokens, r.Positions = 0, []int{1} },
	} {
		bad := good
		change(&bad)
		if err := g.Generate(t.Context(), bad, ignore); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := g.Generate(cancelled, good, ignore); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled request gave %v", err)
	}
	count := 0
	if err := g.Generate(t.Context(), good, func(tokens []sdk.Token) error { count += len(tokens); return nil }); err != nil || count != 4 {
		t.Errorf("got %d tokens and %v", count, err)
	}
}

// tiny returns a generator of a random model, and the empty cache into which it converts that.
func tiny(t *testing.T) (*Generator, string) {
	folder, cache := testenv.TinyModels(t)["qwen2"], t.TempDir()
	if err := llamalib.Load(t.Context(), ""); err != nil {
		t.Fatal(err)
	}
	t.Setenv("IVFX_CACHE", cache)
	return &Generator{Files: sdk.ModelFiles{Path: folder, Digest: folder}}, cache
}

func TestFetchConvertsWithoutLoading(t *testing.T) {
	g, cache := tiny(t)
	g.Backend, g.Precision = "cpu", "q8_0"
	err := g.Fetch(t.Context())
	if files, _ := filepath.Glob(filepath.Join(cache, "models", "*-q8_0.gguf")); err != nil || len(files) != 1 || g.model != nil {
		t.Errorf("got %q and %v", files, err)
	}
	if got, want := g.Capacity(), (sdk.Capacity{Requests: 640, Tokens: 65536}); got != want {
		t.Errorf("the CPU's capacity is %+v, want %+v", got, want)
	}
}

func TestReserveCountsEvenAfterModel(t *testing.T) {
	testenv.TinyModels(t) // skips here, rather than unseen
	if !llamatest.WithSoftwareVulkan(t, "GGML_VK_VISIBLE_DEVICES=0") {
		return
	}
	g, _ := tiny(t)
	if model, err := g.Model(t.Context()); err != nil || model.Depth != 4 {
		t.Fatalf("got %+v and %v", model, err)
	}
	g.Expect(sdk.Outlook{Reserve: 1 << 40})
	err := g.Generate(t.Context(), sdk.Request{Prompt: []int32{10}, MaxTokens: 1}, nil)
	if want := "1024.0 GiB kept for other models"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}
