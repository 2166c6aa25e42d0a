package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"ivfx/framework/config"
	"ivfx/framework/run"
)

// A Request is an experiment, and the command line with which jobs load it again.
type Request struct {
	Experiment *config.Experiment
	Options    run.Options

	Path            string
	Vars            []string // as NAME=VALUE
	Tables, Columns []string
	Format          string
}

// A submission is a request with its places settled.
type submission struct {
	Request
	home
	dir     string // the working directory
	program []byte // this binary
}

func newSubmission(r Request) (s *submission, err error) {
	if r.Experiment.Slurm == nil {
		return nil, errors.New(`the experiment has no slurm block; add one, as in slurm { shards = 8 }`)
	}
	if len(r.Experiment.Tables) == 0 {
		return nil, errors.New("the experiment has no table block, and only what a table needs is submitted")
	}
	if err := refuseKeys(r.Experiment.Slurm, append(os.Environ(), r.Vars...)); err != nil {
		return nil, err
	}
	s = &submission{Request: r}
	if s.home, err = homeOf(r.Options.Store); err != nil {
		return nil, err
	}
	if strings.ContainsFunc(string(s.home), func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
		return nil, fmt.Errorf("sbatch cannot log to the store %q; choose a path with no backslash and no control character", s.home)
	}
	if s.dir, err = os.Getwd(); err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err == nil {
		s.program, err = os.ReadFile(self)
	}
	return s, err
}

// newChain is the chain that does some jobs for this request.
func (s *submission) newChain(jobs []job) *chain {
	path, _ := filepath.Abs(s.Path)
	shards := s.Experiment.Slurm.Shards
	extension := map[string]string{"text": "txt", "markdown": "md", "latex": "tex", "csv": "csv", "json": "json"}[s.Format]
	request := fmt.Appendf(nil, "%q %q %q %q %q %d", path, s.Vars, s.Tables, s.Columns, s.Format, shards)
	return &chain{Request: digest(request), Shards: shards, Tables: "tables." + extension, Jobs: jobs}
}

// binary is the copy that jobs run, since this one may be gone or replaced when they start.
func (s *submission) binary() string { return s.path("bin", digest(s.program), "ivfx") }

func (s *submission) installBinary() error {
	path := s.binary()
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return replace(path, s.program, 0o777)
}

// DryRun writes the scripts of a chain that has everything still to do.
func DryRun(ctx context.Context, w io.Writer, r Request) error {
	s, err := newSubmission(r)
	if err != nil {
		return err
	}
	r.Options.Store = s.path("none") // even reading a store takes its lock
	if err := run.Validate(ctx, r.Experiment.Needed(), r.Options, false); err != nil {
		return err
	}
	var all []int
	for shard := range r.Experiment.Slurm.Shards {
		all = append(all, shard+1)
	}
	left := run.Unfinished{Search: all}
	for _, fn := range r.Experiment.Needed().ValueFns {
		left.Train = left.Train || fn.Labels != nil
	}
	if left.Train {
		left.Labels = all
	}
	c, order := s.newChain(jobsFor(left)), "starts at once"
	var scripts []string
	for _, stage := range config.Stages {
		if jobs := c.stage(stage); len(jobs) > 0 {
			scripts = append(scripts, fmt.Sprintf("# --- %s: %s\n%s", stage, order, s.batch(jobs).script()))
			order = fmt.Sprintf("starts once %s has succeeded", stage)
		}
	}
	_, err = io.WriteString(w, strings.Join(scripts, "\n"))
	return err
}
