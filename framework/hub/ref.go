package hub

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
)

const scheme = "hf://"

// IsRemote reports whether ref names something on the hub, rather than a local path.
func IsRemote(ref string) bool { return strings.HasPrefix(ref, scheme) }

// A remote is a parsed hf:// reference. Its parts are safe to use in local paths.
type remote struct {
	kind     string // "models" or "datasets"
	repo     string // ORG/REPO
	revision string
	file     string // empty for a model folder

	weightless bool // a folder's weights are not to be downloaded
}

var (
	remoteSyntax = regexp.MustCompile(`^(\w[\w.-]*/\w[\w.-]*)(?:@(refs/pr/\d+|refs/convert/[\w.-]+|[^/]+))?(?:/(.*))?$`)
	isCommit     = regexp.MustCompile(`^[0-9a-f]{40}$`).MatchString
)

func parseRemote(ref string) (remote, error) {
	r := remote{kind: "models", revision: "main"}
	rest, dataset := strings.CutPrefix(strings.TrimPrefix(ref, scheme), "datasets/")
	if dataset {
		r.kind = "datasets"
	}
	parts := remoteSyntax.FindStringSubmatch(rest)
	if parts == nil || strings.Contains(parts[1], "--") { // the cache's folder names use -- for /
		return remote{}, errors.New("expected hf://ORG/REPO[@REVISION][/FILE] or hf://datasets/ORG/REPO[@REVISION]/FILE")
	}
	r.repo, r.file = parts[1], parts[3]
	if parts[2] != "" {
		var err error
		if r.revision, err = url.PathUnescape(parts[2]); err != nil || !staysInside(r.revision) {
			return remote{}, fmt.Errorf("%q is not a branch, tag or commit", parts[2])
		}
	}
	if r.file != "" && !staysInside(r.file) {
		return remote{}, fmt.Errorf("%q is not the path of a file: it has an empty, . or .. part", r.file)
	}
	return r, nil
}

// parseRemoteAs also checks that ref can stand for a model, or else for a file.
func parseRemoteAs(ref string, model bool) (remote, error) {
	r, err := parseRemote(ref)
	switch {
	case err != nil:
		return remote{}, err
	case r.file == "" && (r.kind == "datasets" || !model):
		return remote{}, fmt.Errorf("this is a whole repository; name one file, as in %s/FILE", strings.TrimSuffix(ref, "/"))
	case r.file != "" && model:
		return r, checkModelFile(r.file)
	}
	return r, nil
}

func staysInside(path string) bool { return fs.ValidPath(path) && path != "." }

// key is the same for every spelling of a reference.
func (r remote) key() string {
	return fmt.Sprintf("%s/%s@%s/%s", r.kind, r.repo, url.PathEscape(r.revision), r.file)
}

// ModelName returns an hf:// reference as it is, and of a local model its file's or its folder's name.
// A folder in the hub's cache is named as its repository, ORG/NAME, and a trainer's checkpoint with its run.
func ModelName(ref string) string {
	if IsRemote(ref) {
		return ref
	}
	if parent := filepath.Dir(ref); filepath.Base(parent) == "snapshots" {
		if repository, cached := strings.CutPrefix(filepath.Base(filepath.Dir(parent)), "models--"); cached {
			return strings.Replace(repository, "--", "/", 1)
		}
	}
	if strings.HasPrefix(filepath.Base(ref), "checkpoint-") {
		return filepath.Base(filepath.Dir(ref)) + "/" + filepath.Base(ref)
	}
	return filepath.Base(ref)
}
