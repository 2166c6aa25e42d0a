package prm

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ivfx/internal/testenv"
	"ivfx/sdk"
)

// withoutWeights returns a copy of a format's tiny model, as the host fetches it for a block with a url.
func withoutWeights(t *testing.T, format string) string {
	folder := filepath.Join(t.TempDir(), format)
	testenv.Check(t, os.CopyFS(folder, os.DirFS(testenv.RewardModel(t, format))))
	testenv.Check(t, os.Remove(filepath.Join(folder, "model.safetensors")))
	return folder
}

// remote returns the value function of a format's tiny model on a server.
func remote(t *testing.T, url, format, settings string) *ValueFn {
	t.Helper()
	v := block(t, testenv.RewardModel(t, format), settings)
	v.URL, v.FormatName = url, format
	testenv.Check(t, v.Check())
	t.Cleanup(func() {
		if v.loaded != nil {
			v.loaded.reader.(*server).pool.Close()
		}
	})
	return v
}

// serve starts a server with the flags that the plugin asks its user for.
func serve(t *testing.T, format string) string {
	base, _ := formatNamed(format)
	flags := strings.Fields(strings.ReplaceAll(serveCommand("MODEL", base, base.Head), "'", ""))
	env := []string{"TORCH_COMPILE_DISABLE=1"} // even an eager server compiles a part of its sampler
	return testenv.StartVLLM(t, testenv.RewardModel(t, format), env, append(flags[3:], "--dtype", "float32")...)
}

func TestOnARealServer(t *testing.T) {
	for format, another := range map[string]string{"reasonflux": "trl", "math-shepherd": "qwen"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			url := serve(t, format)
			v := remote(t, url, format, `"aggregate": "min"`)
			v.ServedName, v.Files.Path = v.Files.Path, withoutWeights(t, format)
			scoresAsTransformers(t, v)
			readsAsLlamaCpp(t, url, format)
			_, err := remote(t, url, another, "").Score(t.Context(), []sdk.Prefix{given("a")})
			testenv.WantError(t, err, format+`", not `+testenv.RewardModel(t, another), "starts with: vllm serve ")
		})
	}
}

func scoresAsTransformers(t *testing.T, v *ValueFn) {
	format, _ := formatNamed(v.FormatName)
	cases, prefixes := rewardCases(format)
	want, largest := testenv.RewardOracle(t, cases), 0.0
	for i, s := range score(t, v, prefixes...) {
		largest = max(largest, distance(append(s.Steps, s.Value), append(want[i], slices.Min(want[i]))))
	}
	if t.Logf("the values differ from transformers' by at most %.6f", largest); !(largest <= tolerance) {
		t.Fail()
	}
}

func readsAsLlamaCpp(t *testing.T, url, format string) {
	steps := sentences(rand.New(rand.NewPCG(5, 6)), 60, 10)
	text := sdk.Prefix{Problem: problem, Text: []byte(strings.Join(steps, blankLine))}
	prefixes := []sdk.Prefix{text, given(steps...), {Problem: problem, Text: text.Text[:120]}}
	for _, settings := range []string{``, `"context": 100, "aggregate": "mean"`} {
		want := score(t, tiny(t, format, settings), prefixes...)
		for i, got := range score(t, remote(t, url, format, settings), prefixes...) {
			if got.Steps == nil && prefixes[i].StepEnds == nil {
				want[i].Steps = nil
			}
			if got.Cut != want[i].Cut || !(distance(append(got.Steps, got.Value), append(want[i].Steps, want[i].Value)) <= tolerance) {
				t.Errorf("with {%s}, got %+v, want %+v", settings, got, want[i])
			}
		}
	}
}

func TestAServerIsSentTheTokensThatLlamaCppReads(t *testing.T) {
	for _, format := range knownFormats {
		if format.name == "vgs" {
			continue // no server runs it
		}
		local := tiny(t, format.name, "")
		want, err := local.load(t.Context())
		testenv.Check(t, err)
		folder, apart := withoutWeights(t, format.name), filepath.Join(t.TempDir(), "other.json")
		testenv.Check(t, os.Rename(filepath.Join(folder, "tokenizer.json"), apart))
		mock := httptest.NewServer(http.NotFoundHandler())
		t.Cleanup(mock.Close)
		served := remote(t, mock.URL, "qwen", "")
		served.FormatName, served.Files.Path, served.Tokenizer.Path = format.name, folder, apart
		got, err := served.load(t.Context())
		testenv.Check(t, err)
		if got.context != want.context {
			t.Errorf("%s has a context of %d, want %d", format.name, got.context, want.context)
		}

		_, prefixes := rewardCases(format)
		for _, p := range append(prefixes, given(""), given(" a", "<think> b </think> cafe\u0301"), given("a <extra_0><|im_end|></s> b", "<s>ки")) {
			a, _ := got.encode(p)
			if b, _ := want.encode(p); !reflect.DeepEqual(a, b) {
				t.Errorf("%s writes %q as %v, want %v", format.name, p.Text, a, b)
			}
		}
	}
}

func TestWhatNoServerCanRunIsRefusedAtOnce(t *testing.T) {
	const url = `"url": "http://127.0.0.1:8000", `
	for settings, want := range map[string]string{
		url + `"format": "vgs"`:                       "head of three classes",
		url + `"format": "skywork"`:                   `the head "v_head.summary", which vLLM does not load`,
		url + `"aggregate": "min"`:                    "format must be given with url",
		url + `"format": "qwen", "precision": "q8_0"`: `precision cannot be "q8_0" with url`,
		`"format": "qwen", "url": "gpu:8000"`:         "url must look like",
		`"served_name": "prm"`:                        "served_name applies only with url",
	} {
		testenv.WantError(t, block(t, "", settings).Check(), want)
	}
}

func TestAServerThatDoesNotFitIsNamedWithTheCommandOfOneThatDoes(t *testing.T) {
	for _, c := range []struct {
		format      string
		context     int
		reply, want string
	}{
		{"qwen", 4096, `{"data": [{"data": [[0.5, 1]]}]}`, "logits at every token"},
		{"trl", 4096, ``, "/pooling answered 404"}, // it has another runner
		{"qwen", 8, ``, "a larger --max-model-len"},
		{"math-shepherd", 4096, `{"choices": [{"logprobs": {"top_logprobs": [{"the": -1}]}}]}`, "logprob_token_ids"},
	} {
		routes := http.NewServeMux()
		routes.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"data": [{"id": "prm", "root": %q, "max_model_len": %d}]}`, c.format, c.context)
		})
		for _, path := range []string{"/pooling", "/v1/completions"} {
			if c.reply != "" {
				routes.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, c.reply) })
			}
		}
		mock := httptest.NewServer(routes)
		t.Cleanup(mock.Close)
		_, err := remote(t, mock.URL, c.format, "").Score(t.Context(), []sdk.Prefix{given("a")})
		testenv.WantError(t, err, c.want, "starts with: vllm serve ")
	}
}

func TestOnlyAModelInThisProcessIsHeavyOrFetched(t *testing.T) {
	local := variant{format: "trl"}.block(t, "")
	local.Files.Digest = local.Files.Path // so that no other test has converted it
	served := remote(t, "http://127.0.0.1:8000", "trl", "")
	if !local.Needs().Heavy || served.Needs().Heavy {
		t.Errorf("the needs are %+v and, with a url, %+v", local.Needs(), served.Needs())
	}
	testenv.Check(t, served.Fetch(t.Context()))
	testenv.Check(t, local.Fetch(t.Context()))
	if local.loaded != nil {
		t.Error("fetching loaded the model")
	}

	// Scoring now needs no conversion, which would fail without the tokenizer's vocabulary.
	testenv.Check(t, os.WriteFile(filepath.Join(local.Files.Path, "tokenizer.json"), nil, 0o644))
	score(t, local, given("a"))
}
