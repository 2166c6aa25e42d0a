package vllm

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"time"

	"ivfx/plugins/internal/tokenizer"
	"ivfx/plugins/internal/vllm"
	"ivfx/sdk"
)

const (
	batchBytes      = 4 << 20 // of states, in one call of emit
	unwatchedTokens = 64      // the most that a server samples past a stop string which it cannot see
)

var affinitySeed = maphash.MakeSeed()

// An exchange is one request of the host's.
type exchange struct {
	sdk.Request
	generator *Generator
	model     *tokenizer.Tokenizer
	pool      *vllm.Pool
	emit      func([]sdk.Token) error
}

func (g *Generator) Generate(ctx context.Context, r sdk.Request, emit func([]sdk.Token) error) (err error) {
	x := exchange{Request: r, generator: g, emit: emit}
	if x.model, err = g.open(); err != nil {
		return err
	}
	if err := tokenizer.CheckRequest(r, x.model.Info(), x.model.VocabSize()); err != nil {
		return err
	}
	serve := x.reread
	if r.MaxTokens > 0 {
		serve, err = x.sample, checkSampling(r.Sampling)
	}
	if err != nil {
		return err
	}
	if x.pool, err = g.servers(x.model); err != nil {
		return err
	}
	return serve(ctx)
}

// sample asks again if the server stops short, as it does past generation_config.json's max_new_tokens.
func (x *exchange) sample(ctx context.Context) error {
	for {
		c := newCompletion(x.Request, x.model.EndTokens())
		if len(c.Stop) > 0 && x.model.PaddedSentencePiece() { // its server has no tokenizer, so the host finds the stops
			c.Stop, c.MaxTokens = nil, min(c.MaxTokens, unwatchedTokens)
		}
		c.Transfer = newAsk(x.Request, len(x.Prefix))
		answer, sampled, err := x.post(ctx, c)
		if err != nil {
			return err
		}
		tokens := make([]sdk.Token, len(sampled.IDs))
		finished := sampled.Finish == "stop" || len(tokens) == x.MaxTokens
		for i, id := range sampled.IDs {
			last := i == len(tokens)-1
			if id < 0 || int(id) >= x.model.VocabSize() || x.model.Ends(id) && !(last && finished) {
				return malformed(fmt.Errorf("token %d cannot be in it", id))
			}
			tokens[i] = sdk.Token{ID: id, Bytes: x.model.Bytes(id), LogProb: sampled.LogProbs.Values[i], End: x.model.Ends(id)}
			position := len(x.Prefix) + i + 1
			if _, listed := slices.BinarySearch(x.Positions, position); listed || last && finished {
				if tokens[i].States, err = answer.Transfer.Part.at(x.Request, position, x.model.Info().Width); err != nil {
					return malformed(err)
				}
			}
		}
		if err := x.deliver(tokens, answer); err != nil || finished {
			return err
		}
		x.Prefix, x.MaxTokens = slices.Concat(x.Prefix, sampled.IDs), x.MaxTokens-len(tokens)
	}
}

// reread has the server read up to the last state, and drops the token that it samples from that.
func (x *exchange) reread(ctx context.Context) error {
	if len(x.Positions) == 0 {
		return nil
	}
	c := newCompletion(sdk.Request{
		Prompt: x.Prompt, Prefix: x.Prefix[:slices.Max(x.Positions)-1], MaxTokens: 1, Sampling: sdk.Sampling{TopP: 1},
	}, nil)
	c.Transfer = newAsk(x.Request, 0)
	answer, _, err := x.post(ctx, c)
	if err != nil {
		return err
	}
	tokens := make([]sdk.Token, len(x.Positions))
	for i, position := range x.Positions {
		if tokens[i].States, err = answer.Transfer.Part.at(x.Request, position, x.model.Info().Width); err != nil {
			return malformed(err)
		}
	}
	return x.deliver(tokens, answer)
}

func (x *exchange) deliver(tokens []sdk.Token, answer reply) error {
	tokens[0].Prefilled = answer.prefilled()
	for batch := range slices.Chunk(tokens, max(1, batchBytes/max(1, 2*x.model.Info().Width*len(x.Layers)))) {
		if err := x.emit(batch); err != nil {
			return err
		}
	}
	return nil
}

// post waits for a reply. States do not stream, so meanwhile it emits no tokens whenever the servers have made progress.
func (x *exchange) post(ctx context.Context, c completion) (reply, choice, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var answer reply
	done := make(chan error, 1)
	call, progress := x.call(c), x.pool.Progress()
	go func() { done <- x.pool.Post(ctx, call, &answer) }()
	for {
		select {
		case err := <-done:
			if err != nil {
				return reply{}, choice{}, err
			}
			only, err := answer.only(c)
			return answer, only, malformed(err)
		case <-time.After(x.generator.heartbeat):
		}
		if now := x.pool.Progress(); now != progress {
			progress = now
			if err := x.emit(nil); err != nil {
				return reply{}, choice{}, err
			}
		}
	}
}

func (x *exchange) call(c completion) vllm.Call {
	var problem maphash.Hash
	problem.SetSeed(affinitySeed)
	for _, id := range x.Prompt {
		maphash.WriteComparable(&problem, id)
	}
	return vllm.Call{
		Path: "/v1/completions", Key: problem.Sum64(), Given: c.Prompt, New: c.MaxTokens,
		Body: func(s vllm.Served) (any, error) {
			c.Model = s.Name
			return c, cmp.Or(s.Fits(len(c.Prompt)+c.MaxTokens), x.generator.checkStates(s, x.Layers))
		},
	}
}

func malformed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("a server's reply is not what vLLM 0.32 gives: %w", err)
}
