package hub

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	repo   = "hf://org/repo"
	secret = "hf_secret"
)

var (
	first, second = strings.Repeat("1", 40), strings.Repeat("2", 40)
	weights       = strings.Repeat("0123456789", 100)
)

func modelFiles() map[string]string {
	return map[string]string{
		"config.json": "{}", "tokenizer.json": "tokens", "model.safetensors": weights,
		"README.md": "unused", "pytorch_model.bin": "unused", "onnx/model.safetensors": "unused",
	}
}

// A fakeHub serves org/repo, as a model and as a dataset, with two files to a page. Like the real
// hub it redirects requests for large files to another server.
type fakeHub struct {
	api, storage *httptest.Server
	cache        string
	revisions    map[string]string            // to commits
	commits      map[string]map[string]string // to names, to content
	// intercept sees each request to either server first, and returns true if it has answered.
	intercept func(http.ResponseWriter, *http.Request) bool

	mu       sync.Mutex
	requests []*http.Request
}

// newHub serves files as the main branch, and points the environment at it and at an empty cache.
func newHub(t *testing.T, files map[string]string) *fakeHub {
	h := &fakeHub{revisions: map[string]string{"main": first}, commits: map[string]map[string]string{first: files}}
	api, storage := http.NewServeMux(), http.NewServeMux()
	for kind, prefix := range map[string]string{"models": "", "datasets": "/datasets"} {
		api.HandleFunc("/api/"+kind+"/org/repo/revision/{revision}", h.serveRevision)
		api.HandleFunc("/api/"+kind+"/org/repo/tree/{commit}", h.serveTree)
		api.HandleFunc("/api/"+kind+"/org/repo/tree/{commit}/{folder...}", h.serveTree)
		api.HandleFunc(prefix+"/org/repo/resolve/{commit}/{name...}", h.serveFile)
	}
	storage.HandleFunc("/large/{commit}/{name...}", h.serveFile)
	h.api, h.storage = h.start(t, api), h.start(t, storage)

	for _, name := range []string{"HF_TOKEN", "HF_TOKEN_PATH", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE", "HF_HUB_DOWNLOAD_TIMEOUT"} {
		t.Setenv(name, "")
	}
	t.Setenv("HF_ENDPOINT", h.api.URL+"/")
	h.emptyCache(t)
	return h
}

func (h *fakeHub) emptyCache(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HF_HOME", home)
	h.cache = filepath.Join(home, "hub")
}

func (h *fakeHub) start(t *testing.T, routes http.Handler) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.requests = append(h.requests, r)
		if h.intercept == nil || !h.intercept(w, r) {
			routes.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func (h *fakeHub) serveRevision(w http.ResponseWriter, r *http.Request) {
	commit, ok := h.revisions[r.PathValue("revision")]
	if !ok {
		http.NotFound(w, r)
		return
	}
	json.NewEncoder(w).Encode(map[string]string{"sha": commit})
}

func (h *fakeHub) serveTree(w http.ResponseWriter, r *http.Request) {
	files := h.commits[r.PathValue("commit")]
	entries := []map[string]any{{"type": "directory", "path": "model-old.safetensors"}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Dir(name) != path.Clean(r.PathValue("folder")) {
			continue
		}
		entry := map[string]any{"type": "file", "path": name, "size": len(files[name]), "oid": gitID(files[name])}
		if isLarge(files[name]) {
			entry["oid"], entry["lfs"] = gitID("pointer"), map[string]string{"oid": sha(files[name])}
		}
		entries = append(entries, entry)
	}
	start, _ := strconv.Atoi(r.FormValue("cursor"))
	end := min(start+2, len(entries))
	if end < len(entries) {
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?cursor=%d>; rel="next"`, h.api.URL, r.URL.EscapedPath(), end))
	}
	json.NewEncoder(w).Encode(entries[start:end])
}

func (h *fakeHub) serveFile(w http.ResponseWriter, r *http.Request) {
	commit, name := r.PathValue("commit"), r.PathValue("name")
	content := h.commits[commit][name]
	if isLarge(content) && !toStorage(r) {
		http.Redirect(w, r, h.storage.URL+"/large/"+commit+"/"+escapePath(name)+"?signature="+secret, http.StatusFound)
		return
	}
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
}

// seen returns and forgets the requests so far whose paths contain part.
func (h *fakeHub) seen(part string) []*http.Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	requests := h.requests
	h.requests = nil
	return slices.DeleteFunc(requests, func(r *http.Request) bool { return !strings.Contains(r.URL.Path, part) })
}

func (h *fakeHub) path(name string) string { return filepath.Join(h.cache, "models--org--repo", name) }

func toStorage(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/large/") }
func isLarge(content string) bool    { return len(content) >= len(weights) }
func sha(content string) string      { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func gitID(content string) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
}

type mapMemo map[string][]byte

func (m mapMemo) Recall(key string) ([]byte, bool, error) { return m[key], m[key] != nil, nil }
func (m mapMemo) Remember(key string, value []byte) error { m[key] = value; return nil }

// hasty returns a client that hardly pauses between tries.
func hasty(memo Memo) *Client {
	c := New(memo, nil)
	c.api.firstPause = time.Microsecond
	return c
}

func mustModel(t *testing.T, memo Memo, ref string) Asset {
	t.Helper()
	asset, err := hasty(memo).Model(t.Context(), ref)
	must(t, err)
	return asset
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFiles(t *testing.T, dir string, files map[string]string) string {
	t.Helper()
	for name, content := range files {
		must(t, makeParent(filepath.Join(dir, name)))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	return dir
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.40q, %v; want %.40q", path, got, err, want)
	}
}

func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), secret) {
			t.Errorf("got error %v, want one with %q and no secret", err, phrase)
		}
	}
}
