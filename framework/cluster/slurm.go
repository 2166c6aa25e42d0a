package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"ivfx/framework/config"
)

// slurmCommand is deaf to the variables with which users filter squeue and scancel for themselves.
func slurmCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "SQUEUE_") || strings.HasPrefix(entry, "SCANCEL_")
	})
	return cmd
}

// ask returns what one of Slurm's commands prints.
func ask(cmd *exec.Cmd) (string, error) {
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s is not on PATH; use a login node of a Slurm cluster", cmd.Args[0])
	}
	if err != nil {
		return "", fmt.Errorf("%s failed: %s", cmd.Args[0], cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return strings.TrimSpace(string(output)), nil
}

// An entry is what Slurm says of a job. The zero entry is a job that it has forgotten.
type entry struct{ state, reason string }

var endStates = []string{"", "BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"}

func (e entry) live() bool { return !slices.Contains(endStates, e.state) }

// A queue holds the jobs of one store by their IDs, with those that ended in the last minutes.
type queue map[string]entry

func (h home) queue(ctx context.Context) (queue, error) {
	var names []string
	for _, stage := range config.Stages {
		names = append(names, h.jobName(stage))
	}
	listing, err := ask(slurmCommand(ctx, "squeue", "--noheader", "--all", "--array", "--states=all", "--name="+strings.Join(names, ","), "--format=%i|%T|%r"))
	q := queue{}
	for line := range strings.Lines(listing) {
		if fields := strings.SplitN(strings.TrimSpace(line), "|", 3); len(fields) == 3 {
			q[fields[0]] = entry{fields[1], fields[2]}
		}
	}
	return q, err
}

func (q queue) ids(which func(entry) bool) (ids []string) {
	for id, e := range q {
		if which(e) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

const endingPatience = 2 * time.Minute

// settledQueue waits for the jobs that are ending: they may still write, and Slurm does not say which will be requeued.
func (h home) settledQueue(ctx context.Context) (queue, error) {
	for start := time.Now(); ; time.Sleep(time.Second) {
		q, err := h.queue(ctx)
		ending := q.ids(func(e entry) bool { return e.state == "COMPLETING" })
		if len(ending) == 0 {
			return q, err
		}
		if time.Since(start) > endingPatience {
			return nil, fmt.Errorf("job %s is still ending after %s; submit again once it has left the queue", ending[0], endingPatience)
		}
	}
}

// cancel goes on after an interrupt, since it is what cleans up.
func cancel(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	_, err := ask(slurmCommand(context.WithoutCancel(ctx), "scancel", append([]string{"--quiet"}, ids...)...))
	return err
}

// sbatch queues a batch, and returns its ID. An interrupt does not stop it, or that ID would be lost.
func sbatch(ctx context.Context, b batch, after []string) (string, error) {
	args := append([]string{"--parsable"}, b.options...) // only here do they outrank SBATCH_ variables
	if len(after) > 0 {
		args = append(args, "--dependency=afterok:"+strings.Join(after, ":"))
	}
	cmd := slurmCommand(context.WithoutCancel(ctx), "sbatch", args...)
	cmd.Stdin, cmd.Env = strings.NewReader(b.script()), append(cmd.Env, b.environment...)
	reply, err := ask(cmd)
	id, _, _ := strings.Cut(reply[strings.LastIndex(reply, "\n")+1:], ";") // sites add lines before it, and a cluster's name after
	return id, err
}
