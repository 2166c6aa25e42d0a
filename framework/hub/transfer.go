package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
)

// place makes sure that a snapshot's file has the blob's content, and returns its SHA-256.
func (c *Client) place(ctx context.Context, r remote, commit, name string, b blob) (string, error) {
	if !isBlobID(b.id) {
		return "", errors.New("the hub gives no checksum for it; " + c.api.accessAdvice())
	}
	cache := c.cache(r)
	if sum, err := b.verify(ctx, cache.path(commit, name)); err == nil {
		return sum, nil
	}
	lock, err := cache.lock(ctx, b)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	sum, err := b.verify(ctx, cache.blobPath(b))
	if err != nil {
		t := transfer{api: c.api, url: c.api.fileURL(r, commit, name), blob: b, path: cache.blobPath(b)}
		t.progress = func(done int64) { c.progress(r.repo+"/"+name, done, b.size) }
		// The damage may lie in what an earlier run left, so one fresh start is worth its cost.
		if sum, err = t.run(ctx); errors.Is(err, errCorrupt) {
			sum, err = t.run(ctx)
		}
	}
	if err != nil {
		return "", err
	}
	return sum, cache.link(commit, name, b)
}

// A transfer downloads one blob, going on from whatever an earlier one left.
type transfer struct {
	api      *api
	url      string
	blob     blob
	path     string
	progress func(done int64)

	partial *os.File
	done    int64
}

// run returns the blob's SHA-256. The blob appears at path only once it is verified.
func (t *transfer) run(ctx context.Context) (sum string, err error) {
	if t.partial, err = os.OpenFile(t.path+".incomplete", os.O_WRONLY|os.O_CREATE, 0o666); err != nil {
		return "", err
	}
	defer t.partial.Close()
	if t.done, err = t.partial.Seek(0, io.SeekEnd); err != nil {
		return "", err
	}
	for t.done < t.blob.size {
		if err := t.api.retry(ctx, maxTries, func() error { return t.advance(ctx) }); err != nil {
			return "", err
		}
	}
	if sum, err = t.blob.verify(ctx, t.partial.Name()); errors.Is(err, errCorrupt) {
		return "", errors.Join(fmt.Errorf("%w; a proxy or mirror may be altering it", err), os.Remove(t.partial.Name()))
	}
	if err := errors.Join(err, t.partial.Sync()); err != nil {
		return "", err
	}
	return sum, os.Rename(t.partial.Name(), t.path)
}

// advance appends what one connection yields. A cut connection that yielded anything is a success,
// so that a long download on a poor line never runs out of tries.
func (t *transfer) advance(ctx context.Context) error {
	start := t.done
	err := t.api.get(ctx, t.url, start, func(response *http.Response) error {
		if response.StatusCode != http.StatusPartialContent { // the server starts from the beginning
			if _, err := io.CopyN(io.Discard, response.Body, start); err != nil {
				return endedEarly(err)
			}
		}
		_, err := io.CopyN(t, response.Body, t.blob.size-start)
		return endedEarly(err)
	})
	if t.done > start && errors.As(err, new(*outage)) {
		return nil
	}
	return err
}

func (t *transfer) Write(p []byte) (int, error) {
	n, err := t.partial.Write(p)
	t.done += int64(n)
	t.progress(t.done)
	return n, err
}

func endedEarly(err error) error {
	if err == io.EOF {
		return &outage{cause: errors.New("the file ended early")}
	}
	return err
}
