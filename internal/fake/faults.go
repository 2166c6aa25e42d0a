package fake

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/gofrs/flock"

	"ivfx/sdk"
)

// takeAllMemory fails if another living process in this folder has called it.
var takeAllMemory = sync.OnceValue(func() error {
	if taken, _ := memory.TryLock(); !taken {
		return errors.New("out of memory")
	}
	return nil
})

var memory = flock.New("memory.lock")

// FaultyWalker returns a walker for a plugin process, which misbehaves as $FAULT says. "unusable" cannot
// load, and "large" cannot beside another. At the 2,000th token "crash" exits, and "interrupt" and "kill" signal the host.
func FaultyWalker() sdk.Generator {
	fault := os.Getenv("FAULT")
	var emitted atomic.Int64
	walker := &Walker{Height: 6, Emitting: func(ctx context.Context, _ sdk.Request, _ int) error {
		n := emitted.Add(1)
		if fault == "" || fault == "large" || n < 2000 {
			return nil
		}
		if fault == "crash" {
			os.Exit(1)
		}
		if n == 2000 {
			syscall.Kill(os.Getppid(), map[string]syscall.Signal{"interrupt": syscall.SIGINT, "kill": syscall.SIGKILL}[fault])
		}
		<-ctx.Done()
		return ctx.Err()
	}}
	return &faultyWalker{Walker: *walker, fault: fault}
}

type faultyWalker struct {
	Walker
	fault string
}

func (w *faultyWalker) Model(ctx context.Context) (sdk.Model, error) {
	model, err := w.Walker.Model(ctx)
	switch w.fault {
	case "unusable":
		err = os.ErrPermission
	case "large":
		err = takeAllMemory()
	}
	return model, err
}
