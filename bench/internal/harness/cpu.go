package harness

import (
	"syscall"
	"time"
)

// CPUSeconds counts this process and the children that have ended.
func CPUSeconds() (seconds float64) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		Check(syscall.Getrusage(who, &usage))
		seconds += time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
	}
	return seconds
}
