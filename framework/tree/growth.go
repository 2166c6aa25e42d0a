package tree

import (
	"bytes"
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

// A growth gathers one request's tokens, and decides where the completion ends.
type growth struct {
	tree      *Tree
	branch    *branch
	request   sdk.Request
	text      []byte // of the whole completion
	stopsFrom int    // the first offset in text at which a stop string counts: forced text never stops
	segment   store.Segment
	states    []sdk.State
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
	if g.branch.Kind != RolloutKind {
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
		from := max(before-len(stop)+1, g.stopsFrom)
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

// save stores the tokens, then their states, and only then lets readers see them.
func (g *growth) save() error {
	t := g.tree
	if err := t.Store().Append(g.branch.Branch, g.segment); err != nil {
		return err
	}
	defer g.branch.extend(g.segment)
	if err := t.keepStates(slices.Concat(g.request.Prefix, g.segment.Tokens), g.request.Layers, g.states); err != nil {
		return err
	}
	if len(g.segment.Tokens) == sdk.MaxRequestTokens {
		return t.Store().Commit()
	}
	return nil
}
