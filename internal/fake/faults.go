package fake

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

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
// "gated" emits no more tokens than the number in the file gate, for as long as there is such a file.
func FaultyWalker() sdk.Generator {
	fault := os.Getenv("FAULT")
	var emitted atomic.Int64
	walker := &Walker{Height: 6, Emitting: func(ctx context.Context, _ sdk.Request, _ int) error {
		n := emitted.Add(1)
		if fault == "gated" {
			return awaitGate(ctx, n)
		}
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

func awaitGate(ctx context.Context, emitted int64) error {
	for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		text, err := os.ReadFile("gate")
		if most, _ := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err != nil || emitted <= most {
			break
		}
	}
	return ctx.Err()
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
