package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const asCommand = "IVFX_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	m.Run()
}

func TestAFailedRunLeavesNoFolder(t *testing.T) {
	temporary := t.TempDir()
	absent := filepath.Join(temporary, "absent")
	cmd := exec.Command(os.Args[0], "-ivfx", absent)
	cmd.Env = append(os.Environ(), asCommand+"=1", "TMPDIR="+temporary)
	printed, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(printed), absent) {
		t.Errorf("got %v and %q, want status 1 and the binary's path", err, printed)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
}
