package config

import (
	"fmt"
	"slices"
	"strings"
)

// Narrow returns what the named tables and columns need. No name stands for all,
// and the name of a swept block for all its instances.
func (e *Experiment) Narrow(tables, columns []string) (*Experiment, error) {
	keptTables, err := named("table", e.Tables, func(t *Table) string { return t.Name }, tables)
	if err != nil {
		return nil, err
	}
	var all []Column
	for _, t := range keptTables {
		all = append(all, t.Columns...)
	}
	keptColumns, err := named("column", all, func(c Column) string { return c.Name }, columns)
	if err != nil {
		return nil, err
	}
	narrow := *e
	narrow.Tables = nil
	for _, t := range keptTables {
		part := *t
		part.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(c Column) bool { return !slices.Contains(keptColumns, c) })
		if len(part.Columns) > 0 {
			narrow.Tables = append(narrow.Tables, &part)
		}
	}
	return narrow.Needed(), nil
}

// Needed returns the experiment without the blocks that no table depends on.
func (e *Experiment) Needed() *Experiment {
	needed := map[any]bool{}
	for _, t := range e.Tables {
		for _, column := range t.Columns {
			needed[column.Source()], needed[column.Labels] = true, true
		}
		for _, row := range t.Rows {
			needed[row.Searcher], needed[row.ValueFn] = true, true
			for _, column := range t.Columns {
				needed[row.GeneratorFor(column)] = true
			}
			if row.ValueFn != nil && row.ValueFn.Labels != nil {
				labels := row.ValueFn.Labels
				needed[labels], needed[labels.Generator], needed[labels.Dataset] = true, true, true
			}
		}
	}
	for _, g := range e.Generators {
		if needed[g] {
			needed[g.States] = true
		}
	}
	return &Experiment{
		Plugins: e.Plugins, Tables: e.Tables, Slurm: e.Slurm,
		Generators: among(e.Generators, needed), Datasets: among(e.Datasets, needed), Labels: among(e.Labels, needed),
		ValueFns: among(e.ValueFns, needed), Searchers: among(e.Searchers, needed),
	}
}

func among[T any](blocks []T, set map[any]bool) []T {
	return slices.DeleteFunc(slices.Clone(blocks), func(block T) bool { return !set[block] })
}

// named returns the items that have one of the wanted names, and requires each of those to exist.
func named[T any](kind string, items []T, nameOf func(T) string, wanted []string) ([]T, error) {
	if len(wanted) == 0 {
		return items, nil
	}
	var known []string
	var kept []T
	for _, item := range items {
		name := nameOf(item)
		block, _, _ := strings.Cut(name, `["`)
		if known = append(known, name, block); slices.Contains(wanted, name) || slices.Contains(wanted, block) {
			kept = append(kept, item)
		}
	}
	slices.Sort(known)
	for _, name := range wanted {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no %s %q%s", kind, name, suggest(name, slices.Compact(known)))
		}
	}
	return kept, nil
}
