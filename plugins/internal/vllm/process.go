package vllm

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// The host ends a plugin with SIGKILL, so a shell outside its group clears up after a server. It reads
// the server's group from a pipe, and acts when that closes. SIGTERM lets vLLM free its shared memory.
const (
	announce = `echo $$ >&3; exec "$@" 3>&-`
	sweep    = `trap '' HUP INT TERM
if read group; then
	read never
	kill -s TERM -- -$group
	for tenth in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20; do kill -s 0 -- -$group && sleep 0.1; done
	kill -s KILL -- -$group
fi
rm -rf "$1"`
)

// A process is a server and all that it starts, with a temporary folder of its own.
type process struct {
	folder   string
	lifeline *os.File
	sweeper  *exec.Cmd
}

// newProcess makes the folder, which lasts until stop is called or this process dies.
func newProcess() (*process, error) {
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer watched.Close()
	// Not under TMPDIR, which may be longer than the paths of vLLM's sockets can be.
	folder, err := os.MkdirTemp("/tmp", "ivfx-vllm-")
	if err == nil {
		sweeper := exec.Command("/bin/sh", "-c", sweep, "ivfx-sweeper", folder)
		sweeper.Stdin, sweeper.SysProcAttr = watched, &syscall.SysProcAttr{Setpgid: true}
		if err = sweeper.Start(); err == nil {
			return &process{folder, lifeline, sweeper}, nil
		}
		os.Remove(folder)
	}
	lifeline.Close()
	return nil, err
}

// start runs the command. Its wait returns when that has ended, and says how.
func (p *process) start(command Command, env []string, output *tail) (wait func() error, err error) {
	cmd := exec.Command("/bin/sh", append([]string{"-c", announce, "ivfx"}, command...)...)
	cmd.Env = append(os.Environ(), append(env, "TMPDIR="+p.folder, "VLLM_RPC_BASE_PATH="+p.folder)...)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = output, output, []*os.File{p.lifeline}
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	return func() error {
		cmd.Wait()
		return fmt.Errorf("it ended (%s)", cmd.ProcessState)
	}, cmd.Start()
}

// stop returns when nothing is left.
func (p *process) stop() {
	p.lifeline.Close()
	p.sweeper.Wait()
}
