package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/bench/internal/harness"
)

// decodeRaw times llama.cpp alone, on one GPU: the engine's batches, with no callback and no sampling.
func decodeRaw(ctx context.Context, t task) result {
	runtime.LockOSThread()
	harness.Must(newGenerator(t.Model, *backend).Model(ctx)) // loads llama.cpp, and hides the GPUs that are not ours
	modelParams, devices := yzma.ModelDefaultParams(), []yzma.GGMLBackendDevice{firstGPU(), 0}
	harness.Check(modelParams.SetDevices(devices))
	model := harness.Must(yzma.ModelLoadFromFile(t.Model, modelParams))
	runtime.KeepAlive(devices)

	p := yzma.ContextDefaultParams()
	p.NCtx, p.NSeqMax, p.KVUnified = uint32(cells()), uint32(*sequences), 1
	p.NThreads = cmp.Or(int32(*threads), yzma.Threads())
	p.NThreadsBatch = p.NThreads
	decoder, batch := harness.Must(yzma.InitFromModel(model, p)), yzma.BatchInit(int32(max(*sequences, promptTokens)), 0, 1)
	decode := func() {
		if code := harness.Must(yzma.Decode(decoder, batch)); code != 0 {
			harness.Check(fmt.Errorf("llama.cpp failed to decode, with code %d", code))
		}
		harness.Check(yzma.Synchronize(decoder))
		batch.Clear()
	}
	all := prompts()
	for i, prompt := range all {
		for position, token := range prompt[:promptTokens-1] {
			harness.Check(batch.Add(yzma.Token(token), yzma.Pos(position), []yzma.SeqId{yzma.SeqId(i)}, false))
		}
		decode()
	}
	var start time.Time
	for step := range warmTokens + *tokens {
		if step == warmTokens {
			start = time.Now()
		}
		for i, prompt := range all {
			harness.Check(batch.Add(yzma.Token(prompt[step%promptTokens]), yzma.Pos(promptTokens-1+step), []yzma.SeqId{yzma.SeqId(i)}, true))
		}
		decode()
	}
	return result{Rate: float64(*sequences**tokens) / time.Since(start).Seconds()}
}

// firstGPU returns the back end's first device, or zero for the CPU.
func firstGPU() yzma.GGMLBackendDevice {
	return yzma.GGMLBackendDeviceByName(map[string]string{"cuda": "CUDA0", "vulkan": "Vulkan0", "metal": "MTL0"}[*backend])
}
