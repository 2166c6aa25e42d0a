package llamalib

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// CacheDir returns the folder for what can be downloaded or converted again: $IVFX_CACHE, or else
// ivfx in the user's cache folder. It may not exist yet.
func CacheDir() (string, error) {
	if dir := os.Getenv("IVFX_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder: %w; set IVFX_CACHE to one", err)
	}
	return filepath.Join(dir, "ivfx"), nil
}

func (s source) dir(cache string) string {
	return filepath.Join(cache, "llama.cpp", "v"+llamaVersion+"-"+s.folder)
}

func (s source) installed(cache string) bool {
	_, err := os.Stat(s.dir(cache))
	return err == nil
}

// install puts the source's libraries in the cache, unless they are there. Its folder appears
// whole or not at all, and of concurrent processes one downloads while the others wait.
func (s source) install(ctx context.Context, cache string) error {
	if s.installed(cache) {
		return nil
	}
	dir := s.dir(cache)
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return fmt.Errorf("%w; set IVFX_CACHE to a folder that can be written", err)
	}
	lock := flock.New(dir+".lock", flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if s.installed(cache) {
		return nil
	}

	staging := dir + ".partial"
	if err := os.RemoveAll(staging); err != nil { // a killed process may have left it
		return err
	}
	defer os.RemoveAll(staging)
	archive, err := s.download(ctx)
	if err != nil {
		return err
	}
	if err := unpack(archive, staging); err != nil {
		return err
	}
	return os.Rename(staging, dir)
}
