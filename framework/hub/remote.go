package hub

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
)

// ErrOffline means that a reference cannot be served without the network.
var ErrOffline = errors.New("it is not complete in the cache, and HF_HUB_OFFLINE is set; unset that, or download it first on a machine with a network")

func (c *Client) resolveRemote(ctx context.Context, ref string, model, weightless bool) (Asset, error) {
	r, err := parseRemoteAs(ref, model)
	if err := errors.Join(err, c.invalid); err != nil {
		return Asset{}, err
	}
	r.weightless = weightless && r.file == ""
	p, found, err := c.recall(r.key())
	if err == nil && !found {
		if p, err = c.pinRemote(ctx, r); err == nil {
			err = c.remember(r.key(), p)
		}
	}
	if err != nil {
		return Asset{}, err
	}
	asset := p.asset(ref, c.cache(r).path(p.Commit, r.file))
	asset.Weightless = r.weightless
	return asset, nil
}

// pinRemote downloads what r stands for now, or takes it from the cache if the hub cannot say.
func (c *Client) pinRemote(ctx context.Context, r remote) (pin, error) {
	cache := c.cache(r)
	cached, complete := cache.snapshot(r)
	if c.offline {
		if !complete {
			return pin{}, ErrOffline
		}
		return cached.pin(ctx)
	}
	tries := maxTries
	if complete {
		tries = 1
	}
	commit, err := c.api.commit(ctx, r, tries)
	if complete && errors.As(err, new(*outage)) {
		return cached.pin(ctx)
	}
	if err != nil {
		return pin{}, err
	}
	p, err := c.download(ctx, r, commit)
	if err != nil || r.weightless { // the revision may stand for a whole model in the cache, and should go on doing so
		return p, err
	}
	return p, cache.setRevision(r.revision, commit)
}

func (c *Client) fetchRemote(ctx context.Context, asset Asset) error {
	r, err := parseRemote(asset.Ref)
	if err := errors.Join(err, c.invalid); err != nil {
		return err
	}
	r.weightless = asset.Weightless
	missing := func(f File) bool {
		info, err := os.Stat(c.cache(r).path(asset.Commit, f.Name))
		return err != nil || info.Size() != f.Size
	}
	if !slices.ContainsFunc(asset.Fetched().Files, missing) {
		return nil
	}
	if c.offline {
		return ErrOffline
	}
	p, err := c.download(ctx, r, asset.Commit)
	if err == nil && p.Digest != asset.Digest {
		return fmt.Errorf("the hub's files at commit %s are not those that the store was made with; restore the cache that was used then, or use a new store", asset.Commit)
	}
	return err
}

// download brings r's files at a commit into the cache, and verifies those already there.
func (c *Client) download(ctx context.Context, r remote, commit string) (pin, error) {
	if !isCommit(commit) {
		return pin{}, fmt.Errorf("its revision resolved to %q, which is no commit; check HF_ENDPOINT", commit)
	}
	blobs, err := c.api.list(ctx, r, commit, path.Dir(r.file))
	if err != nil {
		return pin{}, err
	}
	names := []string{r.file}
	if r.file == "" {
		if names, err = selectModel(slices.Collect(maps.Keys(blobs))); err != nil {
			return pin{}, err
		}
		c.cache(r).noteAbsent(commit, names)
	} else if _, ok := blobs[r.file]; !ok {
		return pin{}, fmt.Errorf("revision %s has no such file; that folder has %s", r.revision, someOf(slices.Sorted(maps.Keys(blobs))))
	}
	files := make([]File, len(names))
	for i, name := range names {
		b := blobs[name]
		files[i] = File{Name: name, Size: b.size, SHA256: b.id}
		if r.weightless && isWeights(name) && b.hasSHA256() {
			continue
		}
		if files[i].SHA256, err = c.place(ctx, r, commit, name, b); err != nil {
			return pin{}, fmt.Errorf("downloading %s: %w", name, err)
		}
	}
	return pin{Commit: commit, Digest: digestOf(files, r.file == ""), Files: files}, nil
}

func someOf(names []string) string {
	const shown = 20
	if len(names) > shown {
		return fmt.Sprintf("%q and %d more", names[:shown], len(names)-shown)
	}
	return fmt.Sprintf("%q", names)
}
