// Package testenv gives tests the real things that they run against: a small model, public data,
// and Python with its reference implementations. Only tests import it.
package testenv

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"ivfx/framework/hub"
	"ivfx/sdk"
)

var smolLM2 = sync.OnceValues(func() (hub.Asset, error) {
	return hub.New(nil, nil).Model(context.Background(), "hf://HuggingFaceTB/SmolLM2-135M-Instruct")
})

// SmolLM2 returns the folder of SmolLM2-135M-Instruct in the Hugging Face cache, which a test must
// not change. It downloads the model if need be, and fails the test if it cannot.
func SmolLM2(t testing.TB) string {
	t.Helper()
	return SmolLM2Files(t).Path
}

// SmolLM2Files is SmolLM2 as a plugin receives it, with its digest.
func SmolLM2Files(t testing.TB) sdk.ModelFiles {
	t.Helper()
	model, err := smolLM2()
	if err != nil {
		t.Fatal(err)
	}
	return sdk.ModelFiles{Path: model.Path, Digest: model.Digest}
}

// SharedData returns the path of a file or folder of public data, which is kept beside the
// repository in ../shared/data. It skips the test where that is absent.
func SharedData(t testing.TB, name string) string {
	t.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(thisFile), "..", "..")
	path := filepath.Join(root, "..", "shared", "data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("this test needs public data that is not in the repository: %v", err)
	}
	return path
}
