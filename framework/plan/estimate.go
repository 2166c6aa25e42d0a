package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"ivfx/framework/store"
)

// rehearsedUnits is about how many are tried for one group of problems.
const rehearsedUnits = 2048

// An estimation holds the cost of each piece of work.
type estimation struct {
	work          []Work
	shared, alone []Cost
	habits        map[*Policy]*habits
}

// A need is the units that one problem lacks, by the index of their work.
type need struct {
	key     store.Key
	missing map[int][]int
}

func estimate(ctx context.Context, work []Work) (*estimation, error) {
	e := &estimation{work: work, shared: make([]Cost, len(work)), alone: make([]Cost, len(work)), habits: map[*Policy]*habits{}}
	for _, group := range alike(work) {
		if err := e.rehearse(ctx, group); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// alike groups the problems that lack something by the work that they lack it for.
func alike(work []Work) (groups [][]need) {
	var needs []need
	index := map[store.Key]int{}
	for i, w := range work {
		for _, p := range w.Problems {
			if len(p.Missing) == 0 || w.Policy == nil {
				continue
			}
			if _, seen := index[p.Key]; !seen {
				index[p.Key], needs = len(needs), append(needs, need{p.Key, map[int][]int{}})
			}
			needs[index[p.Key]].missing[i] = p.Missing
		}
	}
	kinds := map[string]int{}
	for _, n := range needs {
		kind := fmt.Sprint(n.work())
		if _, seen := kinds[kind]; !seen {
			kinds[kind], groups = len(groups), append(groups, nil)
		}
		groups[kinds[kind]] = append(groups[kinds[kind]], n)
	}
	return groups
}

func (n need) work() []int { return slices.Sorted(maps.Keys(n.missing)) }

// rehearse does the work of a few of a group's problems on sketches, and scales its cost up to all.
func (e *estimation) rehearse(ctx context.Context, group []need) error {
	units := 0
	for _, missing := range group[0].missing {
		units += len(missing)
	}
	few := spread(group, max(1, min(rehearsedUnits/units, 64)))
	work, scales := group[0].work(), map[int]float64{}
	for _, i := range work {
		scales[i] = float64(lacking(group, i)) / float64(lacking(few, i))
	}
	for _, n := range few {
		s, err := e.sketch(e.work[work[0]].Policy, n.key)
		if err != nil {
			return err
		}
		for _, i := range work {
			shared, alone, err := s.do(ctx, e.work[i], n.missing[i])
			if err != nil {
				return err
			}
			e.shared[i].add(shared, scales[i])
			e.alone[i].add(alone, scales[i])
		}
	}
	return nil
}

func (e *estimation) sketch(policy *Policy, tree store.Key) (_ *sketch, err error) {
	if e.habits[policy] == nil {
		if e.habits[policy], err = observe(policy, e.work); err != nil {
			return nil, err
		}
	}
	stored, err := policy.Lengths(tree)
	return newSketch(e.habits[policy], tree, stored), err
}

func (e *estimation) notes() (notes []string) {
	for _, h := range e.habits {
		notes = append(notes, h.notes()...)
	}
	slices.Sort(notes)
	return notes
}

func lacking(needs []need, work int) (units int) {
	for _, n := range needs {
		units += len(n.missing[work])
	}
	return units
}

// spread returns up to n of items, evenly spaced.
func spread[T any](items []T, n int) (few []T) {
	for i := range min(n, len(items)) {
		few = append(few, items[i*len(items)/min(n, len(items))])
	}
	return few
}
