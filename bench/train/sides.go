package main

import (
	"bufio"
	"bytes"
	"context"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"iter"
	"math"
	"os"
	"os/exec"
	"time"

	"ivfx/bench/internal/harness"
	"ivfx/plugins/valuefns/ivf"
	"ivfx/sdk"
	"ivfx/sdk/host"
)

//go:embed peer.py
var peer string

func trainPlugin(examples iter.Seq2[sdk.Example, error], seed int) result {
	ctx, cpuBefore := context.Background(), harness.CPUSeconds()
	process := harness.Must(host.Start(ctx, host.Command{Name: "ivf", Args: []string{harness.Must(os.Executable()), "serve"}}))
	harness.Check(process.Configure(ctx, map[string]any{"epochs": *epochs, "seed": seed}))
	v, start := harness.Must(process.ValueFn(ctx)), time.Now()
	trained := harness.Must(v.Train(ctx, sdk.Training{Source: source, Examples: examples}))
	r := result{Wall: time.Since(start).Seconds(), Loss: math.Inf(1)}
	process.Close()
	r.CPU = harness.CPUSeconds() - cpuBefore
	for _, epoch := range trained.History {
		r.Loss = min(r.Loss, epoch.Validation)
	}
	return r
}

// trainPeer gives the peer the plugin's default settings, and then each example's labels and states.
func trainPeer(examples iter.Seq2[sdk.Example, error], seed int) (r result) {
	job := harness.Must(json.Marshal(map[string]any{
		"defaults": ivf.Plugin().Impl, "epochs": *epochs, "seed": seed, "hold": *hold,
		"shape": []int{*sequences, steps, width}, "held_out": *sequences / heldOutOneIn, "labelled": []int{cutStep, steps - 1},
	}))
	var output bytes.Buffer
	cmd := exec.Command(*python, "-c", peer, string(job))
	cmd.Stdout, cmd.Stderr = &output, os.Stderr
	input := bufio.NewWriterSize(harness.Must(cmd.StdinPipe()), 1<<16)
	harness.Check(cmd.Start())
	for e := range examples {
		for _, label := range e.Labels {
			harness.Check(binary.Write(input, binary.LittleEndian, float32(label.Value)))
		}
		for _, state := range e.States {
			harness.Must(input.Write(state.Layers[0]))
		}
	}
	harness.Check(input.Flush())
	harness.Check(cmd.Wait())
	harness.Check(json.Unmarshal(output.Bytes(), &r))
	return r
}
