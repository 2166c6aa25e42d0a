package tokenizer

import (
	"fmt"
	"slices"

	"ivfx/sdk"
)

// CheckRequest refuses tokens, layers and positions that a model lacks, which would fail the batch that all requests share.
func CheckRequest(r sdk.Request, info sdk.Model, vocabulary int) error {
	outside := func(low, high int) func(int) bool { return func(n int) bool { return n < low || n > high } }
	unknown := func(id int32) bool { return id < 0 || int(id) >= vocabulary }
	switch length := len(r.Prompt) + len(r.Prefix) + r.MaxTokens; {
	case len(r.Prompt) == 0:
		return fmt.Errorf("the prompt is empty")
	case r.MaxTokens < 0 || length > info.Context:
		return fmt.Errorf("a request for %d tokens in all does not fit the model's context of %d", length, info.Context)
	case slices.ContainsFunc(r.Prompt, unknown) || slices.ContainsFunc(r.Prefix, unknown):
		return fmt.Errorf("a token is not among the model's %d", vocabulary)
	case slices.ContainsFunc(r.Layers, outside(1, info.Depth)):
		return fmt.Errorf("layers %v are not among the model's, 1 to %d", r.Layers, info.Depth)
	case !slices.IsSorted(r.Positions) || r.MaxTokens == 0 && slices.ContainsFunc(r.Positions, outside(1, len(r.Prefix))):
		return fmt.Errorf("positions must rise, and lie within the completion")
	}
	return nil
}
