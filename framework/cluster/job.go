package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"ivfx/framework/config"
	"ivfx/framework/store"
)

// An outcome is what a job says of itself when it ends, since Slurm forgets within minutes.
type outcome struct {
	Finished bool       `json:"finished"`
	Note     store.Note `json:"note"` // the last that its run left, with the tokens of all its turns
}

func (h home) log(j job) string { return h.path("logs", logName(j.Stage, j.ID)) }

func (h home) outcomePath(j job) string {
	return h.path("logs", fmt.Sprintf("%s-%s.json", j.Stage, j.ID))
}

// outcome takes a job whose word cannot be read for unfinished, which at worst queues it again.
func (h home) outcome(j job) (o outcome) {
	_ = load(h.outcomePath(j), &o)
	return o
}

// thisJob reads the environment that Slurm gives to a script.
func thisJob(stage config.Stage) (job, error) {
	j := job{Stage: stage, ID: os.Getenv("SLURM_JOB_ID")}
	if j.ID == "" {
		return j, errors.New("this command is for the scripts of `ivfx submit`")
	}
	if stage.Sharded() { // one task's own number is also that of the whole array
		j.Shard, _ = strconv.Atoi(os.Getenv("SLURM_ARRAY_TASK_ID"))
		j.ID = j.idIn(os.Getenv("SLURM_ARRAY_JOB_ID"))
	}
	return j, nil
}

// Supervise is the body of a job: it runs ivfx with args, and requeues the job if it is preempted,
// or if its time runs out after some progress. The context ends when Slurm signals the job.
func Supervise(signalled context.Context, stage config.Stage, dir string, args []string, log io.Writer) error {
	h := home(dir)
	j, err := thisJob(stage)
	if err != nil {
		return err
	}
	c, err := h.chain()
	if err != nil {
		return err
	}
	host, _ := os.Hostname()
	fmt.Fprintf(log, "%s%s at %s\n", turnHeading, host, time.Now().Format(time.DateTime))
	tables := ""
	if stage == config.StagePrint {
		tables = h.path(c.Tables)
	}

	// Slurm signals every process of a job, and a second signal would end the run before it commits.
	ctx := context.WithoutCancel(signalled)
	inTime, stop := context.WithCancel(ctx)
	defer stop()
	go func() { awaitTimeLimit(inTime, j.ID); stop() }()
	before := h.progress(j, c.Shards)
	failure := runSelf(inTime, args, tables)
	after := h.progress(j, c.Shards)

	o := h.outcome(j)
	if o.Finished = failure == nil; !after.note.Updated.Equal(before.note.Updated) {
		after.note.Tokens += o.Note.Tokens
		o.Note = after.note
	}
	if err := save(h.outcomePath(j), o); err != nil || o.Finished {
		return err
	}
	switch now, _ := allocationOf(ctx, j.ID); {
	case now.preempted:
		fmt.Fprintln(log, "preempted; requeueing")
	case inTime.Err() == nil || signalled.Err() != nil || now.ending:
		return failure
	case !after.beyond(before):
		return fmt.Errorf("the job made no progress within its time limit; raise time in the options of stage %q", stage)
	default:
		fmt.Fprintln(log, "the time limit is near; requeueing")
	}
	_, err = ask(slurmCommand(ctx, "scontrol", "requeue", j.ID))
	return err
}

// ErrLogged is the failure of a run that has printed its own error.
var ErrLogged = errors.New("the run failed")

// runSelf runs this binary until it ends, or stops it when the context does.
// If tables names a file, the output of a run that succeeds replaces it.
func runSelf(ctx context.Context, args []string, tables string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, self, args...)
	cmd.Stdout, cmd.Stderr = &output, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = leastMargin * 3 / 4 // a run that hangs must leave time to requeue
	switch err := cmd.Run(); {
	case cmd.ProcessState.ExitCode() == 1:
		return ErrLogged
	case cmd.ProcessState.ExitCode() != 0:
		return fmt.Errorf("the run ended: %w", err)
	case tables == "":
		return nil
	}
	return replace(tables, output.Bytes(), 0o666)
}
