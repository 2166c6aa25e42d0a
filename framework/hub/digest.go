package hub

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// A File is one file of an asset.
type File struct {
	Name     string `json:"name"` // within its folder or repository
	Size     int64  `json:"size"`
	SHA256   string `json:"sha256"`
	Modified int64  `json:"modified,omitempty"` // of a local file, in Unix nanoseconds; 0 if it tells nothing
}

// digestOf returns a single file's SHA-256. For a folder it returns the SHA-256 of what sha256sum
// prints for its files, in the byte order of their names. Users store digests: this never changes.
func digestOf(files []File, folder bool) string {
	if !folder {
		return files[0].SHA256
	}
	sum := sha256.New()
	for _, f := range slices.SortedFunc(slices.Values(files), func(a, b File) int { return strings.Compare(a.Name, b.Name) }) {
		fmt.Fprintf(sum, "%s  %s\n", f.SHA256, f.Name)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// hashFile returns the SHA-256 of a file, whose content it also writes to other.
func hashFile(ctx context.Context, path string, other io.Writer) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	sum := sha256.New()
	if _, err := io.Copy(io.MultiWriter(sum, other), file); err != nil {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		return "", err
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}
