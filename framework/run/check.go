package run

import (
	"context"
	"errors"
	"slices"

	"ivfx/framework/config"
	"ivfx/framework/dataset"
	"ivfx/framework/hub"
	"ivfx/framework/label"
	"ivfx/framework/plugin"
	"ivfx/framework/table"
	"ivfx/framework/value"
)

// check starts the plugins, reads the datasets, and reports every mistake
// that shows before a model is fetched.
func (s *session) check(ctx context.Context, e *config.Experiment) error {
	var mistakes []error
	note := func(err error) {
		same := func(seen error) bool { return seen.Error() == err.Error() }
		if err != nil && !slices.ContainsFunc(mistakes, same) {
			mistakes = append(mistakes, err)
		}
	}
	for _, block := range e.Generators {
		_, err := s.start(ctx, &block.PluginBlock)
		note(err)
	}
	for _, block := range e.ValueFns {
		note(s.checkValueFn(ctx, block))
	}
	for _, block := range e.Searchers {
		note(s.checkSearcher(ctx, block))
	}
	for _, block := range e.Datasets {
		note(s.readDataset(ctx, block))
	}
	for _, block := range e.Labels {
		if problems, ok := s.problems[block.Dataset]; ok {
			split, err := label.SplitProblems(block, problems)
			s.splits[block] = split
			note(err)
		}
	}
	for _, t := range e.Tables {
		for _, row := range t.Rows {
			note(s.checkRow(t, row))
			note(s.checkHeldOut(t, row))
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return errors.Join(mistakes...)
}

func (s *session) start(ctx context.Context, block *config.PluginBlock) (*plugin.Instance, error) {
	instance, err := s.launcher.Start(ctx, block)
	s.instances[block] = instance
	return instance, err
}

func (s *session) checkValueFn(ctx context.Context, block *config.ValueFn) error {
	instance, err := s.start(ctx, &block.PluginBlock)
	if err != nil {
		return err
	}
	remote, err := instance.ValueFn(ctx)
	if err != nil {
		return err
	}
	s.fns[block] = &value.Fn{Config: block, Plugin: remote}
	switch trains, needs := instance.Schema.Trains, remote.Needs(); {
	case trains && block.Labels == nil && block.Weights == "":
		return block.Errorf("", "it must be trained; set labels = labels.NAME, or weights = \"FILE\"")
	case !trains && block.Labels != nil:
		return block.Errorf("labels", "a valuefn of type %q does not train; leave labels out", block.Type)
	case !trains && block.Weights != "":
		return noWeights(block)
	case !needs.States && block.Layer != 0:
		return block.Errorf("layer", "a valuefn of type %q reads no states; leave layer out", block.Type)
	case block.Weights != "":
		if err := hub.Check(block.Weights, false); err != nil {
			return block.Errorf("weights", "%w", err)
		}
	case needs.Rollouts && block.Labels != nil:
		return label.CheckStride(block, block.Stride)
	}
	return nil
}

func noWeights(block *config.ValueFn) error {
	return block.Errorf("weights", "a valuefn of type %q loads no weights; leave them out", block.Type)
}

func (s *session) checkSearcher(ctx context.Context, block *config.Searcher) error {
	instance, err := s.start(ctx, &block.PluginBlock)
	if err != nil {
		return err
	}
	searcher, err := instance.Searcher(ctx)
	if err != nil {
		return err
	}
	shape := searcher.Shape()
	if min(shape.Units, shape.Roots, shape.Samples) < 1 {
		return block.Errorf("", "its plugin's shape, %+v, needs at least one unit, root and sample", shape)
	}
	if shape.Units > config.MaxSamples/max(shape.Roots, shape.Samples) {
		return block.Errorf("", "it makes more than the limit of %d samples for each problem", config.MaxSamples)
	}
	s.searchers[block] = searcher
	return nil
}

func (s *session) readDataset(ctx context.Context, block *config.Dataset) error {
	path, err := s.localFile(ctx, block.Source)
	if err != nil {
		return block.Errorf("source", "%w", err)
	}
	problems, err := dataset.Load(block, path, s.Log)
	if err != nil {
		return err
	}
	s.problems[block] = problems
	return nil
}

// localFile returns the path of a file that the host itself reads.
func (s *session) localFile(ctx context.Context, ref string) (string, error) {
	if err := hub.Check(ref, false); err != nil || !hub.IsRemote(ref) {
		return ref, err
	}
	asset, err := s.hub.File(ctx, ref)
	if err != nil {
		return "", err
	}
	s.assets = append(s.assets, asset)
	return asset.Path, s.hub.Fetch(ctx, asset)
}

func (s *session) checkRow(t *config.Table, row *config.Row) error {
	if searcher := s.searchers[row.Searcher]; searcher != nil {
		if err := table.CheckSearcher(t, row, searcher.Shape()); err != nil {
			return err
		}
	}
	if !row.Recorded {
		return nil
	}
	if fn := s.fns[row.ValueFn]; fn != nil && !fn.ReadsOnlyText() {
		return row.Errorf("valuefn", "%s reads a generator's tokens or states, and recorded samples are only text; "+
			"choose one that reads text, or set valuefn = null", row.ValueFn.Address())
	}
	for _, column := range t.Columns {
		if err := table.CheckRecorded(t, row, s.searched(row.Searcher), column.Source(), s.columnProblems(column)); err != nil {
			return err
		}
	}
	return nil
}

// checkHeldOut refuses to measure a value function on a problem that it was trained or validated on.
func (s *session) checkHeldOut(t *config.Table, row *config.Row) error {
	if row.ValueFn == nil || row.ValueFn.Labels == nil {
		return nil
	}
	labels := row.ValueFn.Labels
	seen := map[string]bool{}
	for _, p := range slices.Concat(s.splits[labels].Train, s.splits[labels].Validation) {
		seen[p.Identity()] = true
	}
	for _, column := range t.Columns {
		problems := s.columnProblems(column)
		if i := slices.IndexFunc(problems, func(p dataset.Problem) bool { return seen[p.Identity()] }); i >= 0 {
			return t.Errorf("columns", "the problem on line %d of %s is in column %s, and %s trains on it too; "+
				"part them with offset and limit, or set test there and use %s.test as the column",
				problems[i].Line, column.Source().Address(), column.Name, labels.Address(), labels.Address())
		}
	}
	return nil
}
