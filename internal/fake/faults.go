package fake

import (
	"context"
	"os"
	"sync/atomic"
	"syscall"

	"ivfx/sdk"
)

// FaultyWalker returns a walker for a plugin process, which misbehaves as $FAULT says:
// "unusable" fails at once. At the 2,000th token "crash" exits, and "interrupt" and "kill" signal the host.
func FaultyWalker() sdk.Generator {
	fault := os.Getenv("FAULT")
	var emitted atomic.Int64
	walker := &Walker{Height: 6, Emitting: func(ctx context.Context, _ sdk.Request, _ int) error {
		n := emitted.Add(1)
		if fault == "" || n < 2000 {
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
	if fault == "unusable" {
		return &unusable{Walker: *walker}
	}
	return walker
}

// An unusable generator proves that a run did not load it.
type unusable struct{ Walker }

func (*unusable) Model(context.Context) (sdk.Model, error) { return sdk.Model{}, os.ErrPermission }
