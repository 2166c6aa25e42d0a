package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ivfx/framework/hub"
)

// locate makes a path absolute, from the folder dir. It leaves hf:// as it is.
func locate(dir, path string) (string, error) {
	switch {
	case strings.TrimSpace(path) == "":
		return "", errEmpty
	case hub.IsRemote(path):
		return path, nil
	case strings.Contains(path, "://"):
		return "", errors.New("must be a local path or start with hf://; download other URLs first")
	case strings.HasPrefix(path, "~/"):
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("starts with ~, but %w", err)
		}
		return filepath.Join(home, path[2:]), nil
	case filepath.IsAbs(path):
		return path, nil
	}
	return filepath.Join(dir, path), nil
}
