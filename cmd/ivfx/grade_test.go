package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestOneInterruptEndsGradeWhileItWaitsForInput(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "ivfx", "grade", "-")
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		// More than a pipe holds, so this returns only once the command is reading.
		_, err = input.Write([]byte(strings.Repeat("\n", 1<<20)))
	}
	if err != nil {
		t.Fatal(err)
	}
	cmd.Process.Signal(os.Interrupt)
	input.Write([]byte(strings.Repeat("\n", 1<<20)))
	input.Close()
	if err := cmd.Wait(); err == nil || err.Error() != "signal: interrupt" {
		t.Errorf("got %v, want it ended by the signal", err)
	}
}
