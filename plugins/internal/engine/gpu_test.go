package engine

import (
	"math"
	"slices"
	"strings"
	"testing"

	"ivfx/internal/testenv"
	"ivfx/plugins/internal/llama"
	"ivfx/plugins/internal/llamalib"
	"ivfx/plugins/internal/llamatest"
	"ivfx/sdk"
)

func TestVulkanAgreesWithTransformersAndTheCPU(t *testing.T) {
	folder := testenv.TinyModels(t)["qwen2"]
	if !llamatest.WithSoftwareVulkan(t, "GGML_VK_VISIBLE_DEVICES=0") {
		return
	}
	isolateCache(t)
	agreeWithTransformers(t, map[string]string{"qwen2": folder}, llamalib.Vulkan)

	reading := Reading{Marks: []int{1, 50, 100}}
	for i := range int32(100) {
		reading.Tokens = append(reading.Tokens, 10+i)
	}
	read := func(o llama.Options) []float64 {
		e, err := Start(open(t, o), Settings{}, 0, func(state []float32) float64 { return float64(state[0]) })
		if err != nil {
			t.Fatal(err)
		}
		values, err := e.Read(t.Context(), []Reading{reading})
		if err != nil || (e.gpus != nil) != (o.Backend == llamalib.Vulkan) {
			t.Fatalf("%s ran on %v: %v", o.Backend, e.gpus, err)
		}
		return values[0]
	}
	options := inFolder(folder)
	want := read(options)
	options.Backend = llamalib.Vulkan
	for i, got := range read(options) {
		if math.Abs(got-want[i]) > 0.02 {
			t.Errorf("the head's value at mark %d is %v, and %v on the CPU", reading.Marks[i], got, want[i])
		}
	}
}

func TestSoftwareVulkanIsNeverTakenUnnamed(t *testing.T) {
	folder := testenv.TinyModels(t)["qwen2"]
	if !llamatest.WithSoftwareVulkan(t, "GGML_VK_VISIBLE_DEVICES=") {
		return
	}
	isolateCache(t)
	options := inFolder(folder)
	options.Backend = llamalib.Vulkan
	if _, err := llama.Open(t.Context(), options); err == nil || !strings.Contains(err.Error(), "vulkan cannot be used") {
		t.Errorf("got %v", err)
	}
}

func planningAsOnAGPU(t *testing.T, folder string, linger int) *Engine {
	e, err := newEngine(open(t, inFolder(folder)), Settings{CacheTokens: 1024, Threads: 1}, 32, nil)
	if err != nil {
		t.Fatal(err)
	}
	e.cache.linger = linger
	return e
}

// Six completions, each a chain of requests, share a cache that holds four of them.
func TestLingeringSparesRereads(t *testing.T) {
	folder := testenv.TinyModels(t)["qwen3"]
	isolateCache(t)
	decoded := func(linger int) int {
		e := planningAsOnAGPU(t, folder, linger)
		var chains []*request
		submit := func(r sdk.Request) *request {
			j := newRequest(t.Context(), e.model, r)
			e.accept(&j.job)
			return j
		}
		for i := range int32(6) {
			chains = append(chains, submit(sdk.Request{Prompt: slices.Repeat([]int32{10 + i}, 200), MaxTokens: 8, Sampling: paperSampling}))
		}
		for len(chains) > 0 {
			s := e.plan() // before the continuations, which take a moment to come
			for i, j := range chains {
				if r := j.Request; j.finished && len(j.tokens) < 240 {
					r.Prefix = j.tokens[len(r.Prompt):]
					chains[i] = submit(r)
				}
			}
			chains = slices.DeleteFunc(chains, func(j *request) bool { return j.finished })
			if err := e.carryOut(s); err != nil {
				t.Fatal(err)
			}
		}
		return e.Decoded()
	}
	if without, with := decoded(0), decoded(lingerSteps); with >= without*2/3 {
		t.Errorf("decoded %d tokens with lingering, and %d without", with, without)
	}
}

func TestSeparateStepsNeverMixPromptsWithSingleTokens(t *testing.T) {
	folder := testenv.TinyModels(t)["qwen3"]
	isolateCache(t)
	e := planningAsOnAGPU(t, folder, lingerSteps)
	var sizes []int
	for i := range int32(3) {
		e.accept(&newRequest(t.Context(), e.model, sdk.Request{Prompt: slices.Repeat([]int32{10 + i}, 20), MaxTokens: 50, Sampling: paperSampling}).job)
		for range 2 {
			s := e.plan()
			if sizes = append(sizes, len(s.rows)); e.carryOut(s) != nil {
				t.Fatal("a step failed")
			}
		}
	}
	if want := []int{20, 1, 20, 2, 20, 3}; !slices.Equal(sizes, want) {
		t.Errorf("the steps had %v rows, want %v", sizes, want)
	}
}

func TestAShortRunRidesAlongWithSingleTokens(t *testing.T) {
	folder := testenv.TinyModels(t)["qwen3"]
	isolateCache(t)
	e := planningAsOnAGPU(t, folder, lingerSteps)
	for _, prompt := range [][]int32{{10}, {11, 12, 13}, {11, 12, 14}} {
		e.accept(&newRequest(t.Context(), e.model, sdk.Request{Prompt: prompt, MaxTokens: 50, Sampling: paperSampling}).job)
	}
	for step, want := range []int{2, 2, 3} {
		if s := e.plan(); len(s.rows) != want || e.carryOut(s) != nil {
			t.Errorf("step %d had %d rows, want %d", step, len(s.rows), want)
		}
	}
}
