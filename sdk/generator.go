package sdk

import "context"

// MaxRequestTokens is the most new tokens that one [Request] asks for.
const MaxRequestTokens = 1024

// A Generator samples tokens from a language model, and reads its hidden states.
// It should load the model on first use, since a stored run calls no method.
type Generator interface {
	// Model describes the model.
	Model(context.Context) (Model, error)

	// Encode turns text into token ids.
	Encode(context.Context, Prompt) ([]int32, error)

	// Generate continues a prefix, or rereads one for its states. Requests are
	// stateless and concurrent: batching and cache reuse are the plugin's business.
	// It calls emit at least once a minute while it makes progress, and never
	// concurrently for one request.
	Generate(ctx context.Context, r Request, emit func([]Token) error) error
}

// Sized is optional for a [Generator], and tells the host how much to ask of it at once.
type Sized interface {
	// Capacity must not load the model.
	Capacity() Capacity
}

// Capacity bounds the work that the host keeps in flight. Zero is the host's default.
type Capacity struct {
	Requests int // enough to keep the batch full
	Tokens   int // the sum of those completions' length limits
}

// Model is what the host needs to know about a language model.
type Model struct {
	Depth   int // blocks; layers 1 to Depth can be read, and 0 means none
	Width   int // values in one hidden state
	Context int // the most tokens in a prompt and its completion

	Thinks        bool // it reasons between <think> and </think>
	OpensThinking bool // its chat prompt ends inside <think>
}

// A Prompt is text to encode.
type Prompt struct {
	Form   Form
	System string // for [Chat]; empty leaves the template's own
	Text   string
}

// Form says what surrounds the text of a [Prompt].
type Form int

const (
	Chat         Form = iota // a user's turn in the chat template, then the assistant's opening
	Plain                    // a whole prompt, after BOS if the tokenizer adds one
	Continuation             // the middle of a completion, with nothing added
)

// Sampling is applied in this order: temperature, top-k, top-p, min-p.
type Sampling struct {
	Temperature float64 // 0 is greedy
	TopK        int     // 0 is off
	TopP        float64 // 1 is off
	MinP        float64 // 0 is off
}

// A Request is token ids, which must never be templated or tokenised again.
// Positions count the tokens of the completion, from 1.
type Request struct {
	Prompt []int32
	Prefix []int32 // the completion so far

	// MaxTokens is how many tokens to add, unless the text ends or meets Stop first.
	// Zero rereads Prefix: one Token comes back for each of Positions, with only its States.
	MaxTokens int
	Sampling  Sampling

	// Seed names the branch, and is the same in each request that extends it.
	// Draw each token from [Request.Uniform], or seed an engine with [Request.EngineSeed].
	Seed uint64

	// Stop ends the request after the token that completes one of these strings.
	// It saves work only: the host decides what ends a completion.
	Stop []string

	// Layers are wanted for the tokens at Positions, which rise, and for the last token.
	// Layer k is the residual stream after k blocks, at the step that sampled the token.
	Layers    []int
	Positions []int
}

// Uniform returns the random number in [0, 1) from which the token at position is drawn.
func (r Request) Uniform(position int) float64 {
	return float64(mix(r.Seed, position)>>11) / (1 << 53)
}

// EngineSeed returns a non-negative seed for an engine that takes one for each request.
// It differs each time that a branch is extended, so no random number is replayed.
func (r Request) EngineSeed() int64 {
	return int64(mix(r.Seed, len(r.Prefix)+1) >> 1)
}

// mix is output number n of SplitMix64.
func mix(seed uint64, n int) uint64 {
	z := seed + uint64(n)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// A Token is one step of a completion.
type Token struct {
	ID      int32
	Bytes   []byte   // may end inside a character; empty at the end of text
	LogProb float32  // before temperature
	End     bool     // it is an end-of-text token, and the request's last
	States  []Vector // one for each of the request's Layers, where they were wanted

	// Prefilled counts the given tokens that the engine had to read before this one.
	// It is optional, and only reported as usage.
	Prefilled int
}
