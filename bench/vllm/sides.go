package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// A bench is the state that the rounds share.
type bench struct {
	folder, model string
	flags         []string
	printed       bytes.Buffer // by the latest command

	warmUp, requests []request // as ivfx sent them
}

func (b *bench) path(name string) string { return filepath.Join(b.folder, name) }

func (b *bench) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Env = append(os.Environ(), "VLLM_NO_USAGE_STATS=1", "PYTHONPATH="+b.folder)
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, time.Minute
	b.printed.Reset()
	cmd.Stdout, cmd.Stderr = &b.printed, &b.printed
	return cmd
}

func (b *bench) explain(err error) error { return fmt.Errorf("%w\n%s", err, &b.printed) }

// throughIVFX starts a server, and times one run on it. The first call goes on to record that run's requests.
func (b *bench) throughIVFX(ctx context.Context) (timing, error) {
	url, stop, err := b.serve(ctx)
	if err != nil {
		return timing{}, err
	}
	defer stop()
	// The warm-up has other problems, so that no prompt is cached.
	if b.warmUp, err = record(url, func(proxy string) (timing, error) { return b.run(ctx, proxy, *problems, 1) }); err != nil {
		return timing{}, err
	}
	t, err := b.run(ctx, url, 0, *problems)
	if err == nil && b.requests == nil {
		b.requests, err = record(url, func(proxy string) (timing, error) { return b.run(ctx, proxy, 0, *problems) })
	}
	return t, err
}

// run samples some problems into a new store.
func (b *bench) run(ctx context.Context, url string, offset, limit int) (timing, error) {
	self, err := os.Executable()
	if err != nil {
		return timing{}, err
	}
	defer os.RemoveAll(b.path("store"))
	args := []string{b.path("ivfx"), "run", "bench/vllm/experiment.hcl", "--store", b.path("store"), "--format", "json"}
	for name, value := range map[string]any{
		"model": b.model, "url": url, "offset": offset, "problems": limit, "n": *n, "max_tokens": *maxTokens, "layer": *layer, "bench": self,
	} {
		args = append(args, "--var", fmt.Sprintf("%s=%v", name, value))
	}
	cmd, start := b.command(ctx, args...), time.Now()
	cmd.Stdout = nil
	text, err := cmd.Output()
	if err != nil {
		return timing{}, err
	}
	var result struct {
		Usage struct {
			Tokens int `json:"generated_tokens"`
		}
	}
	err = json.Unmarshal(text, &result)
	return timing{result.Usage.Tokens, time.Since(start).Seconds()}, err
}

func (b *bench) offline(ctx context.Context) (t timing, err error) {
	input, err := json.Marshal([][]request{b.warmUp, b.requests})
	if err != nil {
		return t, err
	}
	cmd := b.command(ctx, append([]string{*python, "bench/vllm/offline.py", b.path("offline.json")}, b.flags...)...)
	cmd.Stdin = bytes.NewReader(input)
	if err := cmd.Run(); err != nil {
		return t, err
	}
	text, err := os.ReadFile(b.path("offline.json"))
	if err == nil {
		err = json.Unmarshal(text, &t)
	}
	return t, err
}
