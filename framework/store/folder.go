package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Exists reports whether dir is the folder of a store.
func Exists(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, fileName))
	if err != nil {
		return !absent(err) // opening it will report any other fault
	}
	return info.Size() > 0
}

// absent reports whether an error says that nothing is at a path.
func absent(err error) bool { return errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// hasLog reports whether some commits are still in the write-ahead log, as after a crash.
func hasLog(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, fileName+"-wal"))
	return err == nil && info.Size() > 0
}

// Size returns the bytes that the store in dir takes on disk, with its shards.
func Size(dir string) (bytes int64) {
	filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}
