package plugin

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"ivfx/framework/config"
	"ivfx/sdk/host"
)

// environment returns what a placement adds to a plugin's. If one of its GPUs is absent, the plugin sees none.
func environment(p config.Placement) (env []string) {
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		env = append(env, name+"="+p.Env[name])
	}
	if device := p.Device.String(); device != "" {
		gpus, _ := cudaNames(p.Device)
		env = append(env, host.DeviceVariable+"="+device, config.VisibleDevices+"="+strings.Join(gpus, ","))
	}
	return env
}

// checkDevice must wait until the plugin is to compute: all else also happens on machines with no GPU.
func (in *Instance) checkDevice() error {
	if _, err := cudaNames(in.placement.Device); err != nil && !in.remote {
		return in.block.Errorf("device", "%w", err)
	}
	return nil
}

// cudaNames returns the names by which CUDA knows a device's GPUs.
func cudaNames(d config.Device) (names []string, _ error) {
	if d.GPUs == nil {
		return nil, nil
	}
	visible, why := visibleGPUs()
	for _, gpu := range d.GPUs {
		if gpu >= len(visible) {
			return nil, fmt.Errorf(`there is no GPU %d: they count from 0, and this run sees %d (%s); choose another device, such as "cpu"`,
				gpu, len(visible), why)
		}
		names = append(names, visible[gpu])
	}
	return names, nil
}

var isGPUName = regexp.MustCompile(`^(\d+|(GPU|MIG)-.+)$`).MatchString

func visibleGPUs() (names []string, why string) {
	list, set := os.LookupEnv(config.VisibleDevices)
	if !set {
		for i := range installedGPUs() {
			names = append(names, strconv.Itoa(i))
		}
		return names, config.VisibleDevices + " is not set"
	}
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); !isGPUName(name) { // such as -1; CUDA ignores all that follows
			break
		}
		names = append(names, name)
	}
	return names, fmt.Sprintf("%s is %q", config.VisibleDevices, list)
}

// installedGPUs counts device files, which needs no driver: NVIDIA's, or else any maker's, or else WSL's one.
func installedGPUs() int {
	if runtime.GOOS == "darwin" {
		return 1
	}
	for _, pattern := range []string{"/dev/nvidia[0-9]*", "/dev/dri/renderD*", "/dev/dxg"} {
		if files, _ := filepath.Glob(pattern); len(files) > 0 {
			return len(files)
		}
	}
	return 0
}
