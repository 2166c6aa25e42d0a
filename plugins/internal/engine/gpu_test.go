package engine

import (
	"math"
	"testing"

	"ivfx/internal/testenv"
	"ivfx/plugins/internal/llama"
	"ivfx/plugins/internal/llamalib"
	"ivfx/plugins/internal/llamatest"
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
