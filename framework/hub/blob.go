package hub

import (
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"regexp"
)

// A blob is the content of a file, as the hub names it.
type blob struct {
	id   string // the SHA-256 of a large (LFS) file, or git's SHA-1 of any other
	size int64
}

var (
	isBlobID   = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`).MatchString
	errCorrupt = errors.New("its content does not match the hub's checksum")
)

func (b blob) hasSHA256() bool { return isBlobID(b.id) && len(b.id) != 2*sha1.Size }

// verify returns the SHA-256 of the file at path, or errCorrupt if that file is not this blob.
func (b blob) verify(ctx context.Context, path string) (string, error) {
	if b.hasSHA256() {
		sum, err := hashFile(ctx, path, io.Discard)
		if err == nil && sum != b.id {
			return "", errCorrupt
		}
		return sum, err
	}
	git := sha1.New()
	fmt.Fprintf(git, "blob %d\x00", b.size)
	sum, err := hashFile(ctx, path, git)
	if err == nil && fmt.Sprintf("%x", git.Sum(nil)) != b.id {
		return "", errCorrupt
	}
	return sum, err
}
