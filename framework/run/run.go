// Package run carries out an experiment: datasets, labels, training, search, tables.
package run

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"ivfx/framework/config"
	"ivfx/framework/plugin"
	"ivfx/framework/report"
	"ivfx/framework/store"
)

// The stages after which a run can stop early.
const (
	UntilLabels = "labels"
	UntilTrain  = "train"
)

var errNoTable = errors.New("the experiment has no table block, and only what a table needs is run")

// Options say where an experiment runs, and who is told of it.
type Options struct {
	Store      string      // a folder
	Until      string      // empty runs to the end
	Shard      store.Shard // a shard makes no tables, and trains nothing
	StoredOnly bool        // fails rather than load a generator or a heavy value function

	Builtins plugin.Builtins
	Progress Progress
	Log      io.Writer // takes what plugins print, and notes for the user
}

// Run does what the store lacks of all that the tables need, and returns them.
func Run(ctx context.Context, e *config.Experiment, o Options) (result report.Report, err error) {
	if len(e.Tables) == 0 {
		return result, errNoTable
	}
	start := time.Now()
	st, err := o.openStore(ctx)
	if err != nil {
		return result, err
	}
	defer func() { err = cmp.Or(err, st.Close()) }()
	if o.sharded() {
		notes := newNotes(o)
		defer func() { notes.end(cmp.Or(err, st.Commit())) }()
		o.Progress = notes
	}
	s := newSession(e, o, st)
	defer s.launcher.Close()

	blocks := e.Needed()
	if err := s.check(ctx, blocks); err != nil {
		return result, err
	}
	if err := s.prepare(ctx, blocks); err != nil {
		return result, err
	}
	if err := s.makeLabels(ctx); err != nil {
		return result, err
	}
	if o.Until != UntilLabels {
		if err := s.train(ctx); err != nil {
			return result, err
		}
	}
	if o.Until == "" {
		if result.Usage.ReusedTokens, err = s.search(ctx, blocks.ValueFns); err != nil {
			return result, err
		}
	}
	if o.Until == "" && !o.sharded() {
		if result.Tables, err = s.measure(e.Tables); err != nil {
			return result, err
		}
	}
	result.Usage.GeneratedTokens, result.Usage.PrefillTokens = s.forest.Generated(), s.forest.Prefilled()
	result.Usage.Seconds = time.Since(start).Seconds()
	return result, nil
}
