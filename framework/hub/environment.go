package hub

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// readEnvironment follows huggingface_hub, so that both find the same cache, hub and token.
func (c *Client) readEnvironment() error {
	home := cmp.Or(os.Getenv("HF_HOME"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), "~/.cache"), "huggingface"))
	var err error
	c.cacheDir, err = absolute(cmp.Or(os.Getenv("HF_HUB_CACHE"), os.Getenv("HUGGINGFACE_HUB_CACHE"), filepath.Join(home, "hub")))
	if err != nil {
		return errors.New("there is no home folder for downloads; set HF_HOME")
	}
	c.offline = slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE")))

	endpoint, err := url.Parse(strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "https" && endpoint.Scheme != "http" {
		return errors.New("HF_ENDPOINT must be an address such as https://huggingface.co")
	}
	patience, err := time.ParseDuration(cmp.Or(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT"), "60") + "s")
	if err != nil || patience <= 0 {
		return errors.New("HF_HUB_DOWNLOAD_TIMEOUT must be a positive number of seconds")
	}
	c.api = &api{endpoint: endpoint, token: readToken(home), patience: patience, firstPause: 500 * time.Millisecond}
	return nil
}

// readToken returns the user's token, or "" if they have none.
func readToken(home string) string {
	if token := strings.TrimSpace(os.Getenv("HF_TOKEN")); token != "" {
		return token
	}
	path, _ := absolute(cmp.Or(os.Getenv("HF_TOKEN_PATH"), filepath.Join(home, "token")))
	token, _ := os.ReadFile(path)
	return strings.TrimSpace(string(token))
}

func absolute(path string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	return filepath.Abs(path)
}
