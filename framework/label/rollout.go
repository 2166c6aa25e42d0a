package label

import (
	"context"
	"math/rand/v2"
	"strings"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"ivfx/framework/answer"
	"ivfx/framework/store"
	"ivfx/framework/tree"
)

// labels are the targets of one completion.
type labels struct {
	Outcome float64 `json:"outcome"`
	Cut     int     `json:"cut,omitempty"`   // the roll-in's length; 0 if there is none
	Value   float64 `json:"value,omitempty"` // the mean reward of its roll-outs
}

// label returns completion i of a problem, with its labels.
func (s *Set) label(ctx context.Context, t *tree.Tree, i int) (tree.Node, labels, error) {
	completion, err := t.Sample(ctx, i)
	if err != nil {
		return completion, labels{}, err
	}
	l, err := s.record(t, i).Once(t.Store(), func() (l labels, err error) {
		l.Outcome = reward(t, completion)
		if s.rollouts {
			l.Cut = cut(t, completion, s.block.Stride)
		}
		if l.Cut > 0 {
			l.Value, err = s.value(ctx, t, completion.Cut(l.Cut))
		}
		return l, err
	})
	return completion, l, err
}

// cut picks a multiple of stride that leaves room to go on: inside the thinking, or anywhere
// if there is none. It depends on the branch alone, so both kinds of labels share it.
func cut(t *tree.Tree, completion tree.Node, stride int) int {
	var choices []int
	anywhere := !t.Thinks(completion)
	for length := stride; length < completion.Len(); length += stride {
		if anywhere || t.Thinking(completion.Cut(length)) {
			choices = append(choices, length)
		}
	}
	if len(choices) == 0 {
		return 0
	}
	return choices[rand.NewPCG(store.Hash("cut", completion.Branch()).Seed(), 0).Uint64()%uint64(len(choices))]
}

// value estimates the chance that a roll-in ends in a right answer.
func (s *Set) value(ctx context.Context, t *tree.Tree, rollIn tree.Node) (float64, error) {
	closing := s.closing
	if strings.Contains(closing.Text, answer.CloseThinking) && !t.Thinking(rollIn) {
		closing = tree.Closing{} // there is no thinking to close
	}
	rewards := make([]float64, s.block.Rollouts)
	group, ctx := errgroup.WithContext(ctx)
	for i := range rewards {
		group.Go(func() error {
			rollOut, err := t.RollOut(ctx, rollIn, i, closing, s.block.RolloutTokens)
			rewards[i] = reward(t, rollOut)
			return err
		})
	}
	err := group.Wait()
	return stat.Mean(rewards, nil), err
}

func reward(t *tree.Tree, completion tree.Node) float64 {
	if t.Correct(t.Answer(completion)) {
		return 1
	}
	return 0
}
