package testenv

import (
	"testing"

	"ivfx/sdk/host"
)

// StartPlugin returns a plugin's process, which ends with the test.
func StartPlugin(t testing.TB, c host.Command) *host.Process {
	t.Helper()
	p, err := host.Start(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}
