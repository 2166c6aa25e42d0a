package tree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"ivfx/framework/answer"
	"ivfx/framework/store"
	"ivfx/sdk"
)

// errFinished ends a request that runs on past the end of its completion.
var errFinished = errors.New("the completion is finished")

// grow adds one request's tokens to a branch of the given length, up to limit or a delimiter.
// It does nothing if another writer has extended the branch meanwhile.
func (t *Tree) grow(ctx context.Context, b *branch, length, limit int, delimiter string) error {
	select {
	case b.writer <- struct{}{}:
		defer func() { <-b.writer }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	have := b.snapshot()
	if have.Len() > length {
		return nil
	}

	request := t.request(b, have, limit, delimiter)
	g := growth{tree: t, branch: b, request: request, text: slices.Clip(have.text), segment: store.Segment{Start: length}}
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
	g.segment.Text = g.text[len(have.text):]
	if saveErr := t.save(b, have, g); saveErr != nil {
		return saveErr
	}
	return err
}

func (t *Tree) request(b *branch, have completion, limit int, delimiter string) sdk.Request {
	p := t.Policy
	r := sdk.Request{
		Prompt: t.prompt, Prefix: have.tokens, MaxTokens: min(limit-have.Len(), sdk.MaxRequestTokens),
		Sampling: p.Config.Sampling, Seed: b.Key.Seed(), Stop: p.Config.Stop,
	}
	if delimiter != "" {
		r.Stop = append(slices.Clip(r.Stop), delimiter)
	}
	if b.Kind == rolloutKind {
		return r
	}
	r.Layers = p.layers
	for position := have.Len() + 1; position <= have.Len()+r.MaxTokens; position++ {
		if slices.ContainsFunc(p.strides, func(stride int) bool { return onStride(position, stride) }) {
			r.Positions = append(r.Positions, position)
		}
	}
	return r
}

// save stores the tokens, then their states, and only then lets readers see them.
func (t *Tree) save(b *branch, have completion, g growth) error {
	if err := t.Store().Append(b.Branch, g.segment); err != nil {
		return err
	}
	defer b.extend(g.segment)
	if err := t.keepStates(slices.Concat(have.tokens, g.segment.Tokens), g.request.Layers, g.states); err != nil {
		return err
	}
	if len(g.segment.Tokens) == sdk.MaxRequestTokens {
		return t.Store().Commit()
	}
	return nil
}

// A growth gathers one request's tokens, and decides where the completion ends.
type growth struct {
	tree    *Tree
	branch  *branch
	request sdk.Request
	text    []byte // of the whole completion
	segment store.Segment
	states  []sdk.State
}

func (g *growth) add(token sdk.Token) error {
	s, policy := &g.segment, g.tree.Policy
	switch {
	case s.Finish != store.Unfinished:
		return errFinished
	case len(s.Tokens) == g.request.MaxTokens:
		return fmt.Errorf("%s returned more than the %d tokens asked for", policy.Config.Address(), g.request.MaxTokens)
	case math.IsNaN(float64(token.LogProb)):
		return fmt.Errorf("%s returned a log-probability that is not a number", policy.Config.Address())
	}
	position, before := s.Start+len(s.Tokens)+1, len(g.text)
	s.Tokens, s.Sizes = append(s.Tokens, token.ID), append(s.Sizes, int32(len(token.Bytes)))
	g.text = append(g.text, token.Bytes...)
	if g.branch.Kind != rolloutKind {
		s.LogProbs = append(s.LogProbs, token.LogProb)
	}
	if len(token.States) > 0 {
		g.states = append(g.states, sdk.State{Position: position, Layers: token.States})
	}
	policy.forest.generated.Add(1)

	if stop, ok := g.stopString(before); ok {
		s.Finish, s.StopSize = store.StopString, len(g.text)-stop
	} else if token.End {
		s.Finish = store.EndOfText
	} else if position == policy.Config.MaxTokens {
		s.Finish = store.Length
	}
	return nil
}

// stopString returns the offset of the first stop string that ends past before, outside the thinking.
func (g *growth) stopString(before int) (offset int, ok bool) {
	offset = len(g.text)
	for _, stop := range g.tree.Policy.Config.Stop {
		from := max(before-len(stop)+1, g.branch.stopsFrom)
		if !bytes.Contains(g.text[from:], []byte(stop)) {
			continue
		}
		reply, closed := answer.AfterThinking(g.text, g.tree.opensThinking)
		from = max(from, reply)
		if i := bytes.Index(g.text[from:], []byte(stop)); closed && i >= 0 {
			offset, ok = min(offset, from+i), true
		}
	}
	return offset, ok
}
