package run

import (
	"context"
	"iter"
	"slices"

	"ivfx/framework/config"
	"ivfx/framework/table"
	"ivfx/framework/tree"
)

// A task is one search over one column. Rows that differ only in how they select share it.
type task struct {
	generator *config.Generator
	searcher  *config.Searcher
	valueFn   *config.ValueFn
	column    config.Column
}

func taskOf(row *config.Row, column config.Column) task {
	return task{row.Generator, row.Searcher, row.ValueFn, column}
}

func tasksOf(t *config.Table) iter.Seq2[task, *config.Row] {
	return func(yield func(task, *config.Row) bool) {
		for _, column := range t.Columns {
			for _, row := range t.Rows {
				if !yield(taskOf(row, column), row) {
					return
				}
			}
		}
	}
}

// plant finds the trees of a task.
func (s *session) plant(ctx context.Context, k task) error {
	if s.results[k] != nil {
		return nil
	}
	problems, source := s.columnProblems(k.column)
	planted, err := s.trees(ctx, s.policies[k.generator], source, problems)
	for _, t := range planted {
		s.results[k] = append(s.results[k], table.Result{Tree: t})
	}
	return err
}

// search runs the missing units of all tables at once, so that they share a warm cache.
// Heavy value functions take turns, and each is ended before the next one loads.
// It returns how many of the tokens that the searches read did not have to be generated.
func (s *session) search(ctx context.Context, tables []*config.Table) (reused int64, err error) {
	var jobs []tree.Job
	var heavy []*config.ValueFn
	heavyJobs := map[*config.ValueFn][]tree.Job{}
	for _, t := range tables {
		for task, row := range tasksOf(t) {
			missing, err := s.missingUnits(task, row)
			if err != nil {
				return 0, err
			}
			if fn := row.ValueFn; fn == nil || !s.fns[fn].Plugin.Needs().Heavy {
				jobs = append(jobs, missing...)
			} else if heavyJobs[fn] = append(heavyJobs[fn], missing...); !slices.Contains(heavy, fn) {
				heavy = append(heavy, fn)
			}
		}
	}
	before := s.forest.Generated()
	if err := s.schedule(ctx, "search", jobs); err != nil {
		return 0, err
	}
	for _, fn := range heavy {
		if err := s.schedule(ctx, "search with "+fn.Address(), heavyJobs[fn]); err != nil {
			return 0, err
		}
		s.instances[&fn.PluginBlock].Close()
	}
	for _, results := range s.results {
		for _, result := range results {
			for _, unit := range result.Units {
				reused += int64(unit.Tokens)
			}
		}
	}
	return max(0, reused-(s.forest.Generated()-before)), nil
}

// missingUnits reads a task's stored units, and returns the jobs that make the others.
func (s *session) missingUnits(k task, row *config.Row) (jobs []tree.Job, _ error) {
	results := s.results[k]
	if results[0].Units != nil {
		return nil, nil // an earlier row has the same task
	}
	method, err := s.method(row)
	if err != nil {
		return nil, err
	}
	for i := range results {
		var missing []tree.Job
		if results[i].Units, missing, err = method.Units(results[i].Tree); err != nil {
			return nil, err
		}
		jobs = append(jobs, missing...)
	}
	return jobs, nil
}

func (s *session) measure(blocks []*config.Table) ([]table.Table, error) {
	var tables []table.Table
	for _, block := range blocks {
		t := table.Table{Name: block.Name, Title: block.Title, Bootstrap: block.Bootstrap}
		for _, row := range block.Rows {
			shape := s.searchers[row.Searcher].Shape()
			budgets, err := table.Budgets(row, shape)
			if err != nil {
				return nil, err
			}
			for _, budget := range budgets {
				for _, column := range block.Columns {
					cell, err := table.Measure(block, row, column.Name, s.results[taskOf(row, column)], budget, shape.Samples)
					if err != nil {
						return nil, err
					}
					t.Cells = append(t.Cells, cell)
				}
			}
		}
		tables = append(tables, t)
	}
	return tables, nil
}
