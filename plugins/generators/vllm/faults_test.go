package vllm

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ivfx/internal/testenv"
	"ivfx/plugins/internal/vllm/module"
	"ivfx/sdk"
)

// mock serves SmolLM2 with a context of 100. Its module's report may be empty.
func mock(t *testing.T, report, completion string) string {
	replies := map[string]string{
		"/v1/models":      `{"data": [{"id": "m", "root": "HuggingFaceTB/SmolLM2-135M-Instruct", "max_model_len": 100}]}`,
		"/v1/ivfx":        report,
		"/v1/completions": completion,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if replies[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		io.WriteString(w, replies[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func answer(ids, logProbs, finish string) string {
	return fmt.Sprintf(`{"choices": [{"token_ids": %s, "logprobs": {"token_logprobs": %s}, "finish_reason": %q}], "usage": {"prompt_tokens": 3}}`,
		ids, logProbs, finish)
}

func TestWhatCannotBeServedIsRefused(t *testing.T) {
	const keeps15 = `{"protocol": 1, "layers": [15], "width": 576, "dtype": "bfloat16"}`
	good := answer("[30, 2]", "[-1, -2]", "stop")
	layers := func(layers ...int) func(*sdk.Request) { return func(r *sdk.Request) { r.Layers = layers } }
	shared := connect(t, testenv.SmolLM2(t))
	model, err := shared.open()
	testenv.Check(t, err)
	for _, c := range []struct {
		report, completion string
		change             func(*sdk.Request)
		want               string
	}{
		{"", good, layers(15), "a plain one, which returns none. Start it with\n    ivfx vllm-module ivfx-module --layers 15,20\n" +
			"    PYTHONPATH=ivfx-module vllm serve HuggingFaceTB/SmolLM2-135M-Instruct --revision "},
		{keeps15, good, layers(15, 3), "keeps only layers 15. Start it with\n    ivfx vllm-module ivfx-module --layers 3,15,20\n"},
		{`{"protocol": 2, "width": 576}`, good, layers(15), "another version"},
		{keeps15, good, layers(15), "lacks the state of token 2"},
		{"", good, func(r *sdk.Request) { r.MaxTokens = 98 }, "a context of 101 tokens, but the server"},
		{"", good, func(r *sdk.Request) { r.Sampling = sdk.Sampling{Temperature: 1, TopP: 0.9, MinP: 0.1} }, "min_p before top_p"},
		{"", good, func(r *sdk.Request) { r.Sampling.Temperature = 0.001 }, "between 0 and 0.01"},
		{"", good, func(r *sdk.Request) { r.Prefix = []int32{1 << 20} }, "not among the model's"},
		{"", good, func(r *sdk.Request) { r.Prefix = []int32{5} }, "follows 3 of the 4 tokens"},
		{"", answer("null", "[-1]", "stop"), nil, "0 token ids"},
		{"", answer("[30, 31]", "[-1]", "stop"), nil, "1 log-probabilities"},
		{"", answer("[99999]", "[-1]", "stop"), nil, "token 99999"},
		{"", answer("[2, 30]", "[-1, -1]", "stop"), nil, "token 2 "},
		{"", `{"choices": []}`, nil, "0 choices"},
		{"", `<html>`, nil, "does not answer as vLLM does"},
	} {
		g, r := connect(t, shared.Files.Path, mock(t, c.report, c.completion)), greedy(4)
		g.tokenizer = model
		g.Expect(sdk.Outlook{Layers: []int{20}})
		if c.change != nil {
			c.change(&r)
		}
		_, err := generate(t.Context(), g, r)
		testenv.WantError(t, err, c.want)
	}

	shared.URLs = []string{mock(t, "", good)}
	shared.Expect(sdk.Outlook{Layers: []int{20}})
	if tokens, err := generate(t.Context(), shared, greedy(4)); err != nil || len(tokens) != 2 || string(tokens[0].Bytes) != "." || !tokens[1].End {
		t.Errorf("a plain server gave %+v and %v for a request with no states", tokens, err)
	}
}

func TestSettingsAreChecked(t *testing.T) {
	for want, change := range map[string]func(*Generator){
		"urls or command must":         func(g *Generator) { g.URLs = nil },
		"command cannot be given":      func(g *Generator) { g.Command = []string{"vllm"} },
		"urls has a mistake in entry":  func(g *Generator) { g.URLs = []string{"user:secret@host:8000"} },
		"command must leave out --por": func(g *Generator) { g.URLs, g.Command = nil, []string{"vllm", "serve", "--port=1"} },
		"served_name applies":          func(g *Generator) { g.URLs, g.Command, g.ServedName = nil, []string{"vllm"}, "m" },
		"concurrency must":             func(g *Generator) { g.Concurrency = 0 },
		"wait must":                    func(g *Generator) { g.Wait = 0 },
	} {
		g := connect(t, "", "http://127.0.0.1:8000")
		testenv.Check(t, g.Check())
		change(g)
		err := g.Check()
		testenv.WantError(t, err, want)
		if _, blames := errors.AsType[*sdk.SettingError](err); !blames || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %#v", err)
		}
	}
}

func TestTheModuleIsLoadedOnlyForStates(t *testing.T) {
	launch := func(layers []int, flags ...string) ([]string, error) {
		g := connect(t, "")
		g.Command = append([]string{"vllm", "serve"}, flags...)
		g.Expect(sdk.Outlook{Layers: layers})
		l, err := g.launch(false)
		return l.Command, err
	}
	if command, err := launch(nil, "-tp", "2"); err != nil || slices.Contains(command, "--worker-cls") {
		t.Errorf("got %q and %v", command, err)
	}
	_, err := launch([]int{3}, "--tensor_parallel_size=2")
	testenv.WantError(t, err, "under tensor or pipeline parallelism")
	_, err = launch([]int{3}, "--additional-config", "{}")
	testenv.WantError(t, err, "needs vLLM's --additional-config")
}

func TestTheHostHoldsAboutFourMillionTokensForEachServer(t *testing.T) {
	got := connect(t, "", "http://127.0.0.1:8000", "http://127.0.0.1:8001").Capacity()
	if traces := min(got.Requests, got.Tokens/16384); traces != 2*256 || got.Requests != 2*512 {
		t.Errorf("%+v holds %d long traces", got, traces)
	}
}

func TestAPaddedSentencePieceModelNeedsNoTokenizerOnItsServer(t *testing.T) {
	t.Setenv("CUDA_VISIBLE_DEVICES", "")
	for name, padded := range map[string]bool{"mistral": true, "qwen2": false} { // both have spare ids
		folder, r := testenv.TinyModels(t)[name], greedy(90)
		r.Stop = []string{"\n"}
		var sent completion
		routes := http.NewServeMux()
		routes.HandleFunc("/v1/models", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"data": [{"id": "m", "root": %q, "max_model_len": 100}]}`, folder)
		})
		routes.HandleFunc("/v1/completions", func(w http.ResponseWriter, r *http.Request) {
			json.NewDecoder(r.Body).Decode(&sent)
			io.WriteString(w, answer("[639]", "[-1]", "stop"))
		})
		server := httptest.NewServer(routes)
		t.Cleanup(server.Close)
		_, err := generate(t.Context(), connect(t, folder, server.URL), r)
		if err != nil || !sent.NameByID || (len(sent.Stop) == 0) != padded || (sent.MaxTokens < r.MaxTokens) != padded {
			t.Errorf("%s sent %+v, and got %v", name, sent, err)
		}

		g := connect(t, folder)
		g.Command = []string{"sh", "-c", `echo "$@"`, "vllm"}
		_, err = generate(t.Context(), g, r)
		if testenv.WantError(t, err, "--model"); strings.Contains(fmt.Sprint(err), noTokenizer) != padded {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheShellReadsThePrintedCommand(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "it's a $folder")
	command, err := WriteModule(folder, "a/b", []int{20, 15})
	testenv.Check(t, err)
	got, err := exec.Command("sh", "-c", `vllm() { ls "$PYTHONPATH"; printf '%s\n' "$@"; }; `+command).Output()
	want := strings.Join(append([]string{module.FileName, "serve", "a/b"}, module.Flags([]int{15, 20})...), "\n") + "\n"
	if string(got) != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestAStartingServerShowsAsActivity(t *testing.T) {
	t.Setenv("CUDA_VISIBLE_DEVICES", "")
	g := connect(t, testenv.SmolLM2(t))
	g.Command, g.heartbeat = []string{"sh", "-c", "echo loading; exec sleep 600"}, time.Millisecond
	alive := errors.New("alive")
	if err := g.Generate(t.Context(), greedy(4), func([]sdk.Token) error { return alive }); err != alive {
		t.Errorf("got %v", err)
	}
}
