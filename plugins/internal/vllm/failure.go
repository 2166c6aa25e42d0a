package vllm

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
)

// An outage is a failure that may pass, or that another server may not share.
type outage struct{ error }

func (o outage) Unwrap() error { return o.error }

// A refusal is a reply with any status but 200.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

func isOutage(err error) bool { return errors.As(err, new(outage)) }

func hasStatus(err error, status int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.status == status
}

func (e endpoint) refusal(path string, status int, text []byte) error {
	var reply struct {
		Error struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	json.Unmarshal(text, &reply) // a proxy's reply is quoted whole
	reason := e.quote(cmp.Or(reply.Error.Message, string(text)))
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		reason = "set " + keyVariable + " to the server's API key"
	case status/100 == 3:
		reason = "redirects are not followed, so give the server's final URL"
	}
	err := &refusal{status, fmt.Sprintf("%s%s answered %d %s: %s", e.address, path, status, http.StatusText(status), reason)}
	if status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout {
		return outage{err}
	}
	return err
}
