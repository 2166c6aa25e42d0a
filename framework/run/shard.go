package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"ivfx/framework/store"
)

const noteInterval = 5 * time.Second

func (o Options) sharded() bool { return o.Shard != store.Shard{} }

// openStore merges any shards before a whole run, which would otherwise generate their samples again.
func (o Options) openStore(ctx context.Context) (*store.Store, error) {
	if o.sharded() && o.Until == UntilTrain {
		return nil, errors.New("a shard does not train; run with --until train and no --shard")
	} else if o.sharded() {
		return store.OpenShard(o.Store, o.Shard)
	}
	st, err := store.Open(o.Store)
	if err != nil {
		return nil, err
	}
	if err := st.Merge(ctx, nil, func(m store.Merged) { fmt.Fprintln(o.Log, m) }); err != nil {
		return nil, errors.Join(err, st.Close())
	}
	return st, nil
}

// notes keeps a shard's progress where `ivfx status` reads it, and passes it on.
type notes struct {
	Progress
	dir   string
	shard store.Shard
	log   io.Writer

	last      store.Note
	lastStage string
	complain  sync.Once
}

func newNotes(o Options) *notes {
	n := &notes{Progress: o.Progress, dir: o.Store, shard: o.Shard, log: o.Log, lastStage: cmp.Or(o.Until, searchStage)}
	n.leave(store.Note{Stage: "start"})
	return n
}

func (n *notes) Begin(stage Stage) (end func()) {
	endOuter, ended := n.Progress.Begin(stage), make(chan struct{})
	var noting sync.WaitGroup
	noting.Go(func() {
		defer func() { n.leave(noteOf(stage)) }()
		for ticks := time.Tick(noteInterval); ; {
			n.leave(noteOf(stage))
			select {
			case <-ticks:
			case <-ended:
				return
			}
		}
	})
	return func() { close(ended); noting.Wait(); endOuter() }
}

func noteOf(stage Stage) store.Note {
	note := store.Note{Stage: stage.Name, Done: stage.Done()}
	if stage.Tokens != nil {
		note.Tokens = stage.Tokens()
	}
	return note
}

func (n *notes) end(err error) {
	note := n.last
	if note.Finished = err == nil; note.Finished {
		note.Stage, note.Done = n.lastStage, 1
	} else {
		note.Error, _, _ = strings.Cut(strings.TrimPrefix(err.Error(), "Error: "), "\n")
	}
	n.leave(note)
}

// leave fails no run: a note is only for show.
func (n *notes) leave(note store.Note) {
	n.last = note
	if err := note.Leave(n.dir, n.shard); err != nil {
		n.complain.Do(func() { fmt.Fprintf(n.log, "the status of shard %s may be out of date: %v\n", n.shard, err) })
	}
}
