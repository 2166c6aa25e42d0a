package llamalib

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"
)

// manifestDigest is yzma's pin, download.DefaultVersion, of the list of a release's archives and
// their digests. That package is not imported because it links the AWS and Google Cloud SDKs.
const manifestDigest = "57fcad9c240c6a1789ef6cbd0b77961cb6131b5d7aad0c1dad99b4e871a54ebd"

const (
	manifestTimeout = 10 * time.Second // short, since it is how an unreachable GitHub shows
	archiveTimeout  = 15 * time.Minute
	maxDownload     = 2 << 30
)

// A release is a build of llama.cpp that is published on GitHub for one platform.
type release struct {
	site           string
	manifestDigest string
	platform       string // as in llama-TAG-bin-PLATFORM.tar.gz
}

func (r release) download(ctx context.Context) ([]byte, error) {
	const tag = "v" + llamaVersion
	text, err := get(ctx, r.url("hybridgroup/llama-cpp-builder", tag, tag+".json"), r.manifestDigest, manifestTimeout)
	if err != nil {
		return nil, err
	}
	var manifest struct {
		Sources map[string]struct {
			Tag    string
			Assets map[string]struct{ SHA256 string }
		}
	}
	if err := json.Unmarshal(text, &manifest); err != nil {
		return nil, fmt.Errorf("reading its manifest: %w", err)
	}
	for _, repo := range []string{"ggml-org/llama.cpp", "hybridgroup/llama-cpp-builder"} {
		published := manifest.Sources[repo]
		name := fmt.Sprintf("llama-%s-bin-%s.tar.gz", published.Tag, r.platform)
		if asset, ok := published.Assets[name]; ok {
			announce("GitHub, as " + name)
			return get(ctx, r.url(repo, published.Tag, name), asset.SHA256, archiveTimeout)
		}
	}
	return nil, fmt.Errorf("it has no build for %s", r.platform)
}

func (r release) url(repo, tag, name string) string {
	return fmt.Sprintf("%s/%s/releases/download/%s/%s", r.site, repo, tag, name)
}

// get returns the content at url, which must have the given SHA-256.
func get(ctx context.Context, url, digest string, timeout time.Duration) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: timeout}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", url, response.Status)
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, maxDownload))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", url, err)
	}
	return content, verify(url, content, digest)
}
