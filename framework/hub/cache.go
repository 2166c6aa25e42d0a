package hub

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// A repoCache is one repository's part of the cache, laid out as huggingface_hub does it:
//
//	models--ORG--REPO/blobs/ID               content
//	models--ORG--REPO/snapshots/COMMIT/NAME  a link to a blob
//	models--ORG--REPO/refs/REVISION          the commit that it last stood for
//	models--ORG--REPO/.no_exist/COMMIT/NAME  a file that the commit is known to lack
//	.locks/models--ORG--REPO/ID.lock         held while a blob is written
type repoCache struct{ dir, locks string }

func (c *Client) cache(r remote) repoCache {
	name := r.kind + "--" + strings.ReplaceAll(r.repo, "/", "--")
	return repoCache{filepath.Join(c.cacheDir, name), filepath.Join(c.cacheDir, ".locks", name)}
}

func (c repoCache) path(commit, name string) string {
	return filepath.Join(c.dir, "snapshots", commit, name)
}

func (c repoCache) blobPath(b blob) string { return filepath.Join(c.dir, "blobs", b.id) }

func (c repoCache) revisionPath(revision string) string {
	return filepath.Join(c.dir, "refs", revision)
}

func (c repoCache) absentPath(commit, name string) string {
	return filepath.Join(c.dir, ".no_exist", commit, name)
}

// lock waits for the sole right to write a blob.
func (c repoCache) lock(ctx context.Context, b blob) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(c.locks, b.id+".lock"), flock.SetPermissions(0o666))
	for _, path := range []string{lock.Path(), c.blobPath(b)} {
		if err := makeParent(path); err != nil {
			return nil, err
		}
	}
	_, err := lock.TryLockContext(ctx, 50*time.Millisecond)
	return lock, err
}

// link makes a blob appear in a snapshot.
func (c repoCache) link(commit, name string, b blob) error {
	path := c.path(commit, name)
	target, err := filepath.Rel(filepath.Dir(path), c.blobPath(b))
	if err != nil {
		return err
	}
	if err := makeParent(path); err != nil {
		return err
	}
	return renameio.Symlink(target, path)
}

// commit returns the commit that a revision last stood for, or "".
func (c repoCache) commit(revision string) string {
	if isCommit(revision) {
		return revision
	}
	text, _ := os.ReadFile(c.revisionPath(revision))
	if commit := strings.TrimSpace(string(text)); isCommit(commit) {
		return commit
	}
	return ""
}

func (c repoCache) setRevision(revision, commit string) error {
	if c.commit(revision) == commit {
		return nil
	}
	path := c.revisionPath(revision)
	if err := makeParent(path); err != nil {
		return err
	}
	return renameio.WriteFile(path, []byte(commit), 0o666)
}

// noteAbsent marks the descriptions that a model lacks, so that offline they do not look lost.
// It ignores failures, since a full cache may be read-only.
func (c repoCache) noteAbsent(commit string, present []string) {
	for _, name := range descriptions {
		if path := c.absentPath(commit, name); !slices.Contains(present, name) && makeParent(path) == nil {
			os.WriteFile(path, nil, 0o666)
		}
	}
}

func makeParent(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("%w; set HF_HUB_CACHE to a folder that can be written", err)
	}
	return nil
}
