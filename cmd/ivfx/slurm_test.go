package main

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"ivfx/internal/testenv"
)

// TestSlurm runs the scripts of testdata/slurm on a real Slurm, each among the files of testdata/walk.
func TestSlurm(t *testing.T) {
	t.Parallel()
	conf := testenv.Slurm(t)
	scripts := &sideBySide{T: t}
	defer scripts.running.Wait()
	testscript.RunT(scripts, testscript.Params{
		Dir: "testdata/slurm", RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"await": await},
		Setup: func(env *testscript.Env) error {
			env.Setenv("SLURM_CONF", conf)
			return errors.Join(inheritEnvironment(env), os.CopyFS(env.WorkDir, os.DirFS("testdata/walk")))
		},
	})
}

// sideBySide starts all scripts at once, however few the cores: they mostly wait.
type sideBySide struct {
	*testing.T
	running sync.WaitGroup
}

func (s *sideBySide) Parallel()     {}
func (s *sideBySide) Verbose() bool { return testing.Verbose() }

func (s *sideBySide) Run(name string, script func(testscript.T)) {
	s.running.Go(func() { s.T.Run(name, func(t *testing.T) { script(&sideBySide{T: t}) }) })
}

// await REGEXP [FLAG...] repeats `ivfx status` until it matches, and sets a variable for each named group.
func await(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	for start := time.Now(); ; time.Sleep(500 * time.Millisecond) {
		cmd := exec.Command("ivfx", append([]string{"status"}, args[1:]...)...)
		cmd.Dir, cmd.Env = ts.MkAbs("."), append(os.Environ(), "SLURM_CONF="+ts.Getenv("SLURM_CONF"))
		status, _ := cmd.CombinedOutput()
		if match := pattern.FindSubmatch(status); match != nil {
			for i, name := range pattern.SubexpNames() {
				if name != "" {
					ts.Setenv(name, string(match[i]))
				}
			}
			ts.Stdout().Write(status)
			return
		}
		if time.Since(start) > 2*time.Minute {
			ts.Fatalf("the status is still\n%s", status)
		}
	}
}
