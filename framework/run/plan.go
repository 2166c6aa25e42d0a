package run

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ivfx/framework/config"
	"ivfx/framework/plan"
	"ivfx/framework/store"
)

// Plan says what an experiment would do and cost, with no model, no network and no write to the store.
// It starts the command of a plugin block only if that is trusted.
func Plan(ctx context.Context, e *config.Experiment, o Options, trust bool) (p plan.Plan, err error) {
	err = surveying(ctx, e, o, trust, func(s *survey) error {
		policies := s.planPolicies()
		labels, err := s.labelWork(ctx, policies)
		if err != nil {
			return err
		}
		searches, err := s.searchWork(ctx, policies)
		if err != nil {
			return err
		}
		if p, err = plan.Make(ctx, append(labels, searches...)); err != nil {
			return err
		}
		p.StoredBytes, p.Notes = store.Size(o.Store), append(p.Notes, s.omissions()...)
		p.Rows, err = s.planRows(ctx, policies)
		return err
	})
	return p, err
}

func (s *survey) omissions() (notes []string) {
	for _, d := range without(s.unread, func(d *config.Dataset) bool { return d.Limit > 0 }) {
		notes = append(notes, fmt.Sprintf("%s is left out: it is not downloaded, and has no limit.", d.Address()))
	}
	for _, block := range pluginBlocks(s.blocks) {
		if s.instances[block] == nil {
			notes = append(notes, fmt.Sprintf("%s is unchecked, so what is stored of its work is not known; --trust would start it.", block.Address()))
		}
	}
	return notes
}

func (s *survey) planRows(ctx context.Context, policies policies) (rows []plan.Row, _ error) {
	for _, t := range s.blocks.Tables {
		for _, row := range t.Rows {
			k := taskOf(row, t.Columns[0])
			units, samples, voters := s.searched(k.searcher), 1, 1
			if !k.recorded() && (k.searcher == nil || units > 0) {
				searcher := s.unscoredMethod(k).Searcher
				units, samples = searcher.Shape().Units, searcher.Shape().Samples
				var err error
				if voters, err = plan.Voters(ctx, searcher, policies[k.generator]); err != nil {
					return nil, err
				}
			} else if !k.recorded() {
				voters = 0
			}
			budgets := row.Budgets
			if len(budgets) == 0 {
				budgets = []int{units * samples}
			}
			for _, budget := range budgets {
				rows = append(rows, plan.Row{Table: t.Name, Row: row.Name, Select: string(row.Select), Budget: budget, Voters: budget / samples * voters})
			}
		}
	}
	return rows, nil
}

// Prompts returns what each generator is given of each problem, under the same conditions as [Plan].
func Prompts(ctx context.Context, e *config.Experiment, o Options, trust bool) (prompts []plan.Prompt, err error) {
	err = surveying(ctx, e, o, trust, func(s *survey) error {
		for _, g := range s.blocks.Generators {
			for _, d := range s.datasetsOf(g) {
				for _, p := range s.problems[d] {
					if p.Line > 0 { // or else it is imagined
						prompts = append(prompts, plan.Prompt{Generator: g.Address(), Dataset: d.Address(), Line: p.Line, Chat: g.Chat, System: g.System, Text: p.Prompt})
					}
				}
			}
		}
		if len(prompts) == 0 && len(s.unread) > 0 {
			return errors.New("no dataset with prompts is downloaded; `ivfx fetch` would download them")
		} else if len(prompts) == 0 {
			return errors.New("there is no prompt, since no table needs a generator")
		}
		return nil
	})
	return prompts, err
}

func (s *survey) datasetsOf(g *config.Generator) []*config.Dataset {
	return without(s.blocks.Datasets, func(d *config.Dataset) bool {
		return !slices.ContainsFunc(s.tasks, func(k task) bool { return k.generator == g && k.column.Source() == d }) &&
			!slices.ContainsFunc(s.blocks.Labels, func(l *config.Labels) bool { return l.Generator == g && l.Dataset == d })
	})
}
