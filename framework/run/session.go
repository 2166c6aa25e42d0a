package run

import (
	"slices"

	"ivfx/framework/config"
	"ivfx/framework/dataset"
	"ivfx/framework/hub"
	"ivfx/framework/label"
	"ivfx/framework/plugin"
	"ivfx/framework/store"
	"ivfx/framework/table"
	"ivfx/framework/tree"
	"ivfx/framework/value"
)

// A session is what one command has made of an experiment's blocks.
type session struct {
	Options
	store    *store.Store // nil if there is none to validate against
	hub      *hub.Client
	launcher *plugin.Launcher

	// From check. What a validation may not start or download is absent.
	instances map[*config.PluginBlock]*plugin.Instance
	fns       map[*config.ValueFn]*value.Fn
	searchers map[*config.Searcher]*plugin.Searcher
	problems  map[*config.Dataset][]dataset.Problem
	splits    map[*config.Labels]label.Split

	// From prepare.
	forest   *tree.Forest
	policies map[*config.Generator]*tree.Policy
	planted  map[plot]*tree.Tree
	trainees []trainee
	results  map[task][]table.Result // search fills in their units
}

func newSession(e *config.Experiment, o Options, st *store.Store) *session {
	var memo hub.Memo
	if st != nil {
		memo = st
	}
	client := hub.New(memo, o.Progress.Download)
	return &session{
		Options: o, store: st, hub: client,
		launcher:  &plugin.Launcher{Builtins: o.Builtins, Declared: e.Plugins, Hub: client, Store: st, Log: o.Log},
		instances: map[*config.PluginBlock]*plugin.Instance{},
		fns:       map[*config.ValueFn]*value.Fn{},
		searchers: map[*config.Searcher]*plugin.Searcher{},
		problems:  map[*config.Dataset][]dataset.Problem{},
		splits:    map[*config.Labels]label.Split{},
		policies:  map[*config.Generator]*tree.Policy{},
		planted:   map[plot]*tree.Tree{},
		results:   map[task][]table.Result{},
	}
}

// neededBy returns the experiment without the blocks that no table depends on.
func neededBy(e *config.Experiment) *config.Experiment {
	needed := map[any]bool{}
	for _, t := range e.Tables {
		for _, column := range t.Columns {
			needed[column.Dataset], needed[column.Labels] = true, true
			if column.Labels != nil {
				needed[column.Labels.Dataset] = true
			}
		}
		for _, row := range t.Rows {
			needed[row.Generator], needed[row.Searcher], needed[row.ValueFn] = true, true, true
			if row.ValueFn != nil && row.ValueFn.Labels != nil {
				labels := row.ValueFn.Labels
				needed[labels], needed[labels.Generator], needed[labels.Dataset] = true, true, true
			}
		}
	}
	return &config.Experiment{
		Plugins: e.Plugins, Tables: e.Tables,
		Generators: only(e.Generators, needed), Datasets: only(e.Datasets, needed), Labels: only(e.Labels, needed),
		ValueFns: only(e.ValueFns, needed), Searchers: only(e.Searchers, needed),
	}
}

func only[T any](blocks []T, needed map[any]bool) []T {
	return without(blocks, func(block T) bool { return !needed[block] })
}

func without[T any](blocks []T, unwanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(blocks), unwanted)
}

// columnProblems returns a column's problems, and the dataset that says how they are graded.
func (s *session) columnProblems(c config.Column) ([]dataset.Problem, *config.Dataset) {
	if c.Labels != nil {
		return s.splits[c.Labels].Test, c.Labels.Dataset
	}
	return s.problems[c.Dataset], c.Dataset
}
