package cluster

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// An allocation is what Slurm says to a job about itself.
type allocation struct {
	start, end        time.Time // zero if there is none
	ending, preempted bool
}

func allocationOf(ctx context.Context, id string) (allocation, error) {
	cmd := slurmCommand(ctx, "squeue", "--noheader", "--states=all", "--jobs="+id, "--Format=State:|,StartTime:|,EndTime:|,PreemptTime:|")
	cmd.Env = append(cmd.Env, "SLURM_TIME_FORMAT=%s")
	reply, err := ask(cmd)
	fields := strings.Split(reply, "|")
	if len(fields) < 4 {
		return allocation{}, err
	}
	state := fields[0]
	return allocation{
		start: moment(fields[1]), end: moment(fields[2]),
		ending: state != "RUNNING", preempted: state != "PENDING" && !moment(fields[3]).IsZero(),
	}, nil
}

// moment is zero for the words with which Slurm says never.
func moment(text string) time.Time {
	if seconds, err := strconv.ParseInt(text, 10, 64); err == nil && seconds > 0 {
		return time.Unix(seconds, 0)
	}
	return time.Time{}
}

// A job stops a tenth of its limit early, within these bounds.
const (
	leastMargin = 20 * time.Second
	mostMargin  = 5 * time.Minute
)

func (a allocation) stopAt() time.Time {
	return a.end.Add(-min(max(a.end.Sub(a.start)/10, leastMargin), mostMargin))
}

// How soon a job asks for its limit again: it can be changed, and a busy Slurm may not answer.
const (
	askAgain   = 5 * time.Minute
	retryAfter = 10 * time.Second
)

// awaitTimeLimit returns when the job must stop, or the context ends.
// Slurm's own --signal comes up to a minute early, which is all that a short job has.
func awaitTimeLimit(ctx context.Context, id string) {
	var known allocation
	for ctx.Err() == nil {
		wait := retryAfter
		if now, err := allocationOf(ctx, id); err == nil {
			known, wait = now, askAgain
		}
		if !known.end.IsZero() {
			if wait = min(wait, time.Until(known.stopAt())); wait <= 0 {
				return
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
}
