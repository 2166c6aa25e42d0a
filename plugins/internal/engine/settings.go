package engine

import (
	"context"
	"slices"

	"ivfx/plugins/internal/llama"
	"ivfx/plugins/internal/llamalib"
	"ivfx/sdk"
)

// Settings are those of every block that runs a model on llama.cpp.
type Settings struct {
	Precision   string `json:"precision" doc:"\"q8_0\" or \"q4_0\" quantises the model. The default keeps the published weights."`
	Backend     string `json:"backend" ivfx:"operational" doc:"\"cuda\", \"vulkan\", \"metal\" or \"cpu\". The default is the first of these that works."`
	Threads     int    `json:"threads" ivfx:"operational" doc:"Threads for sampling, and for the forward pass on the CPU. 0 is one for each core that is free."`
	CacheTokens int    `json:"cache_tokens" ivfx:"operational" doc:"Tokens that the KV cache holds, or more if one request needs it. 0 is 32768 on the CPU, and goes by free memory on a GPU."`
	Library     string `json:"library" ivfx:"operational" doc:"A folder with llama.cpp v0.9.0, in place of the download."`

	outlook sdk.Outlook
}

// Expect makes a plugin that embeds the settings an [sdk.Expecter]. It must precede [Start].
func (s *Settings) Expect(o sdk.Outlook) { s.outlook = o }

// OpenModel opens the model that o names. The settings fill in the rest of o.
func (s Settings) OpenModel(ctx context.Context, o llama.Options) (*llama.Model, error) {
	return llama.Open(ctx, s.complete(o))
}

// FetchModel prepares for OpenModel on a machine with no network, as an [sdk.Fetcher] does.
func (s Settings) FetchModel(ctx context.Context, o llama.Options) error {
	return llama.Fetch(ctx, s.complete(o))
}

func (s Settings) complete(o llama.Options) llama.Options {
	o.Precision, o.Library, o.Backend = s.Precision, s.Library, llamalib.Backend(s.Backend)
	return o
}

// Check blames the first setting that is out of range.
func (s Settings) Check() error {
	switch {
	case s.Threads < 0 || s.Threads > 512:
		return sdk.Invalid("threads", "must be from 0 to 512")
	case s.CacheTokens != 0 && s.CacheTokens < cellStep:
		return sdk.Invalid("cache_tokens", "must be at least %d, or 0 to suit the hardware", cellStep)
	case s.Backend != "" && !slices.Contains(llamalib.Backends, llamalib.Backend(s.Backend)):
		return sdk.Invalid("backend", "must be one of %q, or left out", llamalib.Backends)
	}
	return llama.CheckPrecision(s.Precision)
}
