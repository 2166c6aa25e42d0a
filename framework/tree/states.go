package tree

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ivfx/framework/store"
	"ivfx/sdk"
)

func onStride(position int, strides []int) bool {
	return slices.ContainsFunc(strides, func(stride int) bool { return position == 1 || position%stride == 0 })
}

// States returns the states that stand for a node: those of tokens 1, stride,
// 2·stride, … and the last. Any that generation did not keep cost one forward pass.
func (t *Tree) States(ctx context.Context, n Node, layers []int, stride int) ([]sdk.State, error) {
	states, tokens := blankStates(n.Len(), []int{stride}), n.Tokens()
	missing, err := t.loadStates(tokens, layers, states)
	if err != nil || len(missing) == 0 {
		return states, err
	}
	// One pass serves every value function.
	if err := t.reread(ctx, n, union(layers, t.Policy.layers), union([]int{stride}, t.Policy.strides)); err != nil {
		return nil, err
	}
	// From the store again, so that equal prefixes get equal states whoever read them first.
	_, err = t.loadStates(tokens, layers, states)
	return states, err
}

// blankStates returns the states of a prefix that any of the strides reads, with only their positions.
func blankStates(length int, strides []int) (states []sdk.State) {
	for position := 1; position <= length; position++ {
		if position == length || onStride(position, strides) {
			states = append(states, sdk.State{Position: position})
		}
	}
	return states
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

// reread stores those of a node's states that are missing. Readers of one branch take turns, so none is read twice.
func (t *Tree) reread(ctx context.Context, n Node, layers, strides []int) error {
	n.branch.rereading.Lock()
	defer n.branch.rereading.Unlock()
	tokens := n.Tokens()
	positions, err := t.loadStates(tokens, layers, blankStates(n.Len(), strides))
	if err != nil || len(positions) == 0 {
		return err
	}
	request := sdk.Request{
		Prompt: t.prompt, Prefix: tokens[:slices.Max(positions)],
		Sampling: t.Policy.Config.Sampling, Layers: layers, Positions: positions,
	}
	var read [][]sdk.Vector
	err = t.Policy.generate(ctx, request, func(token sdk.Token) error {
		read = append(read, token.States)
		return nil
	})
	if err != nil {
		return err
	}
	if len(read) != len(positions) {
		return fmt.Errorf("%s reread %d states of the %d asked for", t.Policy.statesFrom(), len(read), len(positions))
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
			return fmt.Errorf("%s returned a state that is not %d layers of %d values", t.Policy.statesFrom(), len(layers), width)
		}
		for j, layer := range layers {
			if err := t.Store().KeepState(t.Key, key, layer, vectors[j]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Policy) statesFrom() string { return cmp.Or(p.Config.States, p.Config).Address() }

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
