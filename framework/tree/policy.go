package tree

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"ivfx/framework/answer"
	"ivfx/framework/config"
	"ivfx/framework/dataset"
	"ivfx/framework/store"
	"ivfx/sdk"
)

// An Engine is a configured generator.
type Engine struct {
	sdk.Generator
	Capacity sdk.Capacity
	Identity store.Key    // of the model's content and precision
	Load     func() error // precedes every request, and has no time limit

	// Name and Digest stand for the model at any precision, on any back end.
	Name, Digest string
}

// A Policy is a model, a way to prompt it and sampling settings.
type Policy struct {
	Config *config.Generator
	Engine Engine
	Model  sdk.Model
	Reader *Engine // reads its states, if Engine is not to be asked for any

	// Patience is how long the generator may yield nothing, on any request, before it counts as hung.
	Patience time.Duration

	forest          *Forest
	activity        activity
	layers, strides []int
}

// Policy binds a generator block to its engine. It loads no model that the store has seen.
func (f *Forest) Policy(ctx context.Context, block *config.Generator, engine Engine) (*Policy, error) {
	record := store.Record[sdk.Model]{Kind: "model", Key: engine.Identity}
	model, err := record.Once(f.store, func() (sdk.Model, error) { return engine.Model(ctx) })
	if err != nil {
		return nil, err
	}
	return &Policy{Config: block, Engine: engine, Model: model, Patience: 15 * time.Minute, forest: f}, nil
}

// Capture has all later generation store these states too, so that one pass serves
// every value function. It must not be called while the policy generates.
func (p *Policy) Capture(layers []int, stride int) {
	p.layers = union(p.layers, layers)
	p.strides = union(p.strides, []int{stride})
}

// Layers returns those that the policy captures.
func (p *Policy) Layers() []int { return p.layers }

// ReadWith has the engine of another policy, or a twin of it, reread all states. No key depends on that.
func (p *Policy) ReadWith(other *Policy, reader Engine) error {
	own, theirs, address := p.Engine, other.Engine, other.Config.Address()
	switch {
	case other.Model.Depth == 0:
		return p.Config.Errorf("states", "%s has no hidden states to read", address)
	case own.Digest != theirs.Digest:
		return p.Config.Errorf("states", "it runs %s (%.8s), but %s runs %s (%.8s); give both the same model setting",
			own.Name, own.Digest, address, theirs.Name, theirs.Digest)
	}
	p.Reader, p.Model.Depth, p.Model.Width = &reader, other.Model.Depth, other.Model.Width
	if limit := other.Model.Context; limit > 0 {
		p.Model.Context = min(cmp.Or(p.Model.Context, limit), limit)
	}
	return nil
}

// Tree returns the samples of one problem, whose answers are read by extractor.
func (p *Policy) Tree(ctx context.Context, problem dataset.Problem, extractor answer.Extractor) (*Tree, error) {
	c := p.Config
	prompt := sdk.Prompt{Form: sdk.Chat, System: c.System, Text: problem.Prompt}
	opened := p.Model.OpensThinking
	if !c.Chat {
		prompt.Form = sdk.Plain
		opened = strings.HasSuffix(strings.TrimSpace(prompt.Text), answer.OpenThinking)
	}
	tokens, err := p.encode(ctx, prompt)
	if err != nil {
		return nil, err
	}
	if limit := p.Model.Context; limit > 0 && len(tokens)+c.MaxTokens > limit {
		return nil, c.Errorf("max_tokens", "the prompt of the problem on line %d has %d tokens and max_tokens is %d, "+
			"but the model's context holds %d; lower max_tokens, or shorten the prompt", problem.Line, len(tokens), c.MaxTokens, limit)
	}
	s := c.Sampling
	stops := slices.Compact(slices.Sorted(slices.Values(c.Stop)))
	key := store.Hash("tree", p.Engine.Identity, store.PrefixKeys(tokens, len(tokens))[0],
		s.Temperature, s.TopK, s.TopP, s.MinP, c.MaxTokens, stops, c.Seed)
	return &Tree{
		Key: key, Problem: problem, Policy: p,
		extractor: extractor, gold: answer.Gold(problem.Gold), prompt: tokens, opensThinking: opened,
	}, nil
}

// A Closing is text that a roll-out is forced to begin with.
type Closing struct {
	Text   string
	Tokens []int32
}

// Closing encodes a closing phrase.
func (p *Policy) Closing(ctx context.Context, text string) (Closing, error) {
	tokens, err := p.encode(ctx, sdk.Prompt{Form: sdk.Continuation, Text: text})
	return Closing{Text: text, Tokens: tokens}, err
}

func (p *Policy) encode(ctx context.Context, prompt sdk.Prompt) ([]int32, error) {
	key := store.Hash(p.Engine.Identity, prompt.Form, prompt.System, prompt.Text)
	return store.Record[[]int32]{Kind: "prompt", Key: key}.Once(p.forest.store, func() ([]int32, error) {
		tokens, err := p.Engine.Encode(ctx, prompt)
		if err == nil && len(tokens) == 0 {
			err = fmt.Errorf("%s encoded %.40q as no tokens", p.Config.Address(), prompt.Text)
		}
		return tokens, err
	})
}
