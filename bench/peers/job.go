package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"ivfx/bench/internal/harness"
)

// A job is one round of a row. experiment.hcl and job.py read the same files.
type job struct {
	Task   string `json:"task"`
	Model  string `json:"model"`
	Seed   int    `json:"seed"`
	Policy policy `json:"policy"`
	Labels labels `json:"labels"`
	Search search `json:"search"`

	test, train []problem
}

type policy struct {
	Chat        bool     `json:"chat"`
	Stop        []string `json:"stop"`
	Temperature float64  `json:"temperature"`
	TopP        float64  `json:"top_p"`
	MaxTokens   int      `json:"max_tokens"`
}

type labels struct {
	Completions  int    `json:"completions"`
	Rollouts     int    `json:"rollouts"`
	Stride       int    `json:"stride"`
	Closing      string `json:"closing"`
	ClosedTokens int    `json:"closed_tokens"`
}

type search struct {
	N     int `json:"n"`
	Trees int `json:"trees"`
	Beams int `json:"beams"`
	Width int `json:"width"`
	Block int `json:"block"`
}

func modelRef() string { return "hf://HuggingFaceTB/SmolLM2-" + *model + "-Instruct" }

// newJob has the quickstart's policy, labels and searches.
func newJob(r row, seed int, test, train []problem) job {
	j := job{
		Task: r.task, Model: modelRef(), Seed: seed, test: test, train: train,
		Policy: policy{Stop: []string{"\n"}, Temperature: 0.8, TopP: r.topP, MaxTokens: 64},
		Labels: labels{Completions: 8, Rollouts: 4, Stride: 4, Closing: " The answer is", ClosedTokens: 8},
		Search: search{N: r.n, Trees: 4, Beams: 4, Width: 2, Block: 8},
	}
	if r.chat {
		j.Policy.Chat, j.Policy.Stop, j.Policy.MaxTokens = true, []string{}, *chatTokens
		j.Search.Block = (*chatTokens + 4) / 5
	}
	return j
}

func (j job) prompts(problems []problem) (prompted []any) {
	for _, p := range problems {
		if j.Policy.Chat {
			p.Text += ` Please think step-by-step and put your final answer within \boxed{}.`
		} else {
			p.Text = harness.FourShot(p.Text)
		}
		prompted = append(prompted, p)
	}
	return prompted
}

func (j job) write(folder string) error {
	return errors.Join(
		writeLines(filepath.Join(folder, "job.json"), j),
		writeLines(filepath.Join(folder, "test.jsonl"), j.prompts(j.test)...),
		writeLines(filepath.Join(folder, "train.jsonl"), j.prompts(j.train)...),
	)
}

func writeLines(path string, values ...any) error {
	var lines bytes.Buffer
	for _, value := range values {
		if err := json.NewEncoder(&lines).Encode(value); err != nil {
			return err
		}
	}
	return os.WriteFile(path, lines.Bytes(), 0o644)
}
