package adapter

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// lanes is how many partial sums are kept, and then added in order. It is a constant so that
// rounding never depends on the number of cores.
const lanes = 32

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// inParallel calls work for 0 to n-1 on all cores, each time with an empty scratch.
// It stops at the first error.
func inParallel(ctx context.Context, n int, work func(s *scratch, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			s := scratches.Get().(*scratch)
			defer scratches.Put(s)
			for ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= n {
					return nil
				}
				s.reset()
				if err := work(s, i); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// inLanes deals the examples out to the lanes, which run in parallel and each in order.
func inLanes(ctx context.Context, examples []example, work func(s *scratch, lane int, e example)) error {
	return inParallel(ctx, min(lanes, len(examples)), func(s *scratch, lane int) error {
		for i := lane; i < len(examples) && ctx.Err() == nil; i += lanes {
			s.reset()
			work(s, lane, examples[i])
		}
		return ctx.Err()
	})
}
