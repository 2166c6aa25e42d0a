package hub

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// modelDigest is that of modelFiles, and stores depend on its never changing. It comes from
//
//	sha256sum config.json model.safetensors tokenizer.json | sha256sum
const modelDigest = "18150642e80379110a9dd6856abc7041a58eb646a1e2afc55daf39102c63e49e"

func TestModelDigestCoversTheNamesAndContentThatCount(t *testing.T) {
	digest := func(changes map[string]string) string {
		return mustModel(t, nil, writeFiles(t, writeFiles(t, t.TempDir(), modelFiles()), changes)).Digest
	}
	if got := digest(map[string]string{"README.md": "edited", "notes.txt": "new"}); got != modelDigest {
		t.Errorf("got digest %s, want %s", got, modelDigest)
	}
	seen := map[string]bool{modelDigest: true}
	for _, name := range append([]string{"model.safetensors", "model-2.safetensors"}, descriptions...) {
		got := digest(map[string]string{name: "changed"})
		if seen[got] {
			t.Errorf("%s does not count", name)
		}
		seen[got] = true
	}
}

func TestLocalFileIsHashedOnlyWhenItLooksChanged(t *testing.T) {
	c, path := New(mapMemo{}, nil), filepath.Join(t.TempDir(), "scorer.py")
	save := func(content string, modified time.Time) Asset {
		writeFiles(t, filepath.Dir(path), map[string]string{"scorer.py": content})
		must(t, os.Chtimes(path, modified, modified))
		asset, err := c.File(t.Context(), path)
		must(t, err)
		return asset
	}
	old := time.Unix(1e9, 0)
	for _, step := range []struct {
		content  string
		modified time.Time
		want     string
	}{
		{"a", old, "a"},
		{"b", old, "a"},
		{"cc", old, "cc"},
		{"dd", old.Add(time.Second), "dd"},
	} {
		if got := save(step.content, step.modified); got.Digest != sha(step.want) {
			t.Errorf("after saving %q the digest is not that of %q", step.content, step.want)
		}
	}

	now := time.Now().Add(clockGrain)
	if before, after := save("e", now), save("f", now); before.Digest == after.Digest {
		t.Error("missed an edit within one tick of the clock")
	}
}

func TestFetchNoticesWhatBecameOfLocalFiles(t *testing.T) {
	memo, dir := mapMemo{}, writeFiles(t, t.TempDir(), modelFiles())
	asset := mustModel(t, memo, dir)
	must(t, New(memo, nil).Fetch(t.Context(), asset))

	writeFiles(t, dir, map[string]string{"chat_template.jinja": "new"})
	wantError(t, New(memo, nil).Fetch(t.Context(), asset), dir, "has changed")

	must(t, os.RemoveAll(dir))
	if gone := mustModel(t, memo, dir); gone.Digest != modelDigest || gone.Path != dir {
		t.Errorf("the memo gave %+v", gone)
	}
	wantError(t, New(memo, nil).Fetch(t.Context(), asset), dir, "no such file")
	_, err := New(mapMemo{}, nil).Model(t.Context(), dir)
	wantError(t, err, dir, "no such file")
}
