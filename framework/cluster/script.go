package cluster

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"ivfx/framework/config"
	"ivfx/framework/run"
)

// A batch is what one call of sbatch queues.
type batch struct {
	options     []string
	commands    []string // lines of shell
	environment []string // beside the user's own
}

// batch is for some jobs of one stage.
func (s *submission) batch(jobs []job) batch {
	stage := jobs[0].Stage
	command := shellescape.QuoteCommand(slices.Concat([]string{s.binary(), "job", string(stage), string(s.home), "--"}, s.runArguments(stage)))
	if stage.Sharded() {
		command += fmt.Sprintf(` --shard="$SLURM_ARRAY_TASK_ID/%d"`, s.Experiment.Slurm.Shards)
	}
	var environment []string
	for i, assignment := range s.Vars { // any of them may hold a key, so none is spelled out
		name, value, _ := strings.Cut(assignment, "=")
		carrier := fmt.Sprintf("IVFX_VAR_%d", i+1)
		command += fmt.Sprintf(` %s"${%s?}"`, shellescape.Quote("--var="+name+"="), carrier)
		environment = append(environment, carrier+"="+value)
	}
	commands := slices.Concat([]string{"set -e"}, s.Experiment.Slurm.Setup, []string{"cd " + shellescape.Quote(s.dir), "exec " + command})
	return batch{s.sbatchOptions(jobs), commands, environment}
}

// runArguments are those of a stage's `ivfx run`, but for its shard and the variables.
func (s *submission) runArguments(stage config.Stage) []string {
	path := s.Path
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	args := []string{"run", path, "--store=" + string(s.home)}
	for _, table := range s.Tables {
		args = append(args, "--table="+table)
	}
	for _, column := range s.Columns {
		args = append(args, "--column="+column)
	}
	return append(args, map[config.Stage][]string{
		config.StageLabels: {"--until=" + run.UntilLabels},
		config.StageTrain:  {"--stored-only", "--until=" + run.UntilTrain},
		config.StagePrint:  {"--stored-only", "--format=" + s.Format},
	}[stage]...)
}

func (s *submission) sbatchOptions(jobs []job) []string {
	stage, id := jobs[0].Stage, "%j"
	options := []string{"--job-name=" + s.jobName(stage)}
	if stage.Sharded() {
		options, id = append(options, "--array="+shardRanges(jobs)), "%A_%a"
	}
	logs := strings.ReplaceAll(s.path("logs"), "%", "%%")
	options = append(options, "--output="+logs+"/"+logName(stage, id), "--open-mode=append", "--export=ALL", "--requeue", "--kill-on-invalid-dep=yes")
	own := s.Experiment.Slurm.Options[stage]
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if own[name] == "" {
			options = append(options, "--"+name)
		} else {
			options = append(options, "--"+name+"="+own[name])
		}
	}
	return options
}

func logName(stage config.Stage, id string) string { return fmt.Sprintf("%s-%s.log", stage, id) }

// shardRanges lists rising shards as in 1-3,7. It is empty for a stage that has none.
func shardRanges(jobs []job) string {
	var ranges []string
	for len(jobs) > 0 && jobs[0].Stage.Sharded() {
		n := 1
		for n < len(jobs) && jobs[n].Shard == jobs[0].Shard+n {
			n++
		}
		text := strconv.Itoa(jobs[0].Shard)
		if n > 1 {
			text += "-" + strconv.Itoa(jobs[n-1].Shard)
		}
		ranges, jobs = append(ranges, text), jobs[n:]
	}
	return strings.Join(ranges, ",")
}

func (b batch) script() string {
	lines := []string{"#!/bin/bash"}
	for _, option := range b.options {
		// sbatch reads quotes as a shell does, but takes a backslash for an escape even inside them.
		lines = append(lines, "#SBATCH "+shellescape.Quote(strings.ReplaceAll(option, `\`, `\\`)))
	}
	return strings.Join(append(lines, b.commands...), "\n") + "\n"
}
