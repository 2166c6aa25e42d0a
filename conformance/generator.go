package conformance

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"ivfx/sdk"
	"ivfx/sdk/host"
)

// A generatorSuite checks a generator.
type generatorSuite struct {
	peer[*host.Generator]

	// From load.
	model  sdk.Model
	prompt []int32
	width  int // requests at once

	margin int // how many layers on each side of the usual ones are asked for too

	fork      *fork
	reference []run
}

func newGeneratorSuite(t *trial) *generatorSuite {
	g := &generatorSuite{peer: peer[*host.Generator]{trial: t}}
	g.connect = g.brief
	return g
}

// brief tells each new process its outlook. As in a run, only the first is asked for its model before that.
func (g *generatorSuite) brief(p *host.Process, ctx context.Context) (*host.Generator, error) {
	generator, err := p.Generator(ctx)
	if err == nil && g.prompt == nil {
		g.model, err = generator.Model(ctx)
	}
	if err != nil {
		return nil, err
	}
	return generator, p.Expect(ctx, sdk.Outlook{Layers: g.layers()})
}

// layers returns the only ones that are asked for: the subject's own choice,
// or else the first, the last, and the one that a run reads by default.
func (g *generatorSuite) layers() (layers []int) {
	usual := []int{1, g.model.Depth/2 + 1, g.model.Depth}
	if g.Layer != 0 {
		usual = []int{g.Layer}
	}
	for layer := 1; layer <= g.model.Depth; layer++ {
		if slices.ContainsFunc(usual, func(near int) bool { return max(layer-near, near-layer) <= g.margin }) {
			layers = append(layers, layer)
		}
	}
	return layers
}

func (g *generatorSuite) checks() []check {
	const orRefuse = ", or refuse the request with an error."
	checks := []check{
		{name: "describes its model and encodes a prompt", run: g.encodes, vital: true,
			fix: "Give the model's depth and width, or 0 for both. Encode the same text in the same way, and add nothing to a continuation."},
		answers(g),
		{name: "encodes the system text of a chat", run: g.encodesSystem,
			fix: "Put the prompt's system text into the chat template" + orRefuse},
		{name: "reads its prompt", run: g.readsPrompt,
			fix: "Encode the prompt's text, and give the model the request's prompt before its prefix."},
		{name: "generates as many tokens as asked", run: g.keepsLimit,
			fix: "Add MaxTokens tokens to the prefix, and fewer only at the end of text or at a stop string."},
		{name: "stops at the end of text", run: g.stopsAtEnd,
			fix: "Emit the end-of-text token last, marked as the end and with no bytes."},
		{name: "stops at a stop string", run: g.stopsAtString,
			fix: "End after the token that completes a stop string, which may span tokens" + orRefuse},
		{name: "continues a prefix as if it had never stopped", run: g.continues,
			fix: "Give the model the prompt's ids and then the prefix's, with no template and no second tokenisation."},
		{name: "draws the same tokens from the same seed", run: g.repeats,
			fix: "Draw each token from the request's uniform number for its position, or give the engine the request's engine seed."},
		{name: "draws other tokens from other seeds", run: g.varies,
			fix: "Let the request's seed decide each draw, and sample unless the temperature is 0."},
		{name: "draws new random numbers when it extends a branch", run: g.neverReplays,
			fix: "Mix the position into the seed, as the request's uniform number and its engine seed do."},
		{name: "draws tokens as often as their log-probabilities say", run: g.isCalibrated,
			fix: "Report the natural logarithm of each token's probability, and switch off the engine's own default top-k, top-p and penalties."},
		{name: "draws unlikely tokens too", run: g.reachesTail,
			fix: "Switch off the engine's own default top-k, top-p and min-p: a top-k of 0 means every token."},
		{name: "reports log-probabilities before temperature", run: g.reportsRawLogProbs,
			fix: "Take the log-softmax of the model's own logits, before temperature, top-k, top-p and min-p."},
		{name: "applies temperature", run: g.applies(temperature(0), temperature(0.01)),
			fix: "Divide the logits by the temperature, and take the likeliest token at 0" + orRefuse},
		{name: "applies an ordinary temperature exactly once", run: g.scales,
			fix: "Divide the logits by the request's temperature, either in the plugin or in the engine" + orRefuse},
		{name: "applies top-k", run: g.applies(topK(1), topK(2)),
			fix: "Draw only from the k likeliest tokens" + orRefuse},
		{name: "applies top-p", run: g.applies(topP(0.05), topP(0.4)),
			fix: "Draw only from the fewest likeliest tokens that have probability p" + orRefuse},
		{name: "applies min-p", run: g.applies(minP(0.95), minP(0.3)),
			fix: "Drop tokens with less than p times the likeliest one's probability" + orRefuse},
		{name: "returns the states asked for", run: g.returnsStates,
			fix: "Return a state for each layer, in the request's order, at each position and at the last token" + orRefuse},
		{name: "rereads the states that it generated", run: g.rereads,
			fix: "A token's state is from the step that sampled it, whose input is the token before. Reread one token for each position."},
	}
	for i, c := range checks {
		checks[i].run = func(ctx context.Context) error {
			if err := g.load(ctx); err != nil {
				return err
			}
			return c.run(ctx)
		}
	}
	return checks
}

// load learns, once, what every check needs.
func (g *generatorSuite) load(ctx context.Context) error {
	if g.prompt != nil {
		return nil
	}
	err := g.call(ctx, func(generator *host.Generator) error {
		g.width = min(max(generator.Capacity().Requests, concurrentCalls), 64)
		return nil
	})
	if depth := g.model.Depth; err == nil && depth > 0 && (g.Layer < 0 || g.Layer > depth) {
		err = fmt.Errorf("there is no layer %d to check: its model has layers 1 to %d", g.Layer, depth)
	}
	if err == nil {
		g.prompt, err = g.ask(ctx, "Tell me a story.")
	}
	return err
}

// ask encodes a prompt: in the chat template, unless the model has none.
func (g *generatorSuite) ask(ctx context.Context, text string) ([]int32, error) {
	tokens, err := g.encode(ctx, sdk.Prompt{Form: sdk.Chat, Text: text})
	if refused(err) {
		tokens, err = g.encode(ctx, sdk.Prompt{Form: sdk.Plain, Text: text})
	}
	if err == nil && len(tokens) == 0 {
		err = errors.New("it encoded a prompt as no tokens")
	}
	return tokens, given(quote(text), err)
}

func (g *generatorSuite) encode(ctx context.Context, p sdk.Prompt) (tokens []int32, err error) {
	err = g.call(ctx, func(generator *host.Generator) (err error) {
		tokens, err = generator.Encode(ctx, p)
		return err
	})
	return tokens, err
}

func (g *generatorSuite) encodes(ctx context.Context) error {
	if m := g.model; min(m.Depth, m.Width, m.Context) < 0 || m.Depth > 0 && m.Width == 0 {
		return fmt.Errorf("its model has depth %d, width %d and context %d", m.Depth, m.Width, m.Context)
	}
	const text = "Сколько будет 2 + 3? 🎉"
	encodings, err := each(2, 1, func(int) ([]int32, error) { return g.ask(ctx, text) })
	if err != nil {
		return err
	}
	if !slices.Equal(encodings[0], encodings[1]) {
		return given(quote(text), fmt.Errorf("it encoded one prompt as %v, then as %v", encodings[0], encodings[1]))
	}
	added, err := g.encode(ctx, sdk.Prompt{Form: sdk.Continuation})
	if len(added) > 0 {
		err = fmt.Errorf("it added the tokens %v", added)
	}
	return given("an empty continuation", err)
}

// request returns one that samples from the model's own distribution, with seed number n.
func (g *generatorSuite) request(n, maxTokens int) sdk.Request {
	return sdk.Request{
		Prompt: g.prompt, MaxTokens: maxTokens, Seed: rand.New(rand.NewPCG(uint64(n), 0)).Uint64(),
		Sampling: sdk.Sampling{Temperature: 1, TopP: 1},
	}
}
