package tree

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"ivfx/framework/config"
	"ivfx/sdk"
)

// activity is the time of a generator's last token. One request may wait long
// in a queue, so only silence on all of them means that it hangs.
type activity struct{ last atomic.Pointer[time.Time] }

func (a *activity) touch() {
	now := time.Now()
	a.last.Store(&now)
}

func (a *activity) idle() time.Duration {
	if last := a.last.Load(); last != nil {
		return time.Since(*last)
	}
	return 1<<63 - 1
}

func (p *Policy) engineFor(r sdk.Request) (*Engine, *config.Generator) {
	if r.MaxTokens == 0 && p.Reader != nil {
		return p.Reader, p.Config.States
	}
	return &p.Engine, p.Config
}

// generate passes each token of a request to take. It times out on inactivity only.
func (p *Policy) generate(ctx context.Context, r sdk.Request, take func(sdk.Token) error) error {
	engine, block := p.engineFor(r)
	if err := engine.Load(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for idle := time.Duration(0); idle < p.Patience; idle = p.activity.idle() {
			select {
			case <-time.After(p.Patience - idle):
			case <-ctx.Done():
				return
			}
		}
		cancel(fmt.Errorf("%s has returned nothing for %s", block.Address(), p.Patience))
	}()

	err := engine.Generate(ctx, r, func(tokens []sdk.Token) error {
		p.activity.touch()
		for _, token := range tokens {
			p.forest.prefilled.Add(int64(token.Prefilled))
			if err := take(token); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
