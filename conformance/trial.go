package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"ivfx/sdk"
	"ivfx/sdk/host"
)

// A trial owns the subject's process. There is one at a time, since a model may fill the memory.
type trial struct {
	Subject
	schema sdk.Schema // from the handshake
	watch  *watch

	life    context.Context // of every process, which outlives the check that starts it
	process *host.Process

	irreplaceable bool // a dead process is left in place, so that the next call shows its crash
}

func newTrial(ctx context.Context, s Subject) *trial {
	s.Name = cmp.Or(s.Name, "the plugin")
	s.Tolerance, s.Patience = cmp.Or(s.Tolerance, DefaultTolerance), cmp.Or(s.Patience, DefaultPatience)
	if s.Settings == nil {
		s.Settings = map[string]any{}
	}
	return &trial{Subject: s, life: ctx, watch: &watch{name: s.Name, patience: s.Patience, log: s.Log}}
}

// make runs one check. A process that has failed is not trusted with the next.
func (t *trial) make(c check) Result {
	if t.Progress != nil && t.life.Err() == nil {
		t.Progress(c.name)
	}
	ctx, stop := t.watch.begin(t.life)
	defer stop()
	result := c.result(c.run(ctx))
	if result.Status == Failed {
		t.discard()
	}
	return result
}

// running returns the process, which it starts if there is none or the last has died.
func (t *trial) running(ctx context.Context) (_ *host.Process, err error) {
	if t.process != nil && (t.irreplaceable || !t.process.Exited()) {
		return t.process, nil
	}
	if len(t.Command) == 0 {
		return nil, errors.New("the subject has no command")
	}
	t.discard()
	t.watch.forget()
	life, abort := context.WithCancel(t.life)
	defer context.AfterFunc(ctx, abort)()
	if t.process, err = host.Start(life, host.Command{Name: t.Name, Args: t.Command, Dir: t.Dir, Env: t.Env, Log: t.watch}); err != nil {
		return nil, fmt.Errorf("%w%s", cmp.Or(context.Cause(ctx), err), t.watch.lastWords())
	}
	t.watch.touch()
	return t.process, nil
}

// discard ends the process, so that the next call meets a fresh one.
func (t *trial) discard() {
	if t.process != nil {
		t.process.Close()
		t.process = nil
	}
}

// A refusal is an error that the plugin returned, as opposed to a crash or a hang.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func refused(err error) bool {
	_, ok := errors.AsType[refusal](err)
	return ok
}

// A breakdown is a crash or a hang during a call.
type breakdown struct{ error }

func (b breakdown) Unwrap() error { return b.error }

// answered takes the outcome of every call to p.
func (t *trial) answered(ctx context.Context, p *host.Process, err error) error {
	t.watch.touch()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil || p.Exited():
		return breakdown{fmt.Errorf("%w%s", err, t.watch.lastWords())}
	}
	return refusal{err}
}

// A peer is the configured interface of the trial's process, whichever that now is.
type peer[Client any] struct {
	*trial
	connect func(*host.Process, context.Context) (Client, error)

	mu     sync.Mutex
	client Client
	on     *host.Process
}

// call may be used concurrently.
func (p *peer[Client]) call(ctx context.Context, f func(Client) error) error {
	client, process, err := p.connected(ctx)
	if err != nil {
		return err
	}
	return p.answered(ctx, process, f(client))
}

func (p *peer[Client]) connected(ctx context.Context) (Client, *host.Process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	process, err := p.running(ctx)
	if err != nil || process == p.on {
		return p.client, process, err
	}
	if err = process.Configure(ctx, p.Settings); err == nil {
		p.client, err = p.connect(process, ctx)
	}
	if err == nil {
		p.on = process
	}
	return p.client, process, p.answered(ctx, process, err)
}
