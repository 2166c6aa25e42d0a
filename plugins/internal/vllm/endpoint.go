package vllm

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
)

// keyVariable holds the API key, for vLLM and for its clients.
const keyVariable = "VLLM_API_KEY"

// maxReply is far above the states of a whole trace at several layers.
const maxReply = 1 << 31

var client = sync.OnceValue(func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, 4096
	transport.IdleConnTimeout = 3 * time.Second // vLLM hangs up after five
	return &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
})

// An endpoint is the address of a server, with its credentials kept apart.
type endpoint struct {
	address        string
	scheme, secret string // of the Authorization header
}

// CheckURL returns what is wrong with a server's URL, in words that do not repeat it.
func CheckURL(text string) error {
	_, err := parseEndpoint(text)
	return err
}

func parseEndpoint(text string) (endpoint, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.RawQuery != "" || u.Fragment != "" {
		return endpoint{}, errors.New("must look like http://HOST:PORT, with no query")
	}
	e := endpoint{scheme: "Bearer", secret: strings.TrimSpace(os.Getenv(keyVariable))}
	if u.User != nil {
		password, _ := u.User.Password()
		e.scheme, e.secret = "Basic", base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password))
	}
	u.User = nil
	e.address = strings.TrimSuffix(strings.TrimRight(u.String(), "/"), "/v1")
	return e, nil
}

// call posts a body, or gets if there is none, and decodes the reply.
func (e endpoint) call(ctx context.Context, path string, body, reply any) error {
	method, encoded := http.MethodGet, []byte(nil)
	if body != nil {
		var err error
		if encoded, err = json.Marshal(body); err != nil {
			return err
		}
		method = http.MethodPost
	}
	text, err := e.send(ctx, method, path, encoded)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, reply); err != nil {
		return fmt.Errorf("%s%s does not answer as vLLM does: %s", e.address, path, e.quote(string(text)))
	}
	return nil
}

func (e endpoint) send(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, e.address+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.secret != "" {
		request.Header.Set("Authorization", e.scheme+" "+e.secret)
	}
	response, err := client().Do(request)
	if err != nil {
		return nil, outage{err}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	if err != nil {
		return nil, outage{fmt.Errorf("%s broke off its reply: %w", e.address, err)}
	}
	if response.StatusCode != http.StatusOK {
		return nil, e.refusal(path, response.StatusCode, text)
	}
	return text, nil
}

// quote shortens a server's words for a message.
func (e endpoint) quote(text string) string { return fmt.Sprintf("%.500q", e.hideSecret(text)) }

func (e endpoint) hideSecret(text string) string {
	if e.secret == "" {
		return text
	}
	return strings.ReplaceAll(text, e.secret, "[key]")
}
