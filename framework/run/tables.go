package run

import (
	"context"
	"iter"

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
	planted, err := trees(ctx, s.policies[k.generator], source, problems)
	for _, t := range planted {
		s.results[k] = append(s.results[k], table.Result{Tree: t})
	}
	return err
}

// search runs the missing units of all tables at once, so that they share a warm cache.
// It returns how many of the tokens that the searches read did not have to be generated.
func (s *session) search(ctx context.Context, tables []*config.Table) (reused int64, err error) {
	var jobs []tree.Job
	for _, t := range tables {
		for task, row := range tasksOf(t) {
			for i, result := range s.results[task] {
				if result.Units != nil {
					break
				}
				units, missing, err := s.methods[row].Units(result.Tree)
				if err != nil {
					return 0, err
				}
				s.results[task][i].Units, jobs = units, append(jobs, missing...)
			}
		}
	}
	before := s.forest.Generated()
	if err := s.schedule(ctx, "search", jobs); err != nil {
		return 0, err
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
