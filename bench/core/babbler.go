package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"ivfx/sdk"
)

const (
	width = 3584
	gold  = 7

	// The mean tokens of thinking, past the shortest, and of the reply. With the length limit,
	// a completion has about 10,000, as R1-Distill-Qwen-7B's do on AIME.
	shortestThinking, meanThinking, meanReply = 2000, 10000, 500
)

// The first tokens of a babbler's vocabulary. Ten answers follow them, and then words.
const (
	end int32 = iota
	closeThinking
	firstAnswer
	firstWord = firstAnswer + 10
)

var spellings = func() (all [][]byte) {
	all = append(all, nil, []byte("</think>"))
	for i := range firstWord - firstAnswer {
		all = append(all, fmt.Appendf(nil, ` \boxed{%d}.`, i))
	}
	for _, word := range []string{" so", " the", " value", " of", " x", " is", " =", " 1", "2", " +", ".\n\n", "Wait", ",", " let", " me", " check"} {
		all = append(all, []byte(word))
	}
	return all
}()

// A babbler thinks in random words, and has the shape of the paper's model.
type babbler struct {
	Shorten int `json:"shorten" doc:"Divides its lengths."`
}

// Capacity is what `generator "vllm"` asks for on eight GPUs.
func (*babbler) Capacity() sdk.Capacity { return sdk.Capacity{Requests: 4096, Tokens: 8 << 22} }

func (*babbler) Model(context.Context) (sdk.Model, error) {
	return sdk.Model{Depth: 28, Width: width, Context: 1 << 17, Thinks: true, OpensThinking: true}, nil
}

func (*babbler) Encode(_ context.Context, p sdk.Prompt) (tokens []int32, _ error) {
	if p.Form == sdk.Continuation {
		return []int32{firstWord, closeThinking, firstWord}, nil
	}
	for piece := range slices.Chunk([]byte(p.Text+"   "), 3) {
		tokens = append(tokens, int32(piece[0])<<16|int32(piece[len(piece)/2])<<8|int32(piece[len(piece)-1]))
	}
	return tokens, nil
}

func (b *babbler) Generate(_ context.Context, r sdk.Request, emit func([]sdk.Token) error) error {
	rng := rand.NewChaCha8([32]byte(fmt.Appendf(nil, "%032d", r.EngineSeed())))
	thinking, last := !slices.Contains(r.Prefix, closeThinking), firstWord
	if len(r.Prefix) > 0 {
		last = r.Prefix[len(r.Prefix)-1]
	}
	tokens, wanted := make([]sdk.Token, 0, r.MaxTokens), r.Positions
	for position := len(r.Prefix) + 1; len(tokens) < r.MaxTokens && last != end; position++ {
		last = next(last, thinking, position*b.Shorten, r.Uniform(position)/float64(b.Shorten))
		thinking = thinking && last != closeThinking
		token := sdk.Token{ID: last, Bytes: spellings[last], LogProb: -0.5, End: last == end}
		asked := len(wanted) > 0 && wanted[0] == position
		if asked {
			wanted = wanted[1:]
		}
		if asked || token.End || len(tokens)+1 == r.MaxTokens {
			for range r.Layers {
				token.States = append(token.States, state(rng))
			}
		}
		tokens = append(tokens, token)
	}
	return emit(tokens)
}

func next(last int32, thinking bool, position int, u float64) int32 {
	switch digits := int32(u * (1 << 30)); {
	case last >= firstAnswer && last < firstWord:
		return end
	case thinking && position > shortestThinking && u < 1.0/meanThinking:
		return closeThinking
	case !thinking && u < 0.5/meanReply:
		return firstAnswer + gold
	case !thinking && u < 1.0/meanReply:
		return firstAnswer + digits%10
	default:
		return firstWord + digits%(int32(len(spellings))-firstWord)
	}
}

// state is random bfloat16 values between -2 and 2.
func state(rng *rand.ChaCha8) sdk.Vector {
	vector := make(sdk.Vector, 2*width)
	rng.Read(vector)
	for i := 1; i < len(vector); i += 2 {
		vector[i] = vector[i]&0x80 | 0x3f
	}
	return vector
}
