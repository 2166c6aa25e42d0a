package cluster

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"ivfx/framework/config"
)

// A home is the absolute path of a store, in which jobs have the folder slurm.
type home string

func homeOf(store string) (home, error) {
	path, err := filepath.Abs(store)
	return home(path), err
}

func (h home) path(names ...string) string {
	return filepath.Join(string(h), "slurm", filepath.Join(names...))
}

// jobName is the same by whichever link the store is reached, so that Slurm's queue tells whose a job is.
func (h home) jobName(stage config.Stage) string {
	resolved, _ := filepath.EvalSymlinks(string(h))
	return fmt.Sprintf("ivfx-%s-%s", stage, digest([]byte(cmp.Or(resolved, string(h)))))
}

func digest(data []byte) string { return fmt.Sprintf("%.6x", sha256.Sum256(data)) }

// load leaves the value as it is if there is no such file.
func load(path string, value any) error {
	encoded, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = json.Unmarshal(encoded, value)
	}
	if err != nil {
		return fmt.Errorf("reading %s: %w", path, err)
	}
	return nil
}

func save(path string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return replace(path, encoded, 0o666)
}

// replace writes a file whole or not at all.
func replace(path string, data []byte, mode os.FileMode) error {
	return renameio.WriteFile(path, data, mode, renameio.WithTempDir(filepath.Dir(path)))
}
