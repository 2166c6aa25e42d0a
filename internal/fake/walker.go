// Package fake holds plugins whose true values are known, for tests of exactness and of faults.
package fake

import (
	"context"
	"slices"
	"strings"

	"ivfx/sdk"
)

// The vocabulary of a [Walker].
const (
	Up int32 = iota
	Down
	Right   // the right answer
	Wrong   // a wrong one
	Closing // forces an answer
	End
)

// Gold is the answer to every problem.
const Gold = "1"

var spellings = [...]string{Up: "u", Down: "d\n", Right: "=1", Wrong: "=2", Closing: "!", End: ""}

// A Walker is a generator that plays the gambler's ruin. From half its Height, it steps up or down
// by a fair coin. It answers right at the top and wrong at the bottom, then ends its text.
// So lengths vary, and a prefix at height h is worth exactly h/Height.
// After a closing it answers at once, and is right with probability (h/Height)².
type Walker struct {
	Height int `json:"height" doc:"An even number."`
	Batch  int `json:"batch" ivfx:"operational" doc:"Has no effect."`

	// Emitting, if set, sees each request before each of its tokens, and can fail it.
	Emitting func(ctx context.Context, r sdk.Request, position int) error
}

func (w *Walker) Model(context.Context) (sdk.Model, error) {
	return sdk.Model{Depth: 4, Width: 4, Context: 1 << 20}, nil
}

func (w *Walker) Encode(_ context.Context, p sdk.Prompt) (tokens []int32, _ error) {
	if p.Form == sdk.Continuation {
		return slices.Repeat([]int32{Closing}, len(p.Text)), nil
	}
	for _, r := range p.System + p.Text {
		tokens = append(tokens, r)
	}
	return tokens, nil
}

func (w *Walker) Generate(ctx context.Context, r sdk.Request, emit func([]sdk.Token) error) error {
	if r.MaxTokens == 0 {
		var reread []sdk.Token
		for _, position := range r.Positions {
			reread = append(reread, sdk.Token{States: w.States(r.Prefix[:position-1], r.Layers), Prefilled: 1})
		}
		return emit(reread)
	}
	tokens, text := slices.Clone(r.Prefix), ""
	for last := false; !last; {
		position := len(tokens) + 1
		if w.Emitting != nil {
			if err := w.Emitting(ctx, r, position); err != nil {
				return err
			}
		}
		id := w.next(tokens, r.Uniform(position))
		token := sdk.Token{ID: id, Bytes: []byte(spellings[id]), LogProb: -0.5, End: id == End}
		text += spellings[id]
		last = token.End || position == len(r.Prefix)+r.MaxTokens ||
			slices.ContainsFunc(r.Stop, func(stop string) bool { return strings.Contains(text, stop) })
		if last || slices.Contains(r.Positions, position) {
			token.States = w.States(tokens, r.Layers)
		}
		if err := emit([]sdk.Token{token}); err != nil {
			return err
		}
		tokens = append(tokens, id)
	}
	return nil
}

func (w *Walker) next(tokens []int32, u float64) int32 {
	value := w.Value(tokens)
	either := func(chance float64, yes, no int32) int32 {
		if u < chance {
			return yes
		}
		return no
	}
	switch {
	case slices.Contains(tokens, Right) || slices.Contains(tokens, Wrong):
		return End
	case slices.Contains(tokens, Closing) || value == 0 || value == 1:
		return either(value*value, Right, Wrong)
	}
	return either(0.5, Up, Down)
}

// Value is the chance that a prefix with no closing ends right.
func (w *Walker) Value(tokens []int32) float64 {
	height := w.Height / 2
	for _, token := range tokens {
		switch token {
		case Up:
			height++
		case Down:
			height--
		}
	}
	return float64(height) / float64(w.Height)
}

// States returns what follows a prefix: its value, its length, the layer and a constant.
func (w *Walker) States(prefix []int32, layers []int) (states []sdk.Vector) {
	for _, layer := range layers {
		states = append(states, sdk.NewVector([]float32{float32(w.Value(prefix)), float32(len(prefix)), float32(layer), 1}))
	}
	return states
}
