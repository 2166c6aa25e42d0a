package vllm

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"ivfx/sdk"
)

const (
	maxStops       = 4    // vLLM refuses more
	minTemperature = 0.01 // vLLM raises any lower one to it, but for 0
)

// A completion is the body of /v1/completions. No field of the policy may be omitted,
// or the server would take it from the model's generation_config.json.
type completion struct {
	Model     string  `json:"model"`
	Prompt    []int32 `json:"prompt"`
	MaxTokens int     `json:"max_tokens"`
	Seed      int64   `json:"seed"`

	Temperature       float64 `json:"temperature"`
	TopK              int     `json:"top_k"`
	TopP              float64 `json:"top_p"`
	MinP              float64 `json:"min_p"`
	RepetitionPenalty float64 `json:"repetition_penalty"`
	PresencePenalty   float64 `json:"presence_penalty"`
	FrequencyPenalty  float64 `json:"frequency_penalty"`
	Watermarking      bool    `json:"watermarking"`

	// The server's own idea of the end of text gives way to EndTokens.
	IgnoreEOS   bool     `json:"ignore_eos"`
	EndTokens   []uint32 `json:"stop_token_ids"`
	Stop        []string `json:"stop"`
	SkipSpecial bool     `json:"skip_special_tokens"` // a stop string may be a special token

	Alternatives int            `json:"logprobs"`                   // 0 gives the log-probability of the sampled token alone
	NameByID     bool           `json:"return_tokens_as_token_ids"` // which a server with no tokenizer can do
	ReturnIDs    bool           `json:"return_token_ids"`
	Transfer     *transfer[ask] `json:"kv_transfer_params,omitzero"`
}

// transfer is where the module's part of a request or a reply goes.
type transfer[T any] struct {
	Part T `json:"ivfx"`
}

// A reply is what is read of the server's answer.
type reply struct {
	Choices []choice `json:"choices"`
	Usage   struct {
		Prompt  int `json:"prompt_tokens"`
		Details *struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
	Transfer transfer[rows] `json:"kv_transfer_params"`
}

type choice struct {
	IDs      []int32 `json:"token_ids"`
	Finish   string  `json:"finish_reason"`
	LogProbs struct {
		Values []float32 `json:"token_logprobs"`
	} `json:"logprobs"`
}

func newCompletion(r sdk.Request, ends []uint32) completion {
	// The host finds the stop strings that are left out, since it decides where a completion ends.
	stops := slices.DeleteFunc(slices.Clone(r.Stop), func(stop string) bool { return stop == "" || !utf8.ValidString(stop) })
	s := r.Sampling
	return completion{
		Prompt: slices.Concat(r.Prompt, r.Prefix), MaxTokens: r.MaxTokens, Seed: r.EngineSeed(),
		Temperature: s.Temperature, TopK: s.TopK, TopP: s.TopP, MinP: s.MinP, RepetitionPenalty: 1,
		IgnoreEOS: true, EndTokens: ends, Stop: stops[max(0, len(stops)-maxStops):], ReturnIDs: true, NameByID: true,
	}
}

// checkSampling refuses the policies that vLLM would replace by others. It applies
// min-p first, which makes no difference to top-k, but moves the cut of top-p.
func checkSampling(s sdk.Sampling) error {
	switch {
	case s.Temperature == 0:
		return nil
	case s.Temperature < minTemperature:
		return fmt.Errorf("vLLM cannot sample at a temperature between 0 and %g; set temperature to one of those", minTemperature)
	case s.MinP > 0 && s.TopP < 1:
		return errors.New("vLLM applies min_p before top_p, which is another policy than ivfx's; set top_p = 1 or min_p = 0")
	}
	return nil
}

// only returns the reply's choice, if it is a whole answer to c.
func (r reply) only(c completion) (choice, error) {
	if len(r.Choices) != 1 {
		return choice{}, fmt.Errorf("it has %d choices", len(r.Choices))
	}
	switch only := r.Choices[0]; {
	case r.Usage.Prompt != len(c.Prompt):
		return only, fmt.Errorf("it follows %d of the %d tokens given", r.Usage.Prompt, len(c.Prompt))
	case len(only.IDs) == 0 || len(only.IDs) > c.MaxTokens || len(only.LogProbs.Values) != len(only.IDs):
		return only, fmt.Errorf("it has %d token ids and %d log-probabilities, where 1 to %d were asked for", len(only.IDs), len(only.LogProbs.Values), c.MaxTokens)
	default:
		return only, nil
	}
}

// prefilled is 0 where the server does not say what it had cached.
func (r reply) prefilled() int {
	if r.Usage.Details == nil {
		return 0
	}
	return r.Usage.Prompt - r.Usage.Details.Cached
}
