package engine

import (
	"testing"
	"time"
)

func TestThreadsFollowTheFreeCores(t *testing.T) {
	for _, cores := range []int{2, 16} {
		var waited time.Duration
		th := newThrottle(cores)
		th.waited, th.lastWaited = func() time.Duration { return waited }, 0
		now := th.looked
		for _, busy := range []int{0, cores / 2, 0, cores - 1, 0} {
			free, right := cores-busy, 0
			const looks = 2000
			for range looks {
				waited += time.Duration(max(0, th.threads-free)) * glance
				if now = now.Add(glance); th.adjust(now) == free {
					right++
				}
			}
			if right < looks*9/10 {
				t.Errorf("with %d of %d cores free, it had as many threads only %d times of %d", free, cores, right, looks)
			}
		}
	}
}
