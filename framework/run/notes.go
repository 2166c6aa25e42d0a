package run

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"ivfx/framework/store"
)

const noteInterval = 5 * time.Second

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
