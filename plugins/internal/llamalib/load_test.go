package llamalib

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ebitengine/purego"
	"github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/internal/testenv"
)

// realLibrary loads llama.cpp and returns its folder. It prefers npm, where there is one, so that
// the tests do the same whether or not GitHub can be reached.
func realLibrary(t *testing.T) string {
	t.Helper()
	sources := sourcesFor(runtime.GOOS + "-" + runtime.GOARCH)
	slices.Reverse(sources)
	if err := load(t.Context(), os.Getenv(libraryVariable), sources); err != nil {
		t.Fatal(err)
	}
	return loaded.dir
}

// inNewProcess runs the calling test again in a process where nothing is loaded yet, with the real
// library's folder in $REAL_LIBRARY. It returns true there, and false here.
func inNewProcess(t *testing.T) bool {
	t.Helper()
	if os.Getenv("REAL_LIBRARY") != "" {
		return true
	}
	again := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), "REAL_LIBRARY="+realLibrary(t), "GGML_NO_BACKTRACE=", libraryVariable+"=", "IVFX_CACHE="+t.TempDir())
	var stderr strings.Builder
	again.Stderr = &stderr
	if output, err := again.Output(); err != nil || stderr.Len() > 0 {
		t.Fatalf("error: %v\n%s\nstandard error, which should be empty:\n%s", err, output, &stderr)
	}
	return false
}

func TestLoadedLibraryWorksSilently(t *testing.T) {
	if !inNewProcess(t) {
		return
	}
	_, err := Symbol("ggml_nbytes")
	testenv.WantError(t, err, "not loaded")
	t.Setenv(libraryVariable, os.Getenv("REAL_LIBRARY"))
	if err := Load(t.Context(), ""); err != nil {
		t.Fatal(err)
	}

	for _, name := range []string{"ggml_get_name", "ggml_nbytes", "ggml_backend_tensor_get"} {
		if address, err := Symbol(name); err != nil || address == 0 {
			t.Errorf("Symbol(%q) = %#x, %v", name, address, err)
		}
	}
	_, err = Symbol("ggml_absent")
	testenv.WantError(t, err, "ggml_absent")

	var getenv func(string) string
	purego.RegisterLibFunc(&getenv, purego.RTLD_DEFAULT, "getenv")
	if got := getenv("GGML_NO_BACKTRACE"); got != "1" {
		t.Errorf("C sees GGML_NO_BACKTRACE=%q", got)
	}

	llama.ModelLoadFromFile("load.go", llama.ModelDefaultParams())
	if got := LastErrors(); !strings.Contains(got, "invalid magic") {
		t.Errorf("LastErrors() = %q, want the cause of the failure", got)
	}
	if got := LastErrors(); got != "" {
		t.Errorf("LastErrors() repeats %q", got)
	}
}

func TestProcessKeepsOneLibrary(t *testing.T) {
	dir := realLibrary(t)
	if err := errors.Join(Load(t.Context(), dir), Load(t.Context(), "")); err != nil {
		t.Error(err)
	}
	testenv.WantError(t, Load(t.Context(), t.TempDir()), "already has", dir)
}

func TestNamedFolderMustWork(t *testing.T) {
	if !inNewProcess(t) {
		return
	}
	dir := t.TempDir()
	testenv.WantError(t, Load(t.Context(), dir), dir, "no libggml-base", "v0.9.0")
	testenv.WantError(t, Load(t.Context(), filepath.Join(dir, "absent")), "no such file")

	// A real library under the wrong name stands for a build too old to tell its version.
	ggml, err := findPart(os.Getenv("REAL_LIBRARY"), "ggml-base")
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range parts {
		if err := os.Symlink(ggml, filepath.Join(dir, "lib"+part+".v1.so")); err != nil {
			t.Fatal(err)
		}
	}
	testenv.WantError(t, Load(t.Context(), dir), "its version is unknown")
	if err := Load(t.Context(), os.Getenv("REAL_LIBRARY")); err != nil {
		t.Errorf("after failures: %v", err)
	}
}

func TestOnlyTheFittingVersionIsAccepted(t *testing.T) {
	for versions, want := range map[[2]string]bool{
		{"0.9.0", "0.29.0"}:     true,
		{"0.9.0-dev", "0.29.0"}: true,
		{"0.9.0-dev", "0.30.0"}: false,
		{"0.9.1", "0.29.0"}:     false,
		{"0.9.01", "0.29.0"}:    false,
	} {
		if err := checkVersion(versions[0], versions[1]); (err == nil) != want {
			t.Errorf("checkVersion(%q) = %v", versions, err)
		}
	}
}

func TestLogKeepsOnlyTheLatestErrors(t *testing.T) {
	var log errorLog
	log.add(llama.LogLevelError, "old\n")
	for range keptErrors - 1 {
		log.add(llama.LogLevelInfo, "loading")
		log.add(llama.LogLevelContinue, ".")
		log.add(llama.LogLevelError, "e")
	}
	log.add(llama.LogLevelContinue, "!\n")
	if got, want := log.take(), strings.Repeat("e", keptErrors-1)+"!"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
