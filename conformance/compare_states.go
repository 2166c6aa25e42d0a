package conformance

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ivfx/sdk"
)

const comparedTokens = 34

// comparedPositions lie on both sides of the 16-token blocks of a cache. The last token is compared too.
var comparedPositions = []int{1, 2, 3, 8, 15, 16, 17, 24, 32}

func upTo(n int) (positions []int) {
	for i := range n {
		positions = append(positions, i+1)
	}
	return positions
}

// sample generates with states, at once, after short prompts and a long one: its own, or those of other runs.
func (g *generatorSuite) sample(ctx context.Context, like []run, positions []int) ([]run, error) {
	var prompts [][]int32
	for _, r := range like {
		prompts = append(prompts, r.Prompt)
	}
	long := strings.Repeat("A farmer has 17 sheep, sells 4, and buys twice as many as are left. ", 8) + "Tell the story."
	for _, text := range []string{"Tell me a story.", "Explain why the sky is blue.", long}[len(like):] {
		prompt, err := g.ask(ctx, text)
		if err != nil {
			return nil, err
		}
		if limit := g.model.Context; limit > comparedTokens {
			prompt = prompt[:min(len(prompt), limit-comparedTokens)]
		}
		prompts = append(prompts, prompt)
	}
	return g.withAllStates(ctx, len(prompts), func(i int) sdk.Request {
		request := g.request(i, comparedTokens)
		request.Prompt, request.Layers, request.Positions = prompts[i], g.layers(), positions
		return request
	})
}

// reread asks for the states of runs' tokens.
func (g *generatorSuite) reread(ctx context.Context, runs []run, positions []int) ([]run, error) {
	return g.withAllStates(ctx, len(runs), func(i int) sdk.Request {
		request, n := runs[i].Request, len(runs[i].tokens)
		request.Prefix, request.MaxTokens, request.Layers = runs[i].ids(n), 0, g.layers()
		request.Positions = append(slices.DeleteFunc(slices.Clone(positions), func(p int) bool { return p >= n }), n)
		return request
	})
}

// withAllStates returns runs in which each state that is due is known to be well formed.
func (g *generatorSuite) withAllStates(ctx context.Context, n int, request func(i int) sdk.Request) ([]run, error) {
	runs, err := g.generateAll(ctx, n, request)
	if err != nil {
		return nil, err
	}
	for _, r := range runs {
		for position, token := range r.due() {
			if err := g.shaped(r, position, token); err != nil {
				return nil, err
			}
		}
	}
	return runs, nil
}

func (c *pairing) canCompareStates() error {
	if c.subject.model.Depth == 0 || c.reference.model.Depth == 0 {
		return skip("one of the two has no layers to read")
	}
	if c.sampled.err != nil {
		return fmt.Errorf("the reference failed: %w", c.sampled.err)
	}
	return nil
}

func (c *pairing) rereads(ctx context.Context) error {
	if err := c.canCompareStates(); err != nil {
		return err
	}
	runs, err := c.subject.reread(ctx, c.sampled.value, comparedPositions)
	if err != nil {
		return err
	}
	return c.agree("reread", runs, c.sampled.value)
}

func (c *pairing) generates(ctx context.Context) error {
	if err := c.canCompareStates(); err != nil {
		return err
	}
	runs, err := c.subject.sample(ctx, c.sampled.value, comparedPositions)
	if err != nil {
		return err
	}
	c.subject.discard()
	reread, err := c.reference.reread(ctx, runs, upTo(comparedTokens))
	if err != nil {
		return fmt.Errorf("the reference failed: %w", err)
	}
	return c.agree("generated", runs, reread)
}
