package llamalib

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

// grantOf reads variables written NAME=VALUE, with spaces between them.
func grantOf(t *testing.T, variables string) grant {
	for _, name := range []string{"CUDA_VISIBLE_DEVICES", vulkanVariable, "SLURM_JOB_ID", "IVFX_DEVICE"} {
		t.Setenv(name, "")
		os.Unsetenv(name)
	}
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return readGrant()
}

func TestVulkanTakesOnlyWhatWasGiven(t *testing.T) {
	const software = 4
	all := []vulkanDevice{{0, software, ""}, {1, discreteGPU, "c"}, {2, discreteGPU, "a"}, {3, integratedGPU, "0"}, {4, discreteGPU, "b"}, {5, discreteGPU, "a"}}
	shows := func(buses ...string) *nvidiaDriver {
		d := &nvidiaDriver{}
		for _, bus := range buses {
			d.gpus = append(d.gpus, nvidiaGPU{bus: bus})
		}
		return d
	}
	for _, c := range []struct {
		all       []vulkanDevice
		variables string
		driver    *nvidiaDriver
		want      string // the numbers, or a part of the error
	}{
		{all, "", nil, "[2 4 1]"},
		{all[:1], "", nil, "[]"},
		{all[3:4], "", nil, "[3]"},
		{all, "GGML_VK_VISIBLE_DEVICES=0", nil, "[0]"},
		{all, "GGML_VK_VISIBLE_DEVICES=6", nil, "names GPU 6, and it sees 6"},
		{all, "GGML_VK_VISIBLE_DEVICES=4,1 CUDA_VISIBLE_DEVICES=1 IVFX_DEVICE=1", nil, "[1]"},
		{all, "CUDA_VISIBLE_DEVICES=1 IVFX_DEVICE=1", nil, "[4]"},
		{all, "CUDA_VISIBLE_DEVICES=NoDevFiles", nil, "names GPU NoDevFiles"},
		{all, "CUDA_VISIBLE_DEVICES=", shows(), "is empty"},
		{all, "SLURM_JOB_ID=7", shows("a", "b", "c"), "given no GPU"},
		{all, "SLURM_JOB_ID=7 CUDA_VISIBLE_DEVICES=0", shows("c"), "[1]"},
		{all, "SLURM_JOB_ID=7 CUDA_VISIBLE_DEVICES=GPU-1f,GPU-2e", shows("b", "a"), "[4 2]"},
		{all, "SLURM_JOB_ID=7 CUDA_VISIBLE_DEVICES=0 GGML_VK_VISIBLE_DEVICES=2", shows("c"), "sees none"},
		{all, "SLURM_JOB_ID=7 CUDA_VISIBLE_DEVICES=0", nil, "cannot tell which"},
		{all[:2], "SLURM_JOB_ID=7 CUDA_VISIBLE_DEVICES=0", nil, "[1]"},
	} {
		given, err := grantOf(t, c.variables).among(c.all, c.driver)
		var numbers []int
		for _, d := range given {
			numbers = append(numbers, d.number)
		}
		if got := fmt.Sprint(numbers, err); !strings.Contains(got, c.want) || (err == nil) != (c.want[0] == '[') || err != nil && given != nil {
			t.Errorf("%q: got %s, want %s", c.variables, got, c.want)
		}
	}
}

func TestCUDABuildFitsTheDriverTheGPUAndTheRuntime(t *testing.T) {
	for _, c := range []struct {
		driver, capability int
		files, want        string
	}{
		{13, 90, "libcudart.so.13 libcublas.so.13 libcudart.so.12 libcublas.so.12", "{cuda-13 false}"},
		{13, 90, "libcudart.so.13 libcudart.so.12 libcublas.so.12", "{cuda-12 false}"},
		{13, 70, "libcudart.so.13 libcublas.so.13 libcudart.so.12 libcublas.so.12", "{cuda-12 true}"},
		{12, 90, "libcudart.so.13 libcublas.so.13", "needs libcudart.so.12 and libcublas.so.12;"},
		{13, 90, "", "libcublas.so.13, or libcudart.so.12"},
		{11, 80, "libcudart.so.12 libcublas.so.12", "too old"},
	} {
		driver := &nvidiaDriver{major: c.driver, gpus: []nvidiaGPU{{capability: c.capability}}}
		got := fmt.Sprint(driver.offer(func(file string) bool { return slices.Contains(strings.Fields(c.files), file) }))
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestFallingBackIsExplainedOrRefused(t *testing.T) {
	for _, c := range []struct {
		choice    Backend
		variables string
		broken    []Backend
		want      string
	}{
		{Auto, "", nil, "cuda [] <nil>"},
		{Auto, "", []Backend{CUDA}, "vulkan [cuda cannot be used: broken] <nil>"},
		{Auto, "", []Backend{CUDA, Vulkan}, "cpu [cuda cannot be used: broken vulkan cannot be used: broken] <nil>"},
		{Auto, "IVFX_DEVICE=cpu CUDA_VISIBLE_DEVICES=", nil, "cpu [] <nil>"},
		{Auto, "SLURM_JOB_ID=7", nil, "cpu [cuda cannot be used: this Slurm job was given no GPU"},
		{Auto, "IVFX_DEVICE=0 CUDA_VISIBLE_DEVICES=0", []Backend{CUDA, Vulkan}, "the block asks for one"},
		{Auto, "IVFX_DEVICE=0,1 CUDA_VISIBLE_DEVICES=0,1", nil, "names 2, and 1 of them can be used"},
		{CUDA, "", []Backend{CUDA}, "the block asks for one"},
		{Metal, "", nil, "metal cannot be used: this machine has no GPU"},
		{Vulkan, "", nil, "vulkan [] <nil>"},
		{CPU, "", nil, "cpu [] <nil>"},
		{CPU, "IVFX_DEVICE=0", nil, "contradicts"},
		{CUDA, "IVFX_DEVICE=cpu", nil, "contradicts"},
	} {
		backends := gpuBackends(c.choice)
		for i := range backends {
			backends[i].survey = func(bool) (offer, error) { return offer{}, map[Backend]error{Metal: errAbsent}[backends[i].Backend] }
		}
		h, err := firstThatWorks(c.choice, backends, grantOf(t, c.variables), func(b gpuBackend, _ offer) ([]GPU, error) {
			if slices.Contains(c.broken, b.Backend) {
				return nil, errors.New("broken")
			}
			return []GPU{{}}, nil
		})
		if got := fmt.Sprintf("%s %v %v", h.Backend, h.PassedOver, err); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestFetchGetsEveryBuildThatANodeMayNeed(t *testing.T) {
	archive := archiveOf(t, "libggml-gpu.so")
	for choice, want := range map[Backend]string{Auto: "cuda-12 cuda-13 vulkan", CUDA: "cuda-12 cuda-13", Vulkan: "vulkan", CPU: "", Metal: ""} {
		l := &library{cache: t.TempDir(), source: &source{gpus: map[gpuBuild]source{}}}
		builds := slices.Sorted(maps.Keys(gpuBuilds["linux-amd64"]))
		for _, build := range builds {
			l.source.gpus[build] = sourceOf(string(build), archive, nil)
		}
		err := l.fetchGPUs(t.Context(), choice)
		builds = slices.DeleteFunc(builds, func(b gpuBuild) bool { return !l.source.gpus[b].installed(l.cache) })
		if got := fmt.Sprint(builds); err != nil || got != "["+want+"]" {
			t.Errorf("%q fetched %s, %v", choice, got, err)
		}
	}
}
