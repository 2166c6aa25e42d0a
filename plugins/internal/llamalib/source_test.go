package llamalib

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"ivfx/internal/testenv"
)

func digestOf(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func TestReleaseIsVerifiedThroughItsManifest(t *testing.T) {
	manifest := fmt.Sprintf(`{"sources": {
		"ggml-org/llama.cpp": {"tag": "b1", "assets": {
			"llama-b1-bin-ubuntu-x64.tar.gz": {"sha256": %q}, "llama-b1-bin-macos-x64.tar.gz": {"sha256": %[1]q}}},
		"hybridgroup/llama-cpp-builder": {"tag": "v0.9.0", "assets": {
			"llama-v0.9.0-bin-ubuntu-cpu-arm64.tar.gz": {"sha256": %q}}}}}`, digestOf("ubuntu-x64"), digestOf("ubuntu-cpu-arm64"))
	const upstream, builder = "ggml-org/llama.cpp/releases/download/b1/", "hybridgroup/llama-cpp-builder/releases/download/v0.9.0/"
	site := httptest.NewServer(http.FileServerFS(fstest.MapFS{
		builder + "v0.9.0.json":                              {Data: []byte(manifest)},
		builder + "llama-v0.9.0-bin-ubuntu-cpu-arm64.tar.gz": {Data: []byte("ubuntu-cpu-arm64")},
		upstream + "llama-b1-bin-ubuntu-x64.tar.gz":          {Data: []byte("ubuntu-x64")},
		upstream + "llama-b1-bin-macos-x64.tar.gz":           {Data: []byte("altered")},
	}))
	defer site.Close()

	for _, platform := range []string{"ubuntu-x64", "ubuntu-cpu-arm64"} {
		if got, err := (release{site.URL, digestOf(manifest), platform}).download(t.Context()); err != nil || string(got) != platform {
			t.Errorf("%s: got %q, %v", platform, got, err)
		}
	}
	for want, r := range map[string]release{
		"macos-x64.tar.gz has SHA-256": {site.URL, digestOf(manifest), "macos-x64"},
		"v0.9.0.json has SHA-256":      {site.URL, digestOf("another"), "ubuntu-x64"},
		"no build for macos-arm64":     {site.URL, digestOf(manifest), "macos-arm64"},
		"404":                          {site.URL + "/elsewhere", digestOf(manifest), "ubuntu-x64"},
	} {
		_, err := r.download(t.Context())
		testenv.WantError(t, err, want)
	}
}

func TestNpmPackageIsVerified(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	p := npmPackage{"llama@1", digestOf("genuine")}
	_, err := p.download(t.Context())
	testenv.WantError(t, err, "npm is not installed")

	for script, want := range map[string]string{
		"printf altered > llama-1.tgz": "llama@1 has SHA-256",
		"echo E404 >&2; exit 1":        "E404",
		"true":                         "0 archives",
	} {
		if err := os.WriteFile(filepath.Join(bin, "npm"), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
			t.Fatal(err)
		}
		_, err := p.download(t.Context())
		testenv.WantError(t, err, want)
	}
}

// An upgrade of yzma must bring the llama.cpp that fits it.
func TestPinIsYzmas(t *testing.T) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/hybridgroup/yzma").Output()
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "pkg/download/version.go"))
	if err != nil {
		t.Fatal(err)
	}
	if pin := `"v` + llamaVersion + "@sha256:" + manifestDigest + `"`; !strings.Contains(string(text), pin) {
		t.Errorf("yzma does not pin %s:\n%s", pin, text)
	}
}
