package vllm

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ivfx/internal/testenv"
)

// A mock is a server that answers a POST with its label, unless a fault takes the request first.
type mock struct {
	label                       string
	name, root, report, metrics string
	fault                       atomic.Pointer[fault]
}

type fault func(http.ResponseWriter, *http.Request) (answered bool)

func (m *mock) set(f fault) { m.fault.Store(&f) }

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	io.Copy(io.Discard, r.Body)
	if f := m.fault.Load(); f != nil && *f != nil && (*f)(w, r) {
		return
	}
	reply := map[string]string{
		"/v1/models": fmt.Sprintf(`{"data": [{"id": %q, "root": %q, "max_model_len": 100, "parent": null}]}`, cmp.Or(m.name, "m"), cmp.Or(m.root, "org/Tiny")),
		"/v1/ivfx":   m.report,
		"/metrics":   m.metrics,
		"/v1/work":   fmt.Sprintf("%q", m.label),
	}[r.URL.Path]
	if reply == "" {
		w.WriteHeader(http.StatusNotFound)
	}
	io.WriteString(w, reply)
}

func serve(t *testing.T, m *mock) string {
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	return server.URL
}

func hangUp(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) }

func hang(_ http.ResponseWriter, r *http.Request) bool {
	<-r.Context().Done()
	return true
}

func status(code int) fault {
	return func(w http.ResponseWriter, r *http.Request) bool {
		http.Error(w, fmt.Sprintf(`{"error": {"message": "no luck for %s"}}`, r.Header.Get("Authorization")), code)
		return true
	}
}

func onPosts(f fault) fault {
	return func(w http.ResponseWriter, r *http.Request) bool { return r.Method == http.MethodPost && f(w, r) }
}

var commit = strings.Repeat("a", 40)

// quick returns options for org/Tiny, as it lies in the Hugging Face cache.
func quick(t *testing.T) Options {
	folder := filepath.Join(t.TempDir(), "models--org--Tiny", "snapshots", commit)
	testenv.Check(t, os.MkdirAll(folder, 0o755))
	testenv.Check(t, os.WriteFile(filepath.Join(folder, "config.json"), []byte(`{"torch_dtype": "bfloat16", "hidden_size": 8}`), 0o644))
	return Options{Model: folder, pace: pace{retry: time.Millisecond, check: 10 * time.Millisecond, answer: time.Minute, stall: time.Minute}}
}

func connect(t *testing.T, o Options, urls ...string) *Pool {
	p, err := Connect(urls, o)
	testenv.Check(t, err)
	t.Cleanup(p.Close)
	return p
}

func post(ctx context.Context, p *Pool, key uint64) (label string, err error) {
	err = p.Post(ctx, Call{Path: "/v1/work", Key: key, Body: func(Served) (any, error) { return 1, nil }}, &label)
	return label, err
}

// wantError wants none for an empty phrase.
func wantError(t *testing.T, err error, phrase string) {
	t.Helper()
	if (err == nil) != (phrase == "") || err != nil && !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %v, want %q", err, phrase)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never true: " + what)
		}
	}
}
