package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// A movingHub serves the folder hub/N as commit NNN…N of every repository.
type movingHub struct {
	*httptest.Server
	dir  string
	head atomic.Int32
}

func startHub(dir string) *movingHub {
	h, routes := &movingHub{dir: dir}, http.NewServeMux()
	h.head.Store(1)
	routes.HandleFunc("/api/{kind}/org/{repo}/revision/main", func(w http.ResponseWriter, _ *http.Request) {
		json.NewEncoder(w).Encode(map[string]string{"sha": strings.Repeat(fmt.Sprint(h.head.Load()), 40)})
	})
	routes.HandleFunc("/api/{kind}/org/{repo}/tree/{commit}", h.serveTree)
	for _, prefix := range []string{"", "/datasets"} {
		routes.HandleFunc(prefix+"/org/{repo}/resolve/{commit}/{name}", func(w http.ResponseWriter, r *http.Request) {
			http.ServeFile(w, r, filepath.Join(h.folder(r), r.PathValue("name")))
		})
	}
	h.Server = httptest.NewServer(routes)
	return h
}

func (h *movingHub) folder(r *http.Request) string {
	return filepath.Join(h.dir, r.PathValue("commit")[:1])
}

func (h *movingHub) serveTree(w http.ResponseWriter, r *http.Request) {
	var entries []map[string]any
	files, _ := os.ReadDir(h.folder(r))
	for _, file := range files {
		content, _ := os.ReadFile(filepath.Join(h.folder(r), file.Name()))
		lfs := map[string]string{"oid": fmt.Sprintf("%x", sha256.Sum256(content))}
		entries = append(entries, map[string]any{"type": "file", "path": file.Name(), "size": len(content), "lfs": lfs})
	}
	json.NewEncoder(w).Encode(entries)
}

// TestFetch gives its scripts a hub and a cache of their own, and the commands `hub move` and `hub stop`.
func TestFetch(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/fetch", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			h := startHub(filepath.Join(env.WorkDir, "hub"))
			env.Defer(h.Close)
			env.Values["hub"] = h
			env.Setenv("HF_ENDPOINT", h.URL)
			env.Setenv("HF_HOME", filepath.Join(env.WorkDir, "cache"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"hub": func(ts *testscript.TestScript, _ bool, args []string) {
				if h := ts.Value("hub").(*movingHub); args[0] == "move" {
					h.head.Add(1)
				} else {
					h.Close()
				}
			},
		},
	})
}
