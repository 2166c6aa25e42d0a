package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

const (
	maxPageBytes = 64 << 20
	maxPages     = 1000 // the hub puts 1,000 files on a page
)

var nextLink = regexp.MustCompile(`<([^>]+)>\s*;\s*rel="next"`)

// commit returns the commit that r's revision stands for now.
func (a *api) commit(ctx context.Context, r remote, tries int) (string, error) {
	var info struct{ SHA string }
	_, err := a.getJSON(ctx, a.repoURL(r, "revision", r.revision), tries, &info)
	return info.SHA, err
}

// list returns the files directly in one folder of a commit, by their paths in the repository.
func (a *api) list(ctx context.Context, r remote, commit, folder string) (map[string]blob, error) {
	next := a.repoURL(r, "tree", commit)
	if folder != "." {
		next += "/" + escapePath(folder)
	}
	blobs := map[string]blob{}
	for range maxPages {
		var page []struct {
			Type, Path, OID string
			Size            int64
			LFS             struct{ OID string }
		}
		var err error
		if next, err = a.getJSON(ctx, next, maxTries, &page); err != nil {
			return nil, err
		}
		for _, entry := range page {
			if entry.Type == "file" {
				blobs[entry.Path] = blob{id: cmp.Or(entry.LFS.OID, entry.OID), size: entry.Size}
			}
		}
		if next == "" {
			return blobs, nil
		}
	}
	return nil, fmt.Errorf("the list of its files is longer than %d pages", maxPages)
}

// getJSON decodes one page of an answer, and returns the address of the next, if there is one.
func (a *api) getJSON(ctx context.Context, address string, tries int, into any) (next string, err error) {
	err = a.retry(ctx, tries, func() error {
		return a.get(ctx, address, 0, func(response *http.Response) error {
			text, err := io.ReadAll(io.LimitReader(response.Body, maxPageBytes))
			if err != nil {
				return err
			}
			if json.Unmarshal(text, into) != nil { // such as the login page of a guest network
				return &outage{cause: errors.New("the answer is not the hub's JSON")}
			}
			if link := nextLink.FindStringSubmatch(response.Header.Get("Link")); link != nil {
				target, err := response.Request.URL.Parse(link[1])
				if err != nil {
					return errors.New("the hub's link to its next page is malformed")
				}
				next = target.String()
			}
			return nil
		})
	})
	return next, err
}

func (a *api) repoURL(r remote, action, revision string) string {
	return fmt.Sprintf("%s/api/%s/%s/%s/%s", a.endpoint, r.kind, r.repo, action, url.PathEscape(revision))
}

func (a *api) fileURL(r remote, commit, name string) string {
	repo := strings.TrimPrefix(r.kind+"/"+r.repo, "models/")
	return fmt.Sprintf("%s/%s/resolve/%s/%s", a.endpoint, repo, commit, escapePath(name))
}

func escapePath(path string) string { return strings.ReplaceAll(url.PathEscape(path), "%2F", "/") }
