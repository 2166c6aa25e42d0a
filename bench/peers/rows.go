package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// The sides that are not peers.
const (
	ours     = "ivfx"
	unscored = "ivfx-unscored"
)

// A row is one kind of work. At scale 1 most are about 10,000 tokens, and the experiment 32,000.
type row struct {
	name, task  string
	chat        bool
	topP        float64
	n           int
	test, train int    // numbers of problems
	rival       string // in place of the peers
}

var rows = []row{
	{name: "chat-16", task: "bon", chat: true, topP: 0.95, n: 16, test: 6},
	{name: "chat-128", task: "bon", chat: true, topP: 0.95, n: 128, test: 1},
	{name: "shots-16", task: "bon", topP: 0.95, n: 16, test: 30},
	{name: "shots-128", task: "bon", topP: 0.95, n: 128, test: 4},
	{name: "dvts", task: "dvts", chat: true, topP: 0.95, n: 16, test: 6},
	{name: "experiment", task: "whole", topP: 0.95, n: 16, test: 18, train: 36},
	{name: "top-p", task: "plain", chat: true, topP: 0.95, n: 16, test: 6},
	{name: "no-top-p", task: "plain", chat: true, topP: 1, n: 16, test: 6},
	{name: "scoring", task: "bon", chat: true, topP: 0.95, n: 16, test: 6, rival: unscored},
}

func allRowNames() (names []string) {
	for _, r := range rows {
		names = append(names, r.name)
	}
	return names
}

func chooseRows(list string) (chosen []row, _ error) {
	for name := range strings.SplitSeq(list, ",") {
		i := slices.Index(allRowNames(), name)
		if i < 0 {
			return nil, fmt.Errorf("-rows has %q, which is not among %s", name, strings.Join(allRowNames(), ", "))
		}
		chosen = append(chosen, rows[i])
	}
	return chosen, nil
}

func (r row) rivals() []string {
	if r.rival != "" {
		return []string{r.rival}
	}
	return strings.Split(*peerNames, ",")
}

// job returns a round's work. Its problems follow those of the round before, and wrap around.
func (r row) job(round int, problems []problem) (job, error) {
	scaled := func(count int) int { return int(math.Ceil(float64(count) * *scale)) }
	test, train := scaled(r.test), scaled(r.train)
	if test+train > len(problems) {
		return job{}, fmt.Errorf("%s needs %d problems, and %s has %d; lower -scale", r.name, test+train, *problemFile, len(problems))
	}
	start := (round - 1) * (test + train) % len(problems)
	taken := slices.Concat(problems[start:], problems[:start])
	return newJob(r, round, taken[:test], taken[test:test+train]), nil
}

// adapterJob trains the adapter of the rows that score. Its problems are easy, so that its labels are mixed.
func adapterJob() (job, error) {
	problems, err := readProblems(wordProblems)
	if err != nil {
		return job{}, err
	}
	problems = problems[len(problems)-13:]
	j := newJob(row{task: "adapter", topP: 0.95, n: 16}, 0, problems[:1], problems[1:])
	j.Labels.Rollouts = 1
	return j, nil
}
