package plan

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"ivfx/framework/config"
	"ivfx/framework/store"
	"ivfx/framework/tree"
)

const (
	observedTrees = 64 // of each piece of work
	usualWidth    = 4096

	// What the store takes, beside the states themselves.
	tokenBytes   = 17 // its id, size, text and log-probability
	rolloutBytes = 13
	requestBytes = 250
	stateSlack   = 1.15
)

// habits are the lengths of a policy's stored samples.
type habits struct {
	*Policy
	completions []int            // rising
	rollouts    map[string][]int // by closing
}

func observe(policy *Policy, work []Work) (*habits, error) {
	h, seen := &habits{Policy: policy, rollouts: map[string][]int{}}, map[store.Key]bool{}
	for _, w := range work {
		for _, p := range spread(w.Problems, observedTrees) {
			if w.Policy != policy || seen[p.Key] {
				continue
			}
			seen[p.Key] = true
			branches, err := policy.Lengths(p.Key)
			if err != nil {
				return nil, err
			}
			for _, b := range branches {
				if b.Finished && b.Kind == tree.RootKind {
					h.completions = append(h.completions, b.Tokens)
				} else if b.Closing != "" {
					h.rollouts[b.Closing] = append(h.rollouts[b.Closing], b.Tokens)
				}
			}
		}
	}
	slices.Sort(h.completions)
	return h, nil
}

// end draws the length of a completion that has passed the given one.
func (h *habits) end(rng *rand.Rand, past int) int {
	first, _ := slices.BinarySearch(h.completions, past+1)
	if longer := h.completions[first:]; len(longer) > 0 {
		return longer[rng.IntN(len(longer))]
	}
	return h.MaxTokens
}

// rollout draws how many tokens follow a cut.
func (h *habits) rollout(rng *rand.Rand, r *config.Labels, cut int) int {
	tokens := h.end(rng, cut) - cut
	if closed := h.rollouts[closingOf(r)]; len(closed) > 0 {
		tokens = closed[rng.IntN(len(closed))]
	}
	return min(tokens, cmp.Or(r.RolloutTokens, tokens))
}

// cost is that of one request to a branch that keeps its states, the last token's too.
func (h *habits) cost(tokens int) Cost {
	if tokens == 0 {
		return Cost{}
	}
	states := h.StatesPerToken * float64(tokens)
	if h.StatesPerToken > 0 {
		states++
	}
	return Cost{int64(tokens), int64(requestBytes+tokens*tokenBytes) + int64(states*stateSlack*2*float64(cmp.Or(h.StateWidth, usualWidth)))}
}

func rolloutCost(tokens int) Cost {
	return Cost{int64(tokens), int64(requestBytes + tokens*rolloutBytes)}
}

func (h *habits) notes() (notes []string) {
	if len(h.completions) == 0 {
		notes = append(notes, fmt.Sprintf("%s has no stored sample, so its tokens are an upper bound: each completion counts as %s.",
			h.Address(), count(h.MaxTokens)))
	} else {
		lengths := make([]float64, len(h.completions))
		for i, length := range h.completions {
			lengths[i] = float64(length)
		}
		notes = append(notes, fmt.Sprintf("%s is estimated from %s stored completions, of %s tokens on average.",
			h.Address(), count(len(lengths)), count(int(stat.Mean(lengths, nil)+0.5))))
	}
	if h.StatesPerToken > 0 && h.StateWidth == 0 {
		notes = append(notes, fmt.Sprintf("%s has never been loaded, so a state counts as %s values.", h.Address(), count(usualWidth)))
	}
	return notes
}
