package llamacpp

import (
	"bytes"
	"context"
	"slices"
	"time"

	"ivfx/plugins/internal/llama"
	"ivfx/sdk"
)

// flushEvery is how often a running job shows its progress.
const flushEvery = time.Second

// A job is one request. The engine owns it until it closes flushed.
type job struct {
	sdk.Request
	ctx context.Context

	tokens    []int32 // the prompt and the completion, as far as the model must read them
	at        *node   // the longest prefix of tokens that it has reached
	reread    int     // of Positions, in a request for no new tokens
	text      []byte  // generated so far
	prefilled int     // since the last token
	finished  bool

	ready     []sdk.Token
	lastFlush time.Time
	flushed   chan []sdk.Token
	err       error
}

func newJob(ctx context.Context, r sdk.Request) *job {
	j := &job{
		Request: r, ctx: ctx, tokens: slices.Concat(r.Prompt, r.Prefix),
		lastFlush: time.Now(), flushed: make(chan []sdk.Token, 1),
	}
	if r.MaxTokens == 0 {
		if j.finished = len(r.Positions) == 0; !j.finished {
			j.tokens = j.tokens[:j.depthOf(slices.Max(r.Positions))]
		}
	}
	return j
}

// depthOf returns the depth of the node from which the token at a position is sampled.
func (j *job) depthOf(position int) int { return len(j.Prompt) + position - 1 }

// target is the depth of the next node whose output the job needs.
func (j *job) target() int {
	if j.MaxTokens == 0 {
		return j.depthOf(j.Positions[j.reread])
	}
	return len(j.tokens)
}

// needsOutput reports whether the job needs the output of its node at some depth.
func (j *job) needsOutput(depth int) bool {
	if j.MaxTokens > 0 {
		return depth == len(j.tokens)
	}
	_, wanted := slices.BinarySearch(j.Positions[j.reread:], depth-len(j.Prompt)+1)
	return wanted
}

// satisfiedBy reports whether a node remembers all the output that the job needs of it.
func (j *job) satisfiedBy(n *node) bool {
	if slices.ContainsFunc(j.Layers, func(layer int) bool { return n.states[layer] == nil }) {
		return false
	}
	return j.MaxTokens == 0 || n.next != nil && n.sampling == j.Sampling
}

// advance takes the job as far as the cache allows, with no forward pass.
func (j *job) advance(model *llama.Model) {
	for !j.finished && j.descend() && j.satisfiedBy(j.at) {
		token := sdk.Token{Prefilled: j.prefilled}
		wanted := true
		if j.MaxTokens == 0 {
			j.reread++
			j.finished = j.reread == len(j.Positions)
		} else {
			wanted = j.sample(model, &token)
		}
		if wanted {
			for _, layer := range j.Layers {
				token.States = append(token.States, j.at.states[layer])
			}
		}
		j.ready, j.prefilled = append(j.ready, token), 0
	}
}

// descend follows the job's tokens down the trie, and reports whether it reached its target.
func (j *job) descend() bool {
	for j.at = j.at.surviving(); j.at.depth < j.target(); {
		child := j.at.children[j.tokens[j.at.depth]]
		if child == nil {
			return false
		}
		j.at = child
	}
	return true
}

// sample draws the next token with the job's own random number, and reports whether its states are wanted.
func (j *job) sample(model *llama.Model, token *sdk.Token) bool {
	position := len(j.tokens) - len(j.Prompt) + 1
	token.ID, token.LogProb = j.at.next.draw(j.Uniform(position))
	token.Bytes, token.End = model.Bytes(token.ID), model.Ends(token.ID)
	j.tokens, j.text = append(j.tokens, token.ID), append(j.text, token.Bytes...)

	stopped := slices.ContainsFunc(j.Stop, func(stop string) bool {
		return bytes.Contains(j.text[max(0, len(j.text)-len(token.Bytes)-len(stop)+1):], []byte(stop))
	})
	j.finished = token.End || stopped || position == len(j.Prefix)+j.MaxTokens
	_, listed := slices.BinarySearch(j.Positions, position)
	return listed || j.finished
}

// flush hands over the tokens so far, if that is due. Even none shows that a long prompt is being read.
func (j *job) flush(now time.Time) {
	if now.Sub(j.lastFlush) < flushEvery || len(j.ready) == 0 && j.prefilled == 0 {
		return
	}
	select {
	case j.flushed <- j.ready:
		j.ready, j.lastFlush = nil, now
	default: // a slow reader must not hold up the batch
	}
}

func (j *job) end(err error) {
	j.err = err
	close(j.flushed)
}

// deliver emits the job's tokens until it ends.
func (j *job) deliver(emit func([]sdk.Token) error) error {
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
