package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"strings"
	"sync"
	"time"
)

// serve starts a server with the command that `ivfx vllm-module` prints, or a plain one.
func (b *bench) serve(ctx context.Context) (url string, stop func(), err error) {
	free := httptest.NewServer(nil)
	free.Close()
	script := `exec "$@"`
	if *layer > 0 {
		if err := b.command(ctx, b.path("ivfx"), "vllm-module", b.folder, "--layers", fmt.Sprint(*layer)).Run(); err != nil {
			return "", nil, err
		}
		_, flags, _ := strings.Cut(b.printed.String(), " MODEL")
		script += flags
	}
	life, end := context.WithCancel(ctx)
	cmd := b.command(life, append([]string{"sh", "-c", script, "sh", *python, "-m", "vllm.entrypoints.openai.api_server",
		"--host", "127.0.0.1", "--port", strings.TrimPrefix(free.URL, "http://127.0.0.1:"), "--disable-uvicorn-access-log"}, b.flags...)...)
	var log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &log, &log
	ended := make(chan struct{})
	go func() { cmd.Run(); close(ended) }()
	stop = func() { end(); <-ended }
	for {
		select {
		case <-ended:
			stop()
			return "", nil, errors.New("vLLM did not start:\n" + log.String())
		case <-time.After(time.Second):
		}
		if response, err := http.Get(free.URL + "/health"); err == nil {
			return free.URL, stop, response.Body.Close()
		}
	}
}

// A request is the body of a completion.
type request map[string]any

// record returns the requests of a run, each for its whole completion: ivfx asks for a long one in parts.
func record(url string, run func(proxy string) (timing, error)) (requests []request, err error) {
	var mu sync.Mutex
	var prompts []string
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(passing *httputil.ProxyRequest) {
		r := passing.Out
		r.URL.Scheme, r.URL.Host, _ = strings.Cut(url, "://")
		if r.Method != http.MethodPost {
			return
		}
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		var sent request
		decoder := json.NewDecoder(bytes.NewReader(body))
		decoder.UseNumber() // a seed has 63 bits
		decoder.Decode(&sent)
		prompt := strings.TrimSuffix(fmt.Sprint(sent["prompt"]), "]")
		mu.Lock()
		defer mu.Unlock()
		if !slices.ContainsFunc(prompts, func(first string) bool { return strings.HasPrefix(prompt, first+" ") }) {
			sent["max_tokens"] = *maxTokens
			prompts, requests = append(prompts, prompt), append(requests, sent)
		}
	}})
	_, err = run(proxy.URL)
	proxy.Close()
	return requests, err
}
