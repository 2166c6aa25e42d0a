package vllm

import (
	"context"
	"math"
	"os"
	"slices"
	"testing"

	"ivfx/conformance"
	"ivfx/internal/testenv"
	"ivfx/plugins/internal/vllm/module"
	"ivfx/sdk"
)

// serveArgument makes the test binary the plugin.
const serveArgument = "serve"

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == serveArgument {
		sdk.Serve(Plugin())
		return
	}
	os.Exit(m.Run())
}

// hostile is a generation_config.json whose every field would change the policy.
const hostile = `{"temperature": 0.1, "top_k": 1, "top_p": 0.1, "min_p": 0.9, "max_new_tokens": 24,
	"repetition_penalty": 5, "presence_penalty": 2, "frequency_penalty": 2}`

func TestOnARealServer(t *testing.T) {
	testenv.VLLMPython(t)
	folder, modules, layers := testenv.TinyModels(t)["qwen2"], t.TempDir(), []int{1, 2, 3, 4}
	_, err := WriteModule(modules, folder, layers)
	testenv.Check(t, err)
	t.Setenv("VLLM_API_KEY", "a-key-for-tests")
	url := testenv.StartVLLM(t, folder, []string{"PYTHONPATH=" + modules},
		append(module.Flags(layers), "--dtype", "float32", "--enable-prompt-tokens-details", "--override-generation-config", hostile)...)

	t.Run("conformance", func(t *testing.T) {
		conformance.Test(t, conformance.Subject{
			Command:  []string{os.Args[0], serveArgument},
			Settings: map[string]any{"model": sdk.File{Path: folder, Digest: folder}, "urls": []string{url}, "precision": "float32"},
		})
	})
	t.Run("tokens and states are those of transformers", func(t *testing.T) {
		g := connect(t, folder, url)
		g.Precision = "float32"
		matchesTransformers(t, g)
	})
	t.Run("its precision must be declared", func(t *testing.T) {
		_, err := generate(t.Context(), connect(t, folder, url), greedy(4))
		testenv.WantError(t, err, `set precision = "float32"`)
	})
}

func matchesTransformers(t *testing.T, g *Generator) {
	r := greedy(60) // past the server's max_new_tokens
	r.Prefix, r.Layers, r.Positions = []int32{40, 41, 42}, []int{4, 2}, []int{4, 5, 27, 28, 40}
	tokens, err := generate(t.Context(), g, r)
	testenv.Check(t, err)
	if len(tokens) != r.MaxTokens {
		t.Fatalf("got %d tokens of %d", len(tokens), r.MaxTokens)
	}
	again := sdk.Request{Prompt: r.Prompt, Prefix: r.Prefix, Layers: r.Layers, Positions: []int{1, 3, 30, 63}}
	for _, token := range tokens {
		again.Prefix = append(again.Prefix, token.ID)
	}
	reread, err := generate(t.Context(), g, again)
	testenv.Check(t, err)

	sequence := testenv.Sequence{Tokens: slices.Concat(r.Prompt, again.Prefix), Layers: r.Layers}
	want := testenv.Oracle(t, testenv.Query{Folder: g.Files.Path, Sequences: []testenv.Sequence{sequence}})[0].Sequences[0]
	before := func(position int) int { return len(r.Prompt) + position - 2 }
	compare := func(position int, states []sdk.Vector) {
		for i, layer := range r.Layers {
			if cosine := testenv.Cosine(states[i].AppendFloats(nil), want.States[layer][before(position)]); !(cosine > 0.9999) {
				t.Errorf("token %d, layer %d: the cosine is %.5f", position, layer, cosine)
			}
		}
	}
	for i, token := range tokens {
		position := len(r.Prefix) + i + 1
		logits := want.Logits[before(position)]
		top, sum := slices.Max(logits), 0.0
		for _, logit := range logits {
			sum += math.Exp(float64(logit - top))
		}
		if logits[token.ID] < top-1e-3 || math.Abs(float64(token.LogProb)+math.Log(sum)) > 1e-2 {
			t.Errorf("token %d has logit %g and log-probability %g, want %g and %g", position, logits[token.ID], token.LogProb, top, -math.Log(sum))
		}
		if wanted := slices.Contains(r.Positions, position) || i == len(tokens)-1; wanted != (token.States != nil) {
			t.Fatalf("token %d has %d states", position, len(token.States))
		} else if wanted {
			compare(position, token.States)
		}
	}
	for i, position := range again.Positions {
		compare(position, reread[i].States)
	}
}

func greedy(tokens int) sdk.Request {
	return sdk.Request{Prompt: []int32{100, 200, 300}, MaxTokens: tokens, Sampling: sdk.Sampling{TopP: 1}}
}

func connect(t *testing.T, folder string, urls ...string) *Generator {
	g := Plugin().Impl.(*Generator)
	g.Files, g.URLs = sdk.ModelFiles{Path: folder}, urls
	t.Cleanup(func() {
		if g.pool != nil {
			g.pool.Close()
		}
	})
	return g
}

func generate(ctx context.Context, g *Generator, r sdk.Request) (tokens []sdk.Token, err error) {
	err = g.Generate(ctx, r, func(more []sdk.Token) error {
		tokens = append(tokens, more...)
		return nil
	})
	return tokens, err
}
