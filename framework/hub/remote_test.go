package hub

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestModelLandsInTheStandardLayout(t *testing.T) {
	h := newHub(t, modelFiles())
	asset := mustModel(t, nil, repo)
	if asset.Path != h.path("snapshots/"+first) || asset.Commit != first || asset.Digest != modelDigest {
		t.Errorf("got %+v", asset)
	}
	links := map[string]string{}
	entries, _ := os.ReadDir(asset.Path)
	for _, entry := range entries {
		links[entry.Name()], _ = os.Readlink(filepath.Join(asset.Path, entry.Name()))
	}
	if diff := cmp.Diff(map[string]string{
		"config.json":       "../../blobs/" + gitID("{}"),
		"tokenizer.json":    "../../blobs/" + gitID("tokens"),
		"model.safetensors": "../../blobs/" + sha(weights),
	}, links); diff != "" {
		t.Error(diff)
	}
	wantContent(t, filepath.Join(asset.Path, "model.safetensors"), weights)
	wantContent(t, h.path("refs/main"), first)
}

func TestOneFile(t *testing.T) {
	h := newHub(t, map[string]string{"q8.gguf": weights})
	h.revisions["refs/pr/5"], h.commits[second] = second, map[string]string{"data/a #1?.jsonl": "rows"}

	asset, err := hasty(nil).File(t.Context(), "hf://datasets/org/repo@refs/pr/5/data/a #1?.jsonl")
	must(t, err)
	wantContent(t, asset.Path, "rows")
	wantContent(t, filepath.Join(h.cache, "datasets--org--repo/refs/refs/pr/5"), second)
	if len(h.seen("/datasets/org/repo/resolve/")) != 1 || asset.Digest != sha("rows") {
		t.Errorf("got %+v", asset)
	}
	if asset := mustModel(t, nil, repo+"/q8.gguf"); asset.Digest != sha(weights) {
		t.Errorf("got %+v", asset)
	}

	_, err = hasty(nil).Model(t.Context(), repo)
	wantError(t, err, repo, "no model*.safetensors", "q8.gguf")
	_, err = hasty(nil).Model(t.Context(), repo+"/q4.gguf")
	wantError(t, err, "no such file", "q8.gguf")
}

func TestMemoPinsTheCommit(t *testing.T) {
	h, memo := newHub(t, modelFiles()), mapMemo{}
	mustModel(t, memo, repo)
	h.revisions["main"], h.commits[second] = second, map[string]string{"model.safetensors": "newer"}
	h.emptyCache(t)
	h.seen("")

	asset := mustModel(t, memo, repo+"@main")
	if len(h.seen("")) > 0 || asset.Digest != modelDigest || asset.Path != h.path("snapshots/"+first) {
		t.Errorf("got %+v, or used the network", asset)
	}
	must(t, hasty(memo).Fetch(t.Context(), asset))
	wantContent(t, filepath.Join(asset.Path, "model.safetensors"), weights)
	h.seen("")
	must(t, hasty(memo).Fetch(t.Context(), asset))
	if len(h.seen("")) > 0 {
		t.Error("Fetch used the network for files that are there")
	}
	if fresh := mustModel(t, mapMemo{}, repo); fresh.Commit != second {
		t.Errorf("a new memo got commit %s", fresh.Commit)
	}

	h.emptyCache(t)
	h.commits[first]["config.json"] = "[]"
	wantError(t, hasty(memo).Fetch(t.Context(), asset), "not those that the store was made with")
}

func TestCachedBlobsAreVerifiedAndReused(t *testing.T) {
	h := newHub(t, modelFiles())
	writeFiles(t, h.path("blobs"), map[string]string{sha(weights): weights, gitID("{}"): "[]"})
	asset := mustModel(t, nil, repo)
	if len(h.seen("/large/")) > 0 {
		t.Error("downloaded weights that were cached")
	}
	wantContent(t, filepath.Join(asset.Path, "config.json"), "{}")
}

func TestWithoutTheHub(t *testing.T) {
	for name, cutOff := range map[string]func(*testing.T, *fakeHub){
		"HF_HUB_OFFLINE": func(t *testing.T, h *fakeHub) {
			t.Setenv("HF_HUB_OFFLINE", "1")
			h.intercept = func(http.ResponseWriter, *http.Request) bool { t.Error("used the network"); return true }
		},
		"cannot download": func(_ *testing.T, h *fakeHub) { h.api.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t, map[string]string{
				"config.json": "{}", "tokenizer.json": "tokens", "model-1.safetensors": "one", "model-2.safetensors": "two",
				weightIndex: `{"weight_map": {"a": "model-1.safetensors", "b": "model-2.safetensors"}}`,
			})
			online := mustModel(t, nil, repo)
			cutOff(t, h)
			if diff := cmp.Diff(online, mustModel(t, nil, repo)); diff != "" {
				t.Error(diff)
			}
			for _, f := range online.Files {
				path := filepath.Join(online.Path, f.Name)
				must(t, os.Rename(path, path+".away"))
				_, err := hasty(nil).Model(t.Context(), repo)
				wantError(t, err, name)
				wantError(t, hasty(nil).Fetch(t.Context(), online), name)
				must(t, os.Rename(path+".away", path))
			}
			writeFiles(t, online.Path, map[string]string{"model-2.safetensors": "owt"})
			_, err := hasty(nil).Model(t.Context(), repo)
			wantError(t, err, "model-2.safetensors", "checksum")
		})
	}
}

func TestHubNamesNeverBecomeOtherPaths(t *testing.T) {
	for _, test := range []struct{ commit, name, id, want string }{
		{"../../../out", "model.safetensors", sha(weights), "no commit"},
		{first, "model/../../../../../out.safetensors", sha(weights), "no model*.safetensors"},
		{first, "model.safetensors", "../../../out", "no checksum"},
	} {
		h := newHub(t, modelFiles())
		h.revisions["main"] = test.commit
		h.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			if filepath.Base(r.URL.Path) != first {
				return false
			}
			w.Write([]byte(`[{"type": "file", "size": 1000, "path": "` + test.name + `", "oid": "` + test.id + `"}]`))
			return true
		}
		_, err := hasty(nil).Model(t.Context(), repo)
		wantError(t, err, test.want)
		if outside, _ := filepath.Glob(filepath.Join(h.cache, "../out*")); len(outside) > 0 {
			t.Errorf("wrote %v", outside)
		}
	}
}
