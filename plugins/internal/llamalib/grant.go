package llamalib

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A grant is what the environment says about the GPUs that this process may take.
type grant struct {
	cpu   bool     // the block's device is "cpu"
	named []string // the block's numbers, to which the host has narrowed visible

	limited bool     // CUDA_VISIBLE_DEVICES is set
	visible []string // its entries

	vulkan []string // those of GGML_VK_VISIBLE_DEVICES, which count all of Vulkan's devices
	job    bool     // this is a Slurm job
}

// granted keeps the environment as it first was, since narrowVulkan changes it.
var granted = sync.OnceValue(readGrant)

func readGrant() grant {
	visible, limited := os.LookupEnv("CUDA_VISIBLE_DEVICES")
	g := grant{limited: limited, visible: entries(visible), vulkan: entries(os.Getenv(vulkanVariable)), job: os.Getenv("SLURM_JOB_ID") != ""}
	if device := os.Getenv("IVFX_DEVICE"); device == "cpu" {
		g.cpu = true
	} else {
		g.named = entries(device)
	}
	return g
}

func entries(list string) []string {
	return slices.Collect(strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")))
}

// check fails if no GPU was given.
func (g grant) check() error {
	switch {
	case g.limited && g.visible == nil:
		return errors.New("CUDA_VISIBLE_DEVICES is empty")
	case g.job && !g.limited:
		return errors.New("this Slurm job was given no GPU; ask for one with --gres=gpu:1")
	}
	return nil
}

// among returns the devices that were given, out of all that Vulkan lists. Vulkan ignores
// CUDA_VISIBLE_DEVICES and has an order of its own, so NVIDIA's driver, where there is one,
// says which buses that variable means.
func (g grant) among(all []vulkanDevice, driver *nvidiaDriver) (given []vulkanDevice, err error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	candidates := realGPUs(all)
	if g.vulkan != nil {
		if candidates, err = numbered(all, g.vulkan, vulkanVariable); err != nil {
			return nil, err
		}
	}
	switch {
	case !g.limited || candidates == nil:
		return candidates, nil
	case driver != nil:
		for _, gpu := range driver.gpus {
			if i := slices.IndexFunc(candidates, func(d vulkanDevice) bool { return d.bus == gpu.bus }); i >= 0 {
				given = append(given, candidates[i])
			}
		}
		if given == nil {
			return nil, errors.New("it sees none of the GPUs in CUDA_VISIBLE_DEVICES")
		}
		return given, nil
	case g.vulkan != nil && g.named == nil:
		return candidates, nil
	case g.vulkan != nil:
		return numbered(candidates, g.named, "the block's device")
	case g.job && len(candidates) > len(g.visible):
		return nil, fmt.Errorf("it sees %d GPUs, and cannot tell which this Slurm job was given; name them in %s", len(candidates), vulkanVariable)
	}
	return numbered(candidates, g.visible, "CUDA_VISIBLE_DEVICES")
}

// realGPUs returns each discrete GPU once, by bus, or else each integrated one. It never takes a software driver.
func realGPUs(all []vulkanDevice) (gpus []vulkanDevice) {
	for _, kind := range []vulkanKind{discreteGPU, integratedGPU} {
		for _, d := range all {
			twin := func(other vulkanDevice) bool { return d.bus != "" && other.bus == d.bus } // under a second driver
			if d.kind == kind && !slices.ContainsFunc(gpus, twin) {
				gpus = append(gpus, d)
			}
		}
		if gpus != nil {
			break
		}
	}
	slices.SortStableFunc(gpus, func(a, b vulkanDevice) int { return strings.Compare(a.bus, b.bus) })
	return gpus
}

func numbered(devices []vulkanDevice, numbers []string, where string) (chosen []vulkanDevice, err error) {
	for _, number := range numbers {
		i, err := strconv.Atoi(number)
		if err != nil || i < 0 || i >= len(devices) {
			return nil, fmt.Errorf("%s names GPU %s, and it sees %d, counted from 0", where, number, len(devices))
		}
		chosen = append(chosen, devices[i])
	}
	return chosen, nil
}
