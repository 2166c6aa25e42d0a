// Package ivf is the paper's value function: an adapter that learns from roll-outs and outcomes.
package ivf

import (
	"ivfx/plugins/internal/adapter"
	"ivfx/sdk"
)

// Plugin returns valuefn "ivf" with its default settings.
func Plugin() sdk.Plugin {
	return sdk.Plugin{
		Type:     "ivf",
		Doc:      "An adapter on the generator's hidden states, trained on roll-outs and outcomes.",
		Revision: adapter.Revision,
		Impl:     adapter.New(adapter.OutcomesAndRollouts),
	}
}
