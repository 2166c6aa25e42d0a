package engine

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"
)

const (
	glance = 500 * time.Millisecond // between looks at the scheduler

	// tolerableWait is how many threads may be waiting for a core, on average.
	tolerableWait = 0.3

	// A thread that was given up is tried again after a pause, which doubles while cores stay busy.
	firstPause, longestPause = 2 * time.Second, time.Minute
)

// A throttle gives up threads while other processes keep cores busy. llama.cpp's threads meet hundreds
// of times in a step, and spin while they wait, so one that has lost its core stalls all the others.
type throttle struct {
	threads, most int
	waited        func() time.Duration

	looked     time.Time
	lastWaited time.Duration
	changed    time.Time
	pause      time.Duration
}

func newThrottle(threads int) *throttle {
	return &throttle{threads: threads, most: threads, waited: waitedForCores, looked: time.Now(), lastWaited: waitedForCores()}
}

// adjust returns how many threads the next step should have.
func (t *throttle) adjust(now time.Time) int {
	elapsed := now.Sub(t.looked)
	if elapsed < glance {
		return t.threads
	}
	waited := t.waited()
	waiting := float64(waited-t.lastWaited) / float64(elapsed)
	t.looked, t.lastWaited = now, waited
	switch {
	case waiting > tolerableWait && t.threads > 1:
		t.threads = max(1, t.threads-int(math.Ceil(waiting-tolerableWait)))
		t.changed, t.pause = now, min(max(2*t.pause, firstPause), longestPause)
	case waiting > tolerableWait:
	case t.threads < t.most && now.Sub(t.changed) >= t.pause:
		t.threads++
	case t.threads == t.most:
		t.pause = 0
	}
	return t.threads
}

// waitedForCores is the time that this process's threads have spent ready to run. Only Linux tells it.
func waitedForCores() (total time.Duration) {
	paths, _ := filepath.Glob("/proc/self/task/*/schedstat")
	for _, path := range paths {
		var ran, waited time.Duration
		text, _ := os.ReadFile(path)
		fmt.Sscan(string(text), &ran, &waited)
		total += waited
	}
	return total
}
