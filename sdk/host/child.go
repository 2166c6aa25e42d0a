package host

import (
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// drainTime bounds the wait for the output of a process that has ended,
// since one that left its group may hold the pipe open.
const drainTime = time.Second

// A child is the process of a plugin, at the head of its own group.
type child struct {
	cmd    *exec.Cmd
	output *output
	exited chan struct{} // closed once the group is ended, and its output is read
	end    context.CancelFunc

	lifeline, hostEnd *os.File    // the two ends of one pipe
	abandoned         atomic.Bool // it is left to end its own group
}

func newChild(c Command) *child {
	return &child{output: newOutput(c.Name, c.Log), exited: make(chan struct{})}
}

func (c *child) start(ctx context.Context, command Command, env []string) error {
	lifeline, hostEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	printed, printer, err := os.Pipe()
	if err != nil {
		lifeline.Close()
		hostEnd.Close()
		return err
	}
	defer printer.Close()
	release := func() {
		lifeline.Close()
		hostEnd.Close()
		printed.Close()
	}

	ctx, end := context.WithCancel(ctx)
	c.cmd = exec.CommandContext(ctx, command.Args[0], command.Args[1:]...)
	c.cmd.Dir, c.cmd.Env = command.Dir, slices.Concat(environment(), command.Env, env)
	c.cmd.Stdout, c.cmd.Stderr, c.cmd.ExtraFiles = printer, printer, []*os.File{lifeline}
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	c.cmd.Cancel = c.killGroup
	if err := c.cmd.Start(); err != nil {
		end()
		release()
		return err
	}
	c.lifeline, c.hostEnd, c.end = lifeline, hostEnd, end

	drained := make(chan struct{})
	go func() {
		io.Copy(c.output, printed)
		c.output.flush()
		close(drained)
	}()
	go func() {
		c.cmd.Wait()
		if c.abandoned.Load() {
			select {
			case <-drained:
			case <-ctx.Done():
			}
		}
		c.killGroup()
		printed.SetReadDeadline(time.Now().Add(drainTime))
		<-drained
		release()
		close(c.exited)
	}()
	return nil
}

func environment() []string {
	// The host does all the fetching, so no plugin needs the token.
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "HF_TOKEN" || name == "HUGGING_FACE_HUB_TOKEN" || name == DeviceVariable
	})
	// Python would otherwise take its last words to the grave, from before any SDK is imported.
	return append(inherited, "PYTHONUNBUFFERED=1", "PYTHONFAULTHANDLER=1")
}

func (c *child) killGroup() error { return syscall.Kill(-c.cmd.Process.Pid, syscall.SIGKILL) }

// kill ends the group, if it was started, and waits for that.
func (c *child) kill() {
	if c.end != nil {
		c.end()
		<-c.exited
	}
}
