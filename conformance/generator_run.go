package conformance

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"ivfx/sdk"
	"ivfx/sdk/host"
)

// A run is a request, with the tokens that answered it.
type run struct {
	sdk.Request
	tokens []sdk.Token
}

func (r run) String() string {
	return fmt.Sprintf("a prompt of %d tokens, prefix %v, max tokens %d, seed %d, temperature %g, top-k %d, top-p %g, min-p %g, stop %q, layers %v, positions %v",
		len(r.Prompt), r.Prefix, r.MaxTokens, r.Seed, r.Sampling.Temperature, r.Sampling.TopK, r.Sampling.TopP, r.Sampling.MinP, r.Stop, r.Layers, r.Positions)
}

func (r run) failf(format string, args ...any) error { return given(r, fmt.Errorf(format, args...)) }

func (r run) last() sdk.Token { return r.tokens[len(r.tokens)-1] }

// ids returns those of the first n tokens.
func (r run) ids(n int) (ids []int32) {
	for _, token := range r.tokens[:n] {
		ids = append(ids, token.ID)
	}
	return ids
}

// due yields each token that must have states, with its position.
func (r run) due() iter.Seq2[int, sdk.Token] {
	return func(yield func(int, sdk.Token) bool) {
		for i, token := range r.tokens {
			position := len(r.Prefix) + i + 1
			if r.MaxTokens == 0 {
				position = r.Positions[i]
			}
			if (slices.Contains(r.Positions, position) || i+1 == len(r.tokens)) && !yield(position, token) {
				return
			}
		}
	}
}

// stopped returns how many tokens it takes to complete a stop string, or 0 if none is there.
func (r run) stopped() int {
	text := ""
	for i, token := range r.tokens {
		text += string(token.Bytes)
		if slices.ContainsFunc(r.Stop, func(stop string) bool { return strings.Contains(text, stop) }) {
			return i + 1
		}
	}
	return 0
}

// generate returns a run that is known to be well formed.
func (g *generatorSuite) generate(ctx context.Context, request sdk.Request) (run, error) {
	r, tooMany := run{Request: request}, errors.New("too many tokens")
	err := g.call(ctx, func(generator *host.Generator) error {
		return generator.Generate(ctx, request, func(tokens []sdk.Token) error {
			g.watch.touch()
			if r.tokens = append(r.tokens, tokens...); len(r.tokens) > max(r.MaxTokens, len(r.Positions)) {
				return tooMany
			}
			return nil
		})
	})
	if err == nil || errors.Is(err, tooMany) {
		err = r.wellFormed()
	}
	return r, given(r, err)
}

func (r run) wellFormed() error {
	if r.MaxTokens == 0 {
		if len(r.tokens) != len(r.Positions) {
			return fmt.Errorf("it reread %d tokens for %d positions", len(r.tokens), len(r.Positions))
		}
		return nil
	}
	for i, token := range r.tokens {
		switch {
		case !(token.LogProb <= 1e-3 && token.LogProb > -1e4):
			return fmt.Errorf("token %d has the log-probability %v", i+1, token.LogProb)
		case token.End && i < len(r.tokens)-1:
			return fmt.Errorf("it went on after token %d ended the text", i+1)
		case token.End && len(token.Bytes) > 0:
			return fmt.Errorf("its end-of-text token has the bytes %q", token.Bytes)
		}
	}
	switch n := len(r.tokens); {
	case n > r.MaxTokens:
		return fmt.Errorf("it gave more than the %d tokens asked for", r.MaxTokens)
	case n == 0 || n < r.MaxTokens && !r.last().End && r.stopped() == 0:
		return fmt.Errorf("it gave %d of %d tokens, with no end of text and no stop string", n, r.MaxTokens)
	}
	return nil
}

// generateAll makes its requests concurrently.
func (g *generatorSuite) generateAll(ctx context.Context, n int, request func(i int) sdk.Request) ([]run, error) {
	return each(n, g.width, func(i int) (run, error) { return g.generate(ctx, request(i)) })
}

// orRefused passes a check whose setting the plugin refused, which is not to ignore it.
func orRefused(err error) error {
	if refused(err) {
		return remark("refused: " + firstLine(err))
	}
	return err
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
