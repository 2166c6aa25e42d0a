package hub

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestParseRemote(t *testing.T) {
	for ref, want := range map[string]remote{
		"hf://o/r":                                  {"models", "o/r", "main", "", false},
		"hf://o/Qwen2.5-7B/":                        {"models", "o/Qwen2.5-7B", "main", "", false},
		"hf://o/r@refs/pr/5":                        {"models", "o/r", "refs/pr/5", "", false},
		"hf://o/r@refs/pr/5/a/b.gguf":               {"models", "o/r", "refs/pr/5", "a/b.gguf", false},
		"hf://o/r@fix%2Fone/a@b":                    {"models", "o/r", "fix/one", "a@b", false},
		"hf://datasets/o/r@refs/convert/parquet/a0": {"datasets", "o/r", "refs/convert/parquet", "a0", false},
	} {
		if got, err := parseRemote(ref); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", ref, got, err)
		}
	}
}

func TestCheck(t *testing.T) {
	dir := writeFiles(t, t.TempDir(), map[string]string{"full/model.safetensors": "", "q8.gguf": "", "old/pytorch_model.bin": ""})
	for _, test := range []struct {
		ref   string
		model bool
		want  string
	}{
		{"hf://o/r", true, ""},
		{"hf://o/r/a.GGUF", true, ""},
		{"hf://datasets/o/r/a.csv", false, ""},
		{"hf://gpt2", true, "expected hf://ORG/REPO"},
		{"hf://o/r@", true, "expected hf://ORG/REPO"},
		{"hf://o/r@..%2Fx", true, "not a branch"},
		{"hf://o/r/../x", false, "not the path of a file"},
		{"hf://o/r", false, "name one file"},
		{"hf://datasets/o/r", true, "name one file"},
		{"hf://o/r/model.safetensors", true, "whole folder"},
		{"hf://o/r/a-00001-of-00002.gguf", true, "--merge"},
		{dir + "/full", true, ""},
		{dir + "/q8.gguf", true, ""},
		{dir + "/full", false, "ordinary file"},
		{dir + "/full/model.safetensors", true, "whole folder"},
		{dir + "/old", true, "saved as safetensors"},
		{dir, true, "q8.gguf"},
		{dir + "/absent", false, "no such file"},
	} {
		if err := Check(test.ref, test.model); test.want != "" {
			wantError(t, err, test.ref, test.want)
		} else if err != nil {
			t.Error(err)
		}
	}
}

func TestAcceptedReferencesStayInTheCache(t *testing.T) {
	pieces := []string{"a", "b", "/", "/", "..", ".", "@", "%2F", "%2E", "refs/pr/5"}
	random, c := rand.New(rand.NewPCG(1, 2)), &Client{cacheDir: "/cache"}
	accepted := 0
	for range 20000 {
		ref := scheme + "o/r"
		for range random.IntN(8) {
			ref += pieces[random.IntN(len(pieces))]
		}
		r, err := parseRemote(ref)
		if err != nil {
			continue
		}
		accepted++
		cache := c.cache(r)
		if !strings.HasPrefix(cache.path(first, r.file), cache.dir+"/snapshots/"+first) ||
			!strings.HasPrefix(cache.revisionPath(r.revision), cache.dir+"/refs/") ||
			!strings.HasPrefix(cache.dir, "/cache/models--o--r") {
			t.Fatalf("%s leads elsewhere: %+v", ref, r)
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d references were accepted", accepted)
	}
}
