package engine

import (
	"bytes"
	"context"
	"slices"
	"time"

	"ivfx/plugins/internal/llama"
	"ivfx/plugins/internal/tokenizer"
	"ivfx/sdk"
)

// flushEvery is how often a running job shows its progress.
const flushEvery = time.Second

// Generate serves a request as [sdk.Generator] says. The engine must have no head.
func (e *Engine) Generate(ctx context.Context, r sdk.Request, emit func([]sdk.Token) error) error {
	if err := tokenizer.CheckRequest(r, e.model.Info(), e.model.VocabSize()); err != nil {
		return err
	}
	if err := e.checkRoom(len(r.Prompt) + len(r.Prefix) + r.MaxTokens); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	j := newRequest(ctx, e.model, r)
	e.arrivals <- []*job{&j.job}
	return j.deliver(emit)
}

// A request is the caller of a job that generates or rereads. The engine owns it until it closes flushed.
type request struct {
	job
	sdk.Request
	model *llama.Model
	text  []byte // generated so far

	ready     []sdk.Token
	lastFlush time.Time
	flushed   chan []sdk.Token
	err       error
}

func newRequest(ctx context.Context, model *llama.Model, r sdk.Request) *request {
	j := &request{Request: r, model: model, lastFlush: time.Now(), flushed: make(chan []sdk.Token, 1)}
	j.job = job{caller: j, ctx: ctx, tokens: slices.Concat(r.Prompt, r.Prefix), layers: r.Layers}
	if r.MaxTokens > 0 {
		j.sampling = &j.Sampling
	} else if j.finished = len(r.Positions) == 0; !j.finished {
		for _, position := range r.Positions {
			j.marks = append(j.marks, len(r.Prompt)+position-1) // the node from which that token was sampled
		}
		j.tokens = j.tokens[:slices.Max(j.marks)]
	}
	j.cells = len(j.tokens) + r.MaxTokens
	return j
}

func (j *request) take(n *node) (finished bool) {
	token := sdk.Token{Prefilled: j.prefilled}
	wanted, finished := true, len(j.marks) == 0
	if j.sampling != nil {
		wanted, finished = j.sample(n, &token)
	}
	if wanted {
		for _, layer := range j.Layers {
			token.States = append(token.States, n.states[layer])
		}
	}
	j.ready, j.prefilled = append(j.ready, token), 0
	return finished
}

// sample draws the next token with the job's own random number, and reports whether its states are wanted.
func (j *request) sample(n *node, token *sdk.Token) (wanted, finished bool) {
	position := len(j.tokens) - len(j.Prompt) + 1
	token.ID, token.LogProb = n.next.draw(j.Uniform(position))
	token.Bytes, token.End = j.model.Bytes(token.ID), j.model.Ends(token.ID)
	j.tokens, j.text = append(j.tokens, token.ID), append(j.text, token.Bytes...)

	stopped := slices.ContainsFunc(j.Stop, func(stop string) bool {
		return bytes.Contains(j.text[max(0, len(j.text)-len(token.Bytes)-len(stop)+1):], []byte(stop))
	})
	finished = token.End || stopped || position == len(j.Prefix)+j.MaxTokens
	_, listed := slices.BinarySearch(j.Positions, position)
	return listed || finished, finished
}

// flush hands over the tokens so far, if that is due. Even none shows that a long prompt is being read.
func (j *request) flush(now time.Time) {
	if now.Sub(j.lastFlush) < flushEvery || len(j.ready) == 0 && j.prefilled == 0 {
		return
	}
	select {
	case j.flushed <- j.ready:
		j.ready, j.lastFlush = nil, now
	default: // a slow reader must not hold up the batch
	}
}

func (j *request) end(err error) {
	j.err = err
	close(j.flushed)
}

// deliver emits the job's tokens until it ends.
func (j *request) deliver(emit func([]sdk.Token) error) error {
	for tokens := range j.flushed {
		if err := emit(tokens); err != nil {
			return err
		}
	}
	if len(j.ready) > 0 {
		if err := emit(j.ready); err != nil {
			return err
		}
	}
	return j.err
}
