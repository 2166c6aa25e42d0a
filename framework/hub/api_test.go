package hub

import (
	"net/http"
	"os"
	"testing"
)

func TestTokenGoesOnlyToTheEndpoint(t *testing.T) {
	for _, variable := range []string{secret, ""} {
		h := newHub(t, modelFiles())
		t.Setenv("HF_TOKEN", variable)
		writeFiles(t, os.Getenv("HF_HOME"), map[string]string{"token": "from_file\r\n"})
		mustModel(t, nil, repo)
		for _, r := range h.seen("") {
			want := "Bearer " + secret
			if toStorage(r) {
				want = ""
			} else if variable == "" {
				want = "Bearer from_file"
			}
			if got := r.Header.Get("Authorization"); got != want {
				t.Errorf("%s got %q, want %q", r.URL, got, want)
			}
		}
	}
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	for _, test := range []struct {
		status, requests int
		token, advice    string
	}{
		{401, 1, "", "set HF_TOKEN"},
		{401, 1, secret, "is valid"},
		{403, 1, secret, "get access"},
		{404, 1, secret, "check the repository, revision and path"},
		{429, maxTries, secret, "run again"},
		{502, maxTries, secret, "run again"},
	} {
		h := newHub(t, modelFiles())
		t.Setenv("HF_TOKEN", test.token)
		h.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			http.Error(w, "refused "+r.Header.Get("Authorization"), test.status)
			return true
		}
		_, err := hasty(nil).Model(t.Context(), repo)
		wantError(t, err, repo, http.StatusText(test.status), test.advice)
		if n := len(h.seen("")); n != test.requests {
			t.Errorf("status %d led to %d requests", test.status, n)
		}
	}
}

func TestSignedAddressStaysOutOfErrors(t *testing.T) {
	newHub(t, modelFiles()).storage.Close()
	_, err := hasty(nil).Model(t.Context(), repo)
	wantError(t, err, "model.safetensors", "refused")
}

func TestBadEnvironmentHindersOnlyTheHub(t *testing.T) {
	for _, name := range []string{"HF_ENDPOINT", "HF_HUB_DOWNLOAD_TIMEOUT"} {
		newHub(t, modelFiles())
		t.Setenv(name, "nonsense")
		_, err := New(nil, nil).Model(t.Context(), repo)
		wantError(t, err, name)
		_, err = New(nil, nil).File(t.Context(), "api.go")
		must(t, err)
	}
}

func TestCacheFolderFollowsTheEnvironment(t *testing.T) {
	newHub(t, nil)
	t.Setenv("HF_HOME", "")
	t.Setenv("XDG_CACHE_HOME", "")
	for _, step := range [][3]string{
		{"HOME", "/home", "/home/.cache/huggingface/hub"},
		{"XDG_CACHE_HOME", "/xdg", "/xdg/huggingface/hub"},
		{"HF_HOME", "~/hf", "/home/hf/hub"},
		{"HF_HUB_CACHE", "/cache", "/cache"},
	} {
		t.Setenv(step[0], step[1])
		if got := New(nil, nil).cacheDir; got != step[2] {
			t.Errorf("with %s: got %s, want %s", step[0], got, step[2])
		}
	}
}
