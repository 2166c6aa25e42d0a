// Package vllm generates with vLLM servers, which it connects to or starts.
package vllm

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"ivfx/plugins/internal/gguf"
	"ivfx/plugins/internal/tokenizer"
	"ivfx/plugins/internal/vllm"
	"ivfx/sdk"
)

// Plugin returns `generator "vllm"`.
func Plugin() sdk.Plugin {
	return sdk.Plugin{
		Type:     "vllm",
		Doc:      "Generates with vLLM servers, its own or yours, and reads hidden states as it goes.",
		Revision: "1",
		Impl:     &Generator{Concurrency: vllm.DefaultConcurrency, Wait: vllm.DefaultWait.Seconds(), heartbeat: 20 * time.Second},
	}
}

// A Generator needs a server only to generate: the rest comes from the model's files.
type Generator struct {
	Files       sdk.ModelFiles `json:"model" ivfx:"required" doc:"hf://ORG/NAME[@REVISION], or a model folder."`
	URLs        []string       `json:"urls" ivfx:"remote" doc:"Running servers of that model, as http://HOST:PORT. Their key comes from VLLM_API_KEY."`
	Command     []string       `json:"command" ivfx:"operational" doc:"In place of urls, starts a server on each GPU, as in [\"vllm\", \"serve\"]."`
	Precision   string         `json:"precision" doc:"How the servers depart from the published numbers, as in \"fp8\" or \"float16+kv_fp8\"."`
	ServedName  string         `json:"served_name" ivfx:"operational" doc:"The model's name at urls, where its path there does not show that it is the same."`
	Concurrency int            `json:"concurrency" ivfx:"operational" doc:"The most requests in flight on one server."`
	Wait        float64        `json:"wait" ivfx:"operational" doc:"Seconds to wait while none of urls answers."`

	heartbeat time.Duration

	mu        sync.Mutex
	outlook   sdk.Outlook
	tokenizer *tokenizer.Tokenizer
	pool      *vllm.Pool
}

const (
	maxConcurrency = 4096
	maxWait        = 600 // seconds; the host gives a silent generator fifteen minutes

	// tokensInFlight bounds the length limits of one server's completions, which the host holds.
	// It is a few times a large KV cache, since most completions end well short of their limit.
	tokensInFlight = 4 << 20
)

func (g *Generator) Check() error {
	switch {
	case len(g.URLs) == 0 && len(g.Command) == 0:
		return sdk.Invalid("urls", `or command must be given: urls = ["http://HOST:8000"] uses your servers, and command = ["vllm", "serve"] starts some`)
	case len(g.URLs) > 0 && len(g.Command) > 0:
		return sdk.Invalid("command", "cannot be given with urls; keep one of them")
	case len(g.Command) > 0 && g.ServedName != "":
		return sdk.Invalid("served_name", "applies only to urls; leave it out")
	case g.Concurrency < 1 || g.Concurrency > maxConcurrency:
		return sdk.Invalid("concurrency", "must be from 1 to %d", maxConcurrency)
	case g.Wait <= 0 || g.Wait > maxWait:
		return sdk.Invalid("wait", "must be above 0 and at most %d", maxWait)
	}
	for i, url := range g.URLs {
		if err := vllm.CheckURL(url); err != nil {
			return sdk.Invalid("urls", "has a mistake in entry %d, which %v", i+1, err)
		}
	}
	if err := vllm.Command(g.Command).Check(); err != nil && len(g.Command) > 0 {
		return sdk.Invalid("command", "%v", err)
	}
	return nil
}

func (g *Generator) Expect(o sdk.Outlook) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.outlook = o
}

// Capacity asks for more than the servers take, since the host counts a problem's samples until the last
// has ended. The pool knows the real size of each KV cache, and keeps within it.
func (g *Generator) Capacity() sdk.Capacity {
	servers := len(g.URLs)
	if servers == 0 {
		servers = vllm.Command(g.Command).Servers()
	}
	return sdk.Capacity{Requests: 2 * servers * g.Concurrency, Tokens: servers * tokensInFlight}
}

func (g *Generator) Model(context.Context) (sdk.Model, error) {
	t, err := g.open()
	if err != nil {
		return sdk.Model{}, err
	}
	return t.Info(), nil
}

func (g *Generator) Encode(_ context.Context, p sdk.Prompt) ([]int32, error) {
	t, err := g.open()
	if err != nil {
		return nil, err
	}
	return t.Encode(p)
}

func (g *Generator) open() (_ *tokenizer.Tokenizer, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.tokenizer != nil {
		return g.tokenizer, nil
	}
	if info, err := os.Stat(g.Files.Path); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("the model %s is a file; name a folder or a repository of safetensors, or use generator \"llamacpp\"", g.Files.Path)
	}
	g.tokenizer, err = tokenizer.Open(gguf.Source{Folder: g.Files.Path})
	return g.tokenizer, err
}
