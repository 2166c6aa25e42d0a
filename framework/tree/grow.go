package tree

import (
	"context"
	"fmt"
	"slices"

	"ivfx/framework/store"
	"ivfx/sdk"
)

// grow adds one request's tokens to the tip of a branch, up to limit or a delimiter.
// It does nothing if another writer has extended the branch meanwhile.
func (t *Tree) grow(ctx context.Context, tip Node, limit int, delimiter string) error {
	b := tip.branch
	select {
	case b.writer <- struct{}{}:
		defer func() { <-b.writer }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if b.tip().Len() > tip.Len() {
		return nil
	}

	request, before := t.request(tip, limit, delimiter), tip.Text()
	g := growth{tree: t, branch: b, request: request, text: before, segment: store.Segment{Start: tip.Len()}}
	if len(b.Forced) > 0 {
		g.stopsFrom = len(before) - len(tip.own.text) + len(b.Closing)
	}
	err := t.Policy.generate(ctx, request, g.add)
	switch {
	case g.segment.Finish != store.Unfinished:
		err = nil
	case err == nil && len(g.segment.Tokens) == 0:
		err = fmt.Errorf("%s returned no tokens", t.Policy.Config.Address())
	}
	if len(g.segment.Tokens) == 0 {
		return err
	}
	// What came before a failure is kept too, or failures would redraw only long completions.
	g.segment.Text = g.text[len(before):]
	if saveErr := g.save(); saveErr != nil {
		return saveErr
	}
	return err
}

func (t *Tree) request(tip Node, limit int, delimiter string) sdk.Request {
	p, b := t.Policy, tip.branch
	r := sdk.Request{
		Prompt: t.prompt, Prefix: tip.Tokens(), MaxTokens: min(limit-tip.Len(), sdk.MaxRequestTokens),
		Sampling: p.Config.Sampling, Seed: b.Key.Seed(), Stop: p.Config.Stop,
	}
	if delimiter != "" {
		r.Stop = append(slices.Clip(r.Stop), delimiter)
	}
	if b.Kind == RolloutKind || p.Reader != nil {
		return r
	}
	r.Layers = p.layers
	for position := tip.Len() + 1; position <= tip.Len()+r.MaxTokens; position++ {
		if onStride(position, p.strides) {
			r.Positions = append(r.Positions, position)
		}
	}
	return r
}
