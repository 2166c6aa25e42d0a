package main

import (
	"context"

	"ivfx/sdk"
)

// A reader is a value function that asks for states, and does nothing with them.
type reader struct{}

func (*reader) Needs() sdk.Needs { return sdk.Needs{States: true} }

func (*reader) Score(_ context.Context, prefixes []sdk.Prefix) ([]sdk.Score, error) {
	return make([]sdk.Score, len(prefixes)), nil
}
