package llamalib

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hybridgroup/yzma/pkg/llama"
)

// A GPU is a device that llama.cpp can compute on.
type GPU struct {
	Device llama.GGMLBackendDevice
	Name   string // such as "CUDA0 (NVIDIA H100)"
}

// Free returns the bytes of the GPU's memory that no process holds.
func (g GPU) Free() int64 {
	free, _ := llama.GGMLBackendDeviceMemory(g.Device)
	return int64(free)
}

// Hardware is what this process may compute on.
type Hardware struct {
	Backend Backend
	GPUs    []GPU // none for the CPU
	Named   bool  // the block named these GPUs, so all are to be used

	// Dense attention reads every cell of the KV cache for every token, and not just its sequence's.
	Dense bool

	PassedOver []string // why each better back end that the machine has a GPU for is not used
}

// FindGPUs returns the GPUs that this process was given, under the first back end that works
// for them, which it downloads if need be. It settles for the CPU only if the block named
// neither a back end nor a GPU. It follows [Load].
func FindGPUs(ctx context.Context, choice Backend) (Hardware, error) {
	loading.Lock()
	defer loading.Unlock()
	h, err := firstThatWorks(choice, gpuBackends(choice), granted(), func(b gpuBackend, o offer) ([]GPU, error) {
		if err := loaded.attach(ctx, b, o.build); err != nil {
			return nil, err
		}
		return registered(b)
	})
	return h, cmp.Or(ctx.Err(), err)
}

// Predict returns what [FindGPUs] will if every build loads, but for the GPUs. It needs no llama.cpp.
func Predict(choice Backend) Hardware {
	h, _ := firstThatWorks(choice, gpuBackends(choice), granted(), nil)
	return h
}

// firstThatWorks tries each back end that passes its survey with start, unless that is nil.
func firstThatWorks(choice Backend, backends []gpuBackend, g grant, start func(gpuBackend, offer) ([]GPU, error)) (Hardware, error) {
	h := Hardware{Backend: CPU, Named: g.named != nil}
	insisted := choice != Auto || h.Named
	switch {
	case choice == CPU && h.Named, g.cpu && choice != Auto && choice != CPU:
		return h, fmt.Errorf("backend = %q contradicts the block's device; leave one of them out", choice)
	case choice == CPU || g.cpu:
		return h, nil
	}
	for _, b := range backends {
		o, err := b.survey(insisted)
		var gpus []GPU
		if err == nil {
			err = g.check()
		}
		if err == nil && start != nil {
			if gpus, err = start(b, o); err == nil && h.Named && len(gpus) != len(g.named) {
				err = fmt.Errorf("the block's device names %d, and %d of them can be used", len(g.named), len(gpus))
			}
		}
		switch {
		case err == nil:
			h.Backend, h.GPUs, h.Dense = b.Backend, gpus, o.dense
			return h, nil
		case !errors.Is(err, errAbsent) || choice != Auto:
			h.PassedOver = append(h.PassedOver, fmt.Sprintf("%s cannot be used: %v", b.Backend, err))
		}
	}
	if insisted {
		return h, errors.New(strings.Join(append([]string{
			"found no GPU that works, and the block asks for one; to run on the CPU, leave out its backend and its device",
		}, h.PassedOver...), "\n  "))
	}
	return h, nil
}

// registered returns the devices that ggml has for a back end.
func registered(b gpuBackend) (gpus []GPU, err error) {
	for i := range llama.GGMLBackendDeviceCount() {
		device := llama.GGMLBackendDeviceGet(i)
		if llama.GGMLBackendRegName(llama.GGMLBackendDeviceBackendReg(device)) == b.registry {
			name := fmt.Sprintf("%s (%s)", llama.GGMLBackendDeviceName(device), llama.GGMLBackendDeviceDescription(device))
			gpus = append(gpus, GPU{device, name})
		}
	}
	if gpus == nil {
		return nil, errors.New(strings.TrimSpace("llama.cpp finds no device for it " + LastErrors()))
	}
	return gpus, nil
}
