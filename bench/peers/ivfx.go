package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// prepareIVFX builds ivfx, converts the model, and trains the adapter of the job in the folder.
func (b *bench) prepareIVFX(ctx context.Context) error {
	if *binary == "" {
		*binary = b.path("ivfx")
		if printed, err := exec.CommandContext(ctx, "go", "build", "-o", *binary, "./cmd/ivfx").CombinedOutput(); err != nil {
			return fmt.Errorf("building ivfx: %w\n%s", err, printed)
		}
	}
	// In a cache that shares only the library with the user's, the one GGUF file is this model's.
	home, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	library, err := filepath.Abs(filepath.Join(cmp.Or(os.Getenv("IVFX_CACHE"), filepath.Join(home, "ivfx")), "llama.cpp"))
	if err != nil {
		return err
	}
	if err := cmp.Or(os.MkdirAll(library, 0o755), os.Symlink(library, b.path("llama.cpp"))); err != nil {
		return err
	}
	if _, err := b.run(ctx, "--table", "adapter"); err != nil {
		return err
	}
	if converted, _ := filepath.Glob(b.path("models/*.gguf")); *gguf == "" && len(converted) > 0 {
		*gguf = converted[0]
	}
	return os.Rename(b.path("store/weights/on_policy.safetensors"), b.path("adapter.safetensors"))
}

// run returns what `ivfx run` prints.
func (b *bench) run(ctx context.Context, tables ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, *binary, append([]string{"run", "bench/peers/experiment.hcl",
		"--var", "folder=" + b.folder, "--store", b.path("store"), "--format", "json"}, tables...)...)
	var log bytes.Buffer
	cmd.Env, cmd.Stderr = append(os.Environ(), "IVFX_CACHE="+b.folder), &log
	printed, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, &log)
	}
	return printed, nil
}

func (b *bench) ivfx(ctx context.Context, j job) (timing, error) {
	tables := []string{"--table", j.Task}
	if j.Task == "whole" {
		tables = []string{"--table", "whole_bon", "--table", "whole_dvts"}
	}
	if err := os.RemoveAll(b.path("store")); err != nil {
		return timing{}, err
	}
	began := time.Now()
	printed, err := b.run(ctx, tables...)
	seconds := time.Since(began).Seconds()
	if err != nil {
		return timing{}, err
	}
	var r report
	if err := json.Unmarshal(printed, &r); err != nil {
		return timing{}, err
	}
	cells := r.Tables[len(r.Tables)-1].Cells
	return timing{Seconds: seconds, Tokens: r.work(), Generated: r.Usage.Generated, Accuracy: cells[len(cells)-1].Mean}, nil
}

// A report is the part of ivfx's JSON that the benchmark reads.
type report struct {
	Tables []struct {
		Name  string
		Cells []cell
	}
	Usage struct {
		Generated int `json:"generated_tokens"`
		Reused    int `json:"reused_tokens"`
	}
}

type cell struct {
	Mean, Problems   float64
	TokensPerProblem float64 `json:"tokens_per_problem"`
}

func (c cell) tokens() int { return int(math.Round(c.Problems * c.TokensPerProblem)) }

// work counts the tokens that a peer would sample for the same completions.
func (r report) work() int {
	first := r.Tables[0]
	if first.Name != "whole_bon" {
		return first.Cells[0].tokens()
	}
	// Usage covers the labels, and every row as if it were alone, but these rows have one pool.
	return r.Usage.Generated + r.Usage.Reused - (len(first.Cells)-1)*first.Cells[0].tokens()
}
