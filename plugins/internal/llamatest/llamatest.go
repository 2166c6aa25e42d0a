// Package llamatest prepares a process for tests that open models.
package llamatest

import (
	"context"
	"log"
	"os"
	"testing"

	"ivfx/plugins/internal/llamalib"
)

// Run runs a package's tests on the CPU. It takes llama.cpp from the user's cache, and keeps converted models out of it.
func Run(m *testing.M) {
	os.Setenv("IVFX_DEVICE", "cpu")
	if err := llamalib.Load(context.Background(), ""); err != nil {
		log.Fatal(err)
	}
	cache, err := os.MkdirTemp("", "ivfx-cache-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(cache)
	os.Setenv("IVFX_CACHE", cache)
	m.Run()
}
