// Package hub turns references to files and models into local paths with digests of their content.
//
// A reference is a local path, or one of
//
//	hf://ORG/REPO[@REV]                     a model folder
//	hf://ORG/REPO[@REV]/path/file           a file of a model repository
//	hf://datasets/ORG/REPO[@REV]/path/file  a file of a dataset repository
//
// REV is a branch, tag or commit, or refs/pr/N or refs/convert/NAME; any other slash in it is
// written %2F. Downloads go to the cache that Python's huggingface_hub uses.
package hub

import (
	"context"
	"fmt"
	"slices"
)

// An Asset is a file or a model, pinned to its content.
type Asset struct {
	Ref    string // as it was given
	Path   string // where it belongs on this machine; it is sure to be there only after Fetch
	Digest string // in hexadecimal: a file's SHA-256, or one over a folder's Files
	Commit string // of its repository; empty if it is local
	Files  []File // the one file, or those of a folder that count
	Scope  Scope  // empty if it is remote

	Weightless bool // Fetch leaves its weights on the hub
}

// Size returns the bytes in its files.
func (a Asset) Size() (size int64) {
	for _, f := range a.Files {
		size += f.Size
	}
	return size
}

// Fetched returns the asset with only the files that Fetch brings to this machine.
func (a Asset) Fetched() Asset {
	if a.Weightless {
		a.Files = slices.DeleteFunc(slices.Clone(a.Files), func(f File) bool { return isWeights(f.Name) })
	}
	return a
}

// A Client resolves references. It is safe for concurrent use if its memo and progress function are.
type Client struct {
	memo     Memo
	progress func(name string, done, total int64)
	api      *api
	cacheDir string
	offline  bool
	invalid  error // why the environment allows no use of the hub, if so
}

// New returns a client set up by the HF_ variables of the environment. Progress is told of each
// download's bytes as they arrive. Either argument may be nil.
func New(memo Memo, progress func(name string, done, total int64)) *Client {
	if progress == nil {
		progress = func(string, int64, int64) {}
	}
	c := &Client{memo: memo, progress: progress}
	c.invalid = c.readEnvironment()
	return c
}

// StayOffline has the client use only its memo and the cache, and otherwise fail with [ErrOffline].
func (c *Client) StayOffline() { c.offline = true }

// File resolves a reference to one file. The first time, it downloads and hashes. From then on the
// memo answers, with no network, even if the file is not on this machine: a remote reference stays
// at its commit, and a local file is hashed again only if its size or time has changed.
func (c *Client) File(ctx context.Context, ref string) (Asset, error) {
	return c.resolve(ctx, ref, false)
}

// Model is like File, for a GGUF file or a model folder. A folder's digest depends only on the
// names and content of the files that conversion reads, and only those are downloaded.
func (c *Client) Model(ctx context.Context, ref string) (Asset, error) {
	return c.resolve(ctx, ref, true)
}

// ModelWithoutWeights is like Model, with the same digest, for a model that runs on another machine.
// The weights of a folder on the hub are not downloaded, by it or by Fetch: the hub lists their SHA-256s.
func (c *Client) ModelWithoutWeights(ctx context.Context, ref string) (Asset, error) {
	if !IsRemote(ref) {
		return c.Model(ctx, ref)
	}
	asset, err := c.resolveRemote(ctx, ref, true, true)
	return asset, about(ref, err)
}

func (c *Client) resolve(ctx context.Context, ref string, model bool) (asset Asset, err error) {
	if IsRemote(ref) {
		asset, err = c.resolveRemote(ctx, ref, model, false)
	} else {
		asset, err = c.resolveLocal(ctx, ref, scopeOf(model))
	}
	return asset, about(ref, err)
}

// Fetch makes sure that an asset's files are at its Path. It is cheap if they are.
func (c *Client) Fetch(ctx context.Context, asset Asset) error {
	if IsRemote(asset.Ref) {
		return about(asset.Ref, c.fetchRemote(ctx, asset))
	}
	return about(asset.Ref, confirmLocal(ctx, asset))
}

// Check reports what is wrong with a reference to a file or a model, as far as shows without the
// network and without reading any file.
func Check(ref string, model bool) (err error) {
	if IsRemote(ref) {
		_, err = parseRemoteAs(ref, model)
	} else {
		_, _, err = listLocal(ref, scopeOf(model))
	}
	return about(ref, err)
}

func about(ref string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", ref, err)
}
