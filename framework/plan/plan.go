// Package plan works out what an experiment has still to spend, with no model.
package plan

import (
	"context"
	"slices"
)

// A Plan is an experiment's stages and rows, and the cost of what is not stored.
type Plan struct {
	Stages []Stage `json:"stages"`
	Rows   []Row   `json:"rows"`

	Shared Cost `json:"shared"`
	Alone  Cost `json:"alone"` // if each stage generated for itself

	StoredBytes int64    `json:"stored_bytes"`
	Notes       []string `json:"notes"` // what the estimate assumes, and leaves out
}

// A Stage is one kind of work, over all the problems that it is done for.
type Stage struct {
	Name     string `json:"name"`
	Problems int    `json:"problems"`
	Total    int    `json:"total"` // completions to label, units to search, or 1 for training
	Stored   int    `json:"stored"`

	Shared Cost `json:"shared"` // beyond the stages before it
	Alone  Cost `json:"alone"`
}

// A Cost is tokens to generate, and the bytes that the store will take for them.
type Cost struct {
	Tokens int64 `json:"tokens"`
	Bytes  int64 `json:"bytes"`
}

func (c *Cost) add(more Cost, times float64) {
	c.Tokens += int64(float64(more.Tokens) * times)
	c.Bytes += int64(float64(more.Bytes) * times)
}

// A Row is one budget of one row of a table.
type Row struct {
	Table  string `json:"table"`
	Row    string `json:"row"`
	Select string `json:"select,omitempty"`
	Budget int    `json:"budget"` // in samples; 0 if that is all of each recorded pool, or its searcher is unchecked
	Voters int    `json:"voters"` // the finished completions that this budget yields
}

// Make estimates the cost of work, which is in the order in which it would run.
func Make(ctx context.Context, work []Work) (Plan, error) {
	e, err := estimate(ctx, work)
	if err != nil {
		return Plan{}, err
	}
	p := Plan{Notes: e.notes()}
	for i, w := range work {
		at := slices.IndexFunc(p.Stages, func(s Stage) bool { return s.Name == w.Stage })
		if at < 0 {
			at, p.Stages = len(p.Stages), append(p.Stages, Stage{Name: w.Stage})
		}
		stage := &p.Stages[at]
		stage.Problems += len(w.Problems)
		stage.Total += w.Units
		stage.Stored += w.storedUnits()
		stage.Shared.add(e.shared[i], 1)
		stage.Alone.add(e.alone[i], 1)
		p.Shared.add(e.shared[i], 1)
		p.Alone.add(e.alone[i], 1)
	}
	return p, nil
}
