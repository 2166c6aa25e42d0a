package fake

import (
	"context"

	"ivfx/sdk"
)

// A Reciter is a generator that always writes the same tokens, then ends its text.
// It ignores stop strings, which leaves them to the host.
type Reciter struct {
	Walker
	Tokens []string
	Thinks bool // its chat prompt then ends inside <think>
}

func (r *Reciter) Model(context.Context) (sdk.Model, error) {
	return sdk.Model{Thinks: r.Thinks, OpensThinking: r.Thinks}, nil
}

func (r *Reciter) Generate(_ context.Context, request sdk.Request, emit func([]sdk.Token) error) error {
	var tokens []sdk.Token
	for i := len(request.Prefix); len(tokens) < request.MaxTokens; i++ {
		if i >= len(r.Tokens) {
			return emit(append(tokens, sdk.Token{ID: End, End: true}))
		}
		tokens = append(tokens, sdk.Token{ID: int32(100 + i), Bytes: []byte(r.Tokens[i])})
	}
	return emit(tokens)
}
