package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// An api makes requests to one hub.
type api struct {
	endpoint   *url.URL
	token      string
	patience   time.Duration // how long a connection may stay silent
	firstPause time.Duration // between tries; it doubles each time
}

// RoundTrip adds the token to requests for the endpoint itself. Redirects and links pass through
// here one by one, so the token never follows them to another host, port or scheme.
func (a *api) RoundTrip(request *http.Request) (*http.Response, error) {
	if a.token != "" && request.URL.Scheme == a.endpoint.Scheme && request.URL.Host == a.endpoint.Host {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+a.token)
	}
	return http.DefaultTransport.RoundTrip(request)
}

// get makes one request, for the bytes from offset on, and passes a successful response to read.
func (a *api) get(ctx context.Context, address string, offset int64, read func(*http.Response) error) error {
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(a.patience, func() { cancel(fmt.Errorf("nothing arrived for %v", a.patience)) })
	defer silence.Stop()

	request, err := http.NewRequestWithContext(watched, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", "ivfx")
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := (&http.Client{Transport: a}).Do(request)
	if err != nil {
		// The address is left out: after a redirect it is signed, and as good as a key.
		return cmp.Or[error](ctx.Err(), &outage{cause: errors.Unwrap(err)})
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusPartialContent {
		return a.refusal(response)
	}
	response.Body = watchedBody{response.Body, func() { silence.Reset(a.patience) }}
	if err := read(response); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

// A watchedBody reports each sign of life, and turns its failures into outages.
type watchedBody struct {
	io.ReadCloser
	alive func()
}

func (b watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.alive()
	if err != nil && err != io.EOF {
		err = &outage{cause: err}
	}
	return n, err
}

// refusal explains a status. It quotes nothing that the server wrote, which might echo the token.
func (a *api) refusal(response *http.Response) error {
	code := response.StatusCode
	status := fmt.Errorf("the hub answered %d %s", code, http.StatusText(code))
	switch {
	case code == http.StatusTooManyRequests || code == http.StatusRequestTimeout || code >= 500:
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return &outage{cause: status, pause: seconds}
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return fmt.Errorf("%w; check the name, and %s", status, a.accessAdvice())
	case code == http.StatusNotFound:
		return fmt.Errorf("%w; check the repository, revision and path (a dataset's start with hf://datasets/), and %s", status, a.accessAdvice())
	}
	return status
}

func (a *api) accessAdvice() string {
	const terms = "if the repository is gated or private, get access on its page and "
	if a.token == "" {
		return terms + "set HF_TOKEN"
	}
	return terms + "see that your token (HF_TOKEN, or the token file) is valid and may read it"
}
