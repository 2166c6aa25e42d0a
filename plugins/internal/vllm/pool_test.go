package vllm

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ivfx/internal/testenv"
)

const counters = `vllm:generation_tokens_total{engine="0",model_name="m"} 7.0
vllm:cache_config_info{block_size="16",cache_dtype="auto",kv_cache_size_tokens="4096",mamba_cache_dtype="fp8"} 1.0
`

func TestCallsFailOverAndAServerComesBack(t *testing.T) {
	for name, f := range map[string]fault{
		"it hangs up": hangUp, "it hangs": hang, "its engine hangs": onPosts(hang),
		"its engine fails": onPosts(status(500)), "it is overloaded": onPosts(status(429)),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a, b, o := &mock{label: "a", metrics: counters}, &mock{label: "b"}, quick(t)
			o.pace.answer, o.pace.stall = 500*time.Millisecond, 100*time.Millisecond
			p, key := connect(t, o, serve(t, a), serve(t, b)), uint64(0)
			reaches := func(want string) bool {
				label, err := post(t.Context(), p, key)
				testenv.Check(t, err)
				return label == want
			}
			eventually(t, "both servers take calls", func() bool { key++; return reaches("b") })
			eventually(t, "a key belongs to a", func() bool { key++; return reaches("a") })
			if a.set(f); !reaches("b") {
				t.Error("the call did not move")
			}
			a.set(nil)
			eventually(t, "the key returns", func() bool { return reaches("a") })
		})
	}
}

func TestOnlyOutagesAreTriedAgain(t *testing.T) {
	for _, c := range []struct {
		status, failures, tries int
		want                    string
	}{
		{503, 3, 4, ""}, {500, 100, maxTries, "failed 12 times"}, {400, 1, 1, "no luck"}, {401, 1, 1, "set VLLM_API_KEY"},
		{404, 1, 2, ""}, {404, 100, 3, "answered 404"},
	} {
		var tries atomic.Int32
		m := &mock{}
		m.set(onPosts(func(w http.ResponseWriter, r *http.Request) bool {
			return int(tries.Add(1)) <= c.failures && status(c.status)(w, r)
		}))
		_, err := post(t.Context(), connect(t, quick(t), serve(t, m)), 0)
		if wantError(t, err, c.want); int(tries.Load()) != c.tries {
			t.Errorf("status %d was tried %d times, want %d", c.status, tries.Load(), c.tries)
		}
	}
}

func TestWaitingEnds(t *testing.T) {
	m, o := &mock{}, quick(t)
	m.set(hangUp)
	url := serve(t, m)
	p := connect(t, o, url)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := post(ctx, p, 0); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	if p.Close(); len(p.queue) != 0 {
		t.Error("a cancelled call stays in the queue")
	}
	o.Wait = 20 * time.Millisecond
	_, err := post(t.Context(), connect(t, o, url), 0)
	wantError(t, err, "no vLLM server has answered for 20ms")
}

func TestSecretsGoOnlyToTheServer(t *testing.T) {
	t.Setenv(keyVariable, "the-key\n")
	elsewhere := &mock{}
	elsewhere.set(func(http.ResponseWriter, *http.Request) bool { t.Error("a redirect was followed"); return true })
	target := serve(t, elsewhere)
	redirect := func(w http.ResponseWriter, r *http.Request) bool {
		http.Redirect(w, r, target, http.StatusTemporaryRedirect)
		return true
	}
	for user, header := range map[string]string{"": "Bearer the-key", "me:the-password@": "Basic bWU6dGhlLXBhc3N3b3Jk"} {
		for want, f := range map[string]fault{"[key]": status(400), "final URL": redirect, "failed 12 times": hangUp} {
			m := &mock{}
			m.set(func(w http.ResponseWriter, r *http.Request) bool {
				if got := r.Header.Get("Authorization"); got != header {
					t.Errorf("%s has the header %q", r.URL, got)
				}
				return onPosts(f)(w, r)
			})
			_, err := post(t.Context(), connect(t, quick(t), strings.Replace(serve(t, m), "//", "//"+user, 1)+"/v1/"), 0)
			if wantError(t, err, want); strings.Contains(err.Error(), "the-") || strings.Contains(err.Error(), "bWU6") {
				t.Errorf("a secret is in %q", err)
			}
		}
	}
}

func TestOnlyTheBlocksModelIsAccepted(t *testing.T) {
	const fp8 = `{"width": 8, "dtype": "float16", "quantization": "fp8", "kv_cache_dtype": "fp8"}`
	other, smallCache := strings.Repeat("b", 40), strings.Replace(counters, "auto", "fp8", 1)
	for _, c := range []struct {
		root, report, metrics, name, precision string
		want                                   string
	}{
		{root: "/models/tiny/", metrics: counters},
		{root: "/elsewhere/models--org--Tiny/snapshots/" + commit},
		{root: "org/Large", want: `serves org/Large as "m", not org/Tiny`},
		{root: "stranger/Tiny", want: "not org/Tiny"},
		{root: "/model", want: `served_name = "m"`},
		{root: "/model", name: "m"},
		{name: "n", want: "not n"},
		{root: "/elsewhere/models--org--Tiny/snapshots/" + other, want: "--revision " + commit},
		{report: `{"width": 8, "revision": "` + other + `"}`, want: "--revision " + commit},
		{report: `{"width": 9}`, name: "m", want: "9 values, not 8"},
		{report: `{"width": 8, "dtype": "bfloat16", "revision": null, "quantization": null, "kv_cache_dtype": "auto"}`},
		{report: fp8, want: `precision = "float16+fp8+kv_fp8"`},
		{report: fp8, precision: "float16+fp8+kv_fp8"},
		{report: `{"width": 8}`, precision: "fp8", want: "as published"},
		{metrics: smallCache, want: `precision = "kv_fp8"`},
		{metrics: smallCache, precision: "fp8+kv_fp8"},
	} {
		o := quick(t)
		o.Name, o.Precision = c.name, c.precision
		_, err := post(t.Context(), connect(t, o, serve(t, &mock{root: c.root, report: c.report, metrics: c.metrics})), 0)
		wantError(t, err, c.want)
	}
	ours, theirs := filepath.Join(t.TempDir(), "final"), filepath.Join(t.TempDir(), "final")
	testenv.Check(t, errors.Join(os.Mkdir(ours, 0o755), os.Mkdir(theirs, 0o755)))
	if !sameModel(ours, ours) || !sameModel("/on/another/machine/final", ours) || sameModel(theirs, ours) {
		t.Error("local folders are misjudged")
	}
}

func TestMetricsSizeTheCacheAndShowProgress(t *testing.T) {
	p := connect(t, quick(t), serve(t, &mock{metrics: counters}))
	_, err := post(t.Context(), p, 0)
	testenv.Check(t, err)
	p.update(func() {
		if size := p.servers[0].link.cacheTokens; size != 4096 || p.Progress() != 1 {
			t.Errorf("the cache holds %d tokens, and progress is %d", size, p.Progress())
		}
	})
}
