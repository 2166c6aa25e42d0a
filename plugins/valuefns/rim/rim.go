// Package rim is the paper's baseline: the adapter of package ivf, learning from outcomes alone.
package rim

import (
	"ivfx/plugins/internal/adapter"
	"ivfx/sdk"
)

// Plugin returns valuefn "rim" with its default settings.
func Plugin() sdk.Plugin {
	return sdk.Plugin{
		Type:     "rim",
		Doc:      "An adapter on the generator's hidden states, trained on outcomes alone.",
		Revision: adapter.Revision,
		Impl:     adapter.New(adapter.Outcomes),
	}
}
