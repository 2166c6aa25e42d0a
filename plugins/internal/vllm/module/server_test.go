package module

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"ivfx/internal/testenv"
)

const (
	apiKey = "a-key-for-tests"
	width  = 256
)

// kept has the first layer, and the last, which the final norm follows.
var kept = []int{1, 2, 4}

// A server has a tiny model, and so small a cache that a dozen requests preempt each other.
type server struct{ url, folder, key string }

// importable returns the variable with which Python finds the module.
func importable(t *testing.T) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, FileName), Source, 0o644); err != nil {
		t.Fatal(err)
	}
	return "PYTHONPATH=" + dir
}

func start(t *testing.T) server {
	folder := testenv.TinyModels(t)["qwen2"]
	flags := append(Flags(kept), "--dtype", "float32", "--api-key", apiKey, "--enable-prompt-tokens-details",
		"--max-model-len", "512", "--block-size", "32", "--num-gpu-blocks-override", "24",
		"--enable-chunked-prefill", "--max-num-batched-tokens", "100", "--max-num-seqs", "16")
	return server{testenv.StartVLLM(t, folder, []string{importable(t)}, flags...), folder, apiKey}
}

// call posts a body, or with none gets the path.
func (s server) call(ctx context.Context, path string, body map[string]any) (status int, reply []byte, err error) {
	method, text := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		text, _ = json.Marshal(body)
	}
	request, _ := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(text))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + s.key}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, err
}

func (s server) metric(t *testing.T, name string) float64 {
	t.Helper()
	_, text, err := s.call(t.Context(), "/metrics", nil)
	match := regexp.MustCompile(`(?m)^vllm:` + name + `\{.*\} (\S+)$`).FindSubmatch(text)
	if match == nil {
		t.Fatalf("no metric %s: %v", name, err)
	}
	value, _ := strconv.ParseFloat(string(match[1]), 64)
	return value
}

// An ask is a greedy request for states.
type ask struct {
	prompt            []int32
	maxTokens         int
	layers, positions []int
	stop              []string
}

func (a ask) body() map[string]any {
	return map[string]any{
		"prompt": a.prompt, "max_tokens": a.maxTokens, "stop": a.stop, "temperature": 0, "ignore_eos": true, "return_token_ids": true,
		"kv_transfer_params": map[string]any{"ivfx": map[string]any{"layers": a.layers, "positions": append([]int{}, a.positions...)}},
	}
}

// An answer is what the server made of an ask.
type answer struct {
	ask
	output  []int32
	text    string
	cached  int // tokens of the prompt
	reached []int
	values  []float32
}

func (a answer) fed() []int32 { return slices.Concat(a.prompt, a.output[:len(a.output)-1]) }

func (s server) complete(ctx context.Context, a ask) (answer, error) {
	status, text, err := s.call(ctx, "/v1/completions", a.body())
	var reply struct {
		Choices []struct {
			Text   string
			Tokens []int32 `json:"token_ids"`
		}
		Usage struct {
			Details struct {
				Cached int `json:"cached_tokens"`
			} `json:"prompt_tokens_details"`
		}
		Params struct {
			Ivfx struct {
				Positions []int
				Data      []byte
			}
		} `json:"kv_transfer_params"`
	}
	if status != http.StatusOK || json.Unmarshal(text, &reply) != nil {
		return answer{}, fmt.Errorf("status %d, error %v: %s", status, err, text)
	}
	choice, states := reply.Choices[0], reply.Params.Ivfx
	got := answer{ask: a, output: choice.Tokens, text: choice.Text, cached: reply.Usage.Details.Cached, reached: states.Positions}
	for value := range slices.Chunk(states.Data, 2) {
		got.values = append(got.values, math.Float32frombits(uint32(binary.LittleEndian.Uint16(value))<<16))
	}
	return got, nil
}
