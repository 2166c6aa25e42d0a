package run

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/google/renameio/v2"

	"ivfx/framework/label"
	"ivfx/framework/store"
	"ivfx/framework/tree"
	"ivfx/framework/value"
)

// A trainee is a value function with labels.
type trainee struct {
	scorer    *value.Scorer
	labels    *label.Set
	labelsKey store.Key
	weights   store.Record[value.Trained]
}

// untrained returns the trainees whose weights are not stored.
func (s *session) untrained() (trainees []trainee, _ error) {
	for _, t := range s.trainees {
		if _, trained, err := t.weights.Get(s.store); err != nil {
			return nil, err
		} else if !trained {
			trainees = append(trainees, t)
		}
	}
	return trainees, nil
}

// labelJobs returns all that must be generated or reread before trainees can train.
func labelJobs(trainees []trainee) (jobs []tree.Job, _ error) {
	labelled, read := map[store.Key]bool{}, map[store.Record[bool]]bool{}
	for _, t := range trainees {
		states, err := t.labels.StateJobs(t.scorer, read)
		if err != nil {
			return nil, err
		}
		if jobs = append(jobs, states...); labelled[t.labelsKey] {
			continue
		}
		labels, err := t.labels.Jobs()
		if err != nil {
			return nil, err
		}
		labelled[t.labelsKey], jobs = true, append(jobs, labels...)
	}
	return jobs, nil
}

// makeLabels schedules all the sets at once, so that roll-outs of each kind fork from a warm cache.
func (s *session) makeLabels(ctx context.Context) error {
	trainees, err := s.untrained()
	if err != nil {
		return err
	}
	jobs, err := labelJobs(trainees)
	if err != nil {
		return err
	}
	if err := s.schedule(ctx, UntilLabels, jobs); err != nil || s.sharded() {
		return err
	}
	for _, t := range trainees {
		if err := t.labels.CheckSignal(); err != nil {
			return err
		}
	}
	return nil
}

// train gives every value function its weights, from the store if they are there.
func (s *session) train(ctx context.Context) error {
	for _, t := range s.trainees {
		trained, err := t.weights.Once(s.store, func() (value.Trained, error) { return s.fit(ctx, t) })
		if err != nil {
			return err
		}
		fn := t.scorer.Fn
		if err := fn.Load(ctx, trained.Weights); err != nil {
			return err
		}
		if s.sharded() {
			continue
		}
		if err := s.exportWeights(fn.Config.Name, trained.Weights); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) fit(ctx context.Context, t trainee) (value.Trained, error) {
	address := t.scorer.Fn.Config.Address()
	if s.sharded() {
		return value.Trained{}, fmt.Errorf("this shard's labels are stored, and %s trains on those of all; "+
			"once each has them, run with --until train and no --shard, and then the shards again", address)
	}
	end := s.Progress.Begin(Stage{Name: "train " + address})
	defer end()
	trained, err := t.scorer.Train(ctx, t.labels.Examples(ctx, t.scorer))
	if err == nil && len(trained.History) > 0 {
		best := slices.MinFunc(trained.History, func(a, b value.Epoch) int { return cmp.Compare(a.Validation, b.Validation) })
		fmt.Fprintf(s.Log, "%s: validation loss %.3f at epoch %d of %d, from %d completions\n",
			address, best.Validation, slices.Index(trained.History, best)+1, len(trained.History), t.labels.TrainingSize())
	}
	return trained, err
}

// An instance such as sweep["8"] is saved as sweep.8.
var instanceName = regexp.MustCompile(`^([^\[]*)\["(.*)"\]$`)

// exportWeights keeps a copy of a block's latest weights where `weights =` can name it.
func (s *session) exportWeights(name string, weights []byte) error {
	name = url.PathEscape(instanceName.ReplaceAllString(name, "$1.$2"))
	path := filepath.Join(s.store.Dir, "weights", name+".safetensors")
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, weights) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(path, weights, 0o666)
}
