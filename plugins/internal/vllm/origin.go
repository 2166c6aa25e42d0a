package vllm

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// An origin is what a model's path tells about it. Only the name is always known.
type origin struct{ owner, name, commit string }

func isCommit(revision string) bool {
	return len(revision) == 40 && strings.Trim(revision, "0123456789abcdef") == ""
}

// originOf reads a folder in the Hugging Face cache or a name on the hub, or takes the last name of any other path.
func originOf(path string) origin {
	cached := regexp.MustCompile(`(?:^|/)models--([^/]+?)--([^/]+)/snapshots/([0-9a-f]{40})/*$`)
	if m := cached.FindStringSubmatch(path); m != nil {
		return origin{m[1], m[2], m[3]}
	}
	if owner, name, _ := strings.Cut(filepath.Clean(path), "/"); owner != "" && name != "" && !strings.Contains(name, "/") {
		return origin{owner: owner, name: name}
	}
	return origin{name: filepath.Base(path)}
}

// sameModel judges by names, unless the server's folder can be seen from here: two runs may each have a "checkpoint-500".
func sameModel(served, folder string) bool {
	a, b := originOf(served), originOf(folder)
	if theirs, err := os.Stat(served); err == nil && filepath.IsAbs(served) {
		ours, _ := os.Stat(folder)
		if same := os.SameFile(theirs, ours); same || a.commit == "" && b.commit == "" {
			return same
		}
	}
	return strings.EqualFold(a.name, b.name) && (a.owner == "" || b.owner == "" || strings.EqualFold(a.owner, b.owner))
}

func (o origin) String() string { return filepath.Join(o.owner, o.name) }

// Arguments returns what makes `vllm serve` load the model in a folder, on any machine if it came from the hub.
func Arguments(folder string) []string {
	if o := originOf(folder); o.commit != "" {
		return []string{o.String(), "--revision", o.commit}
	}
	return []string{folder}
}
