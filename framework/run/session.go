package run

import (
	"slices"

	"ivfx/framework/config"
	"ivfx/framework/dataset"
	"ivfx/framework/hub"
	"ivfx/framework/label"
	"ivfx/framework/plugin"
	"ivfx/framework/search"
	"ivfx/framework/store"
	"ivfx/framework/table"
	"ivfx/framework/tree"
	"ivfx/framework/value"
)

// A session is what one command has made of an experiment's blocks.
type session struct {
	Options
	store    *store.Store // nil if no block is resolved
	hub      *hub.Client
	launcher *plugin.Launcher

	// From check. What a validation may not start or download is absent.
	instances map[*config.PluginBlock]*plugin.Instance
	fns       map[*config.ValueFn]*value.Fn
	searchers map[*config.Searcher]*plugin.Searcher
	problems  map[*config.Dataset][]dataset.Problem
	splits    map[*config.Labels]label.Split
	assets    []hub.Asset // that the host has downloaded for itself

	// From prepare.
	forest   *tree.Forest
	policies map[*config.Generator]*tree.Policy
	planted  map[plot]*tree.Tree
	trainees []trainee
	tasks    []task
	treesOf  map[task][]*tree.Tree

	// From search.
	recorded map[config.Column][][]search.Sample // of each problem
	results  map[task][]table.Result
}

func newSession(e *config.Experiment, o Options, st *store.Store) *session {
	var memo hub.Memo
	if st != nil {
		memo = st
	}
	client := hub.New(memo, o.Progress.Download)
	return &session{
		Options: o, store: st, hub: client,
		launcher:  &plugin.Launcher{Builtins: o.Builtins, Declared: e.Plugins, Hub: client, Store: st, Log: o.Log, StoredOnly: o.StoredOnly},
		instances: map[*config.PluginBlock]*plugin.Instance{},
		fns:       map[*config.ValueFn]*value.Fn{},
		searchers: map[*config.Searcher]*plugin.Searcher{},
		problems:  map[*config.Dataset][]dataset.Problem{},
		splits:    map[*config.Labels]label.Split{},
		policies:  map[*config.Generator]*tree.Policy{},
		planted:   map[plot]*tree.Tree{},
		treesOf:   map[task][]*tree.Tree{},
		recorded:  map[config.Column][][]search.Sample{},
		results:   map[task][]table.Result{},
	}
}

func without[T any](blocks []T, unwanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(blocks), unwanted)
}

func (s *session) columnProblems(c config.Column) []dataset.Problem {
	if c.Labels != nil {
		return s.splits[c.Labels].Test
	}
	return s.problems[c.Dataset]
}
