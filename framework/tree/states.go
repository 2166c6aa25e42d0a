package tree

import (
	"context"
	"fmt"
	"slices"

	"ivfx/framework/store"
	"ivfx/sdk"
)

func onStride(position, stride int) bool { return position == 1 || position%stride == 0 }

// States returns the states that stand for a node: those of tokens 1, stride,
// 2·stride, … and the last. Any that generation did not keep cost one forward pass.
func (t *Tree) States(ctx context.Context, n Node, layers []int, stride int) ([]sdk.State, error) {
	var states []sdk.State
	for position := 1; position <= n.Len(); position++ {
		if onStride(position, stride) || position == n.Len() {
			states = append(states, sdk.State{Position: position})
		}
	}
	tokens := n.Tokens()
	missing, err := t.loadStates(tokens, layers, states)
	if err != nil || len(missing) == 0 {
		return states, err
	}
	if err := t.reread(ctx, tokens, layers, missing); err != nil {
		return nil, err
	}
	// From the store again, so that equal prefixes get equal states whoever read them first.
	_, err = t.loadStates(tokens, layers, states)
	return states, err
}

// loadStates fills in the layers of states, and returns the positions that lack one.
func (t *Tree) loadStates(tokens []int32, layers []int, states []sdk.State) (missing []int, err error) {
	for i, key := range stateKeys(tokens, states) {
		state := &states[i]
		for _, layer := range layers[len(state.Layers):] {
			vector, err := t.Store().State(t.Key, key, layer)
			if err != nil {
				return nil, err
			}
			if vector == nil {
				missing = append(missing, state.Position)
				break
			}
			state.Layers = append(state.Layers, vector)
		}
	}
	return missing, nil
}

// reread stores the states at positions, with every other layer that the policy captures.
func (t *Tree) reread(ctx context.Context, tokens []int32, layers, positions []int) error {
	layers = union(layers, t.Policy.layers)
	request := sdk.Request{
		Prompt: t.prompt, Prefix: tokens[:slices.Max(positions)],
		Sampling: t.Policy.Config.Sampling, Layers: layers, Positions: positions,
	}
	var read [][]sdk.Vector
	err := t.Policy.generate(ctx, request, func(token sdk.Token) error {
		read = append(read, token.States)
		return nil
	})
	if err != nil {
		return err
	}
	if len(read) != len(positions) {
		return fmt.Errorf("%s reread %d states of the %d asked for", t.Policy.Config.Address(), len(read), len(positions))
	}
	states := make([]sdk.State, len(positions))
	for i, position := range positions {
		states[i] = sdk.State{Position: position, Layers: read[i]}
	}
	return t.keepStates(tokens, layers, states)
}

func (t *Tree) keepStates(tokens []int32, layers []int, states []sdk.State) error {
	width := t.Policy.Model.Width
	for i, key := range stateKeys(tokens, states) {
		vectors := states[i].Layers
		if len(vectors) != len(layers) || slices.ContainsFunc(vectors, func(v sdk.Vector) bool { return len(v) != 2*width }) {
			return fmt.Errorf("%s returned a state that is not %d layers of %d values", t.Policy.Config.Address(), len(layers), width)
		}
		for j, layer := range layers {
			if err := t.Store().KeepState(t.Key, key, layer, vectors[j]); err != nil {
				return err
			}
		}
	}
	return nil
}

// stateKeys hashes what each state depends on: the tokens before the one sampled from it.
func stateKeys(tokens []int32, states []sdk.State) []store.Key {
	lengths := make([]int, len(states))
	for i, state := range states {
		lengths[i] = state.Position - 1
	}
	return store.PrefixKeys(tokens, lengths...)
}

func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
