package llamalib

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/hybridgroup/yzma/pkg/llama"
)

// A Backend is a way for llama.cpp to compute.
type Backend string

const (
	Auto   Backend = "" // the first of the others that works, and the CPU last
	CUDA   Backend = "cuda"
	Vulkan Backend = "vulkan"
	Metal  Backend = "metal"
	CPU    Backend = "cpu"
)

// Backends are those that a user may choose.
var Backends = []Backend{CUDA, Vulkan, Metal, CPU}

// errAbsent means that a machine has nothing for a back end, which is not worth a note.
var errAbsent = errors.New("this machine has no GPU for it")

// An offer is what a back end could do on this machine.
type offer struct {
	build gpuBuild // empty if the plain build has the back end
	dense bool     // as in Hardware
}

// A gpuBackend is a Backend other than the CPU.
type gpuBackend struct {
	Backend
	registry string // ggml's name for it
	builds   []gpuBuild

	// survey looks at the machine's drivers, without llama.cpp. It takes lesser GPUs only if insisted on.
	survey func(insisted bool) (offer, error)
}

// gpuBackends returns those that a choice allows, best first.
func gpuBackends(choice Backend) []gpuBackend {
	return slices.DeleteFunc([]gpuBackend{
		{CUDA, "CUDA", []gpuBuild{cuda13Build, cuda12Build}, surveyCUDA},
		{Vulkan, "Vulkan", []gpuBuild{vulkanBuild}, surveyVulkan},
		{Metal, "MTL", nil, surveyMetal},
	}, func(b gpuBackend) bool { return choice != Auto && choice != b.Backend })
}

func surveyMetal(bool) (offer, error) {
	if runtime.GOOS != "darwin" || runtime.GOARCH != "arm64" {
		return offer{}, errAbsent
	}
	return offer{}, nil
}

// attach adds a build's back end to the library, unless that has it already.
func (l *library) attach(ctx context.Context, b gpuBackend, build gpuBuild) error {
	if build == "" || llama.GGMLBackendRegByName(b.registry) != 0 {
		return nil
	}
	dir := l.dir
	if l.source != nil {
		var err error
		if dir, err = l.installGPU(ctx, build); err != nil {
			return err
		}
	}
	return l.loadBackend(dir, string(b.Backend))
}

// installGPU returns the folder of a GPU's build in the cache.
func (l *library) installGPU(ctx context.Context, build gpuBuild) (string, error) {
	gpu, published := l.source.gpus[build]
	if !published {
		return "", fmt.Errorf("%s has no %s build for this platform; build llama.cpp v%s, and name its folder in library", l.source.name, build, llamaVersion)
	}
	if err := gpu.install(ctx, l.cache); err != nil {
		return "", fmt.Errorf("its %s build is not in the cache, where `ivfx fetch` puts it, and %s failed: %w", build, gpu.name, err)
	}
	return gpu.dir(l.cache), nil
}

// FetchGPUs puts in the cache every build that [FindGPUs] may need on another machine of this platform.
// It follows [Load], and has nothing to do for a folder that the user named.
func FetchGPUs(ctx context.Context, choice Backend) error {
	loading.Lock()
	defer loading.Unlock()
	if loaded.source == nil || granted().cpu {
		return nil
	}
	return loaded.fetchGPUs(ctx, choice)
}

func (l *library) fetchGPUs(ctx context.Context, choice Backend) error {
	for _, b := range gpuBackends(choice) {
		for _, build := range b.builds {
			if _, published := l.source.gpus[build]; !published && choice == Auto {
				continue
			}
			if _, err := l.installGPU(ctx, build); err != nil {
				return fmt.Errorf("fetching llama.cpp for GPUs (set backend to fetch one kind, or \"cpu\" for none): %w", err)
			}
		}
	}
	return nil
}
