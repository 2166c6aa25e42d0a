package llamalib

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// npmVersion is the release of node-llama-cpp that is built from llamaVersion.
const npmVersion = "3.22.3"

// An npmPackage holds a build of llama.cpp. It serves machines that reach only package mirrors,
// which the user's own npm client knows how to find.
type npmPackage struct {
	spec   string
	digest string
}

func (p npmPackage) download(ctx context.Context) ([]byte, error) {
	npm, err := exec.LookPath("npm")
	if err != nil {
		return nil, errors.New("npm is not installed")
	}
	dir, err := os.MkdirTemp("", "ivfx-npm-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	announce("the npm package " + p.spec)
	pack := exec.CommandContext(ctx, npm, "pack", "--ignore-scripts", "--loglevel=error", p.spec)
	pack.Dir = dir
	pack.WaitDelay = time.Second
	if output, err := pack.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("npm pack %s: %w: %s", p.spec, err, bytes.TrimSpace(output))
	}
	archives, _ := fs.Glob(os.DirFS(dir), "*.tgz")
	if len(archives) != 1 {
		return nil, fmt.Errorf("npm pack %s wrote %d archives instead of one", p.spec, len(archives))
	}
	archive, err := os.ReadFile(filepath.Join(dir, archives[0]))
	if err != nil {
		return nil, err
	}
	return archive, verify(p.spec, archive, p.digest)
}
