package llamalib

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// turing is the compute capability that CUDA 13 needs, as does attention by sequence.
const turing = 75

// An nvidiaDriver is what NVIDIA's driver says to this process.
type nvidiaDriver struct {
	major  int         // the newest CUDA that it runs
	gpus   []nvidiaGPU // those in CUDA_VISIBLE_DEVICES
	status int32       // of its start
}

type nvidiaGPU struct {
	bus        string // such as "0000:c1:00.0"
	capability int    // ten times the version
}

// nvidia returns nil on a machine with no such driver. It takes no memory on any GPU.
var nvidia = sync.OnceValue(func() *nvidiaDriver {
	library, err := purego.Dlopen("libcuda.so.1", purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil
	}
	var (
		start             func(flags uint32) int32
		getVersion, count func(*int32) int32
		getDevice         func(device *int32, ordinal int32) int32
		getBus            func(text []byte, size, device int32) int32
		getAttribute      func(value *int32, attribute, device int32) int32
	)
	bindAll(library, map[string]any{
		"cuInit": &start, "cuDriverGetVersion": &getVersion, "cuDeviceGetCount": &count,
		"cuDeviceGet": &getDevice, "cuDeviceGetPCIBusId": &getBus, "cuDeviceGetAttribute": &getAttribute,
	})
	var version, gpus int32
	getVersion(&version)
	d := &nvidiaDriver{major: int(version / 1000), status: start(0)}
	count(&gpus) // stays 0 if the start failed
	for ordinal := range gpus {
		const majorAttribute, minorAttribute = 75, 76
		var device, major, minor int32
		bus := make([]byte, 32)
		getDevice(&device, ordinal)
		getBus(bus, int32(len(bus)), device)
		getAttribute(&major, majorAttribute, device)
		getAttribute(&minor, minorAttribute, device)
		d.gpus = append(d.gpus, nvidiaGPU{strings.ToLower(unix.ByteSliceToString(bus)), int(10*major + minor)})
	}
	return d
})

func bindAll(library uintptr, functions map[string]any) {
	for name, function := range functions {
		purego.RegisterLibFunc(function, library, name)
	}
}

func surveyCUDA(bool) (offer, error) {
	return nvidia().offer(func(file string) bool {
		_, err := purego.Dlopen(file, purego.RTLD_LAZY|purego.RTLD_LOCAL)
		return err == nil
	})
}

// offer picks the newest build that the driver runs, and whose runtime libraries load.
// The builds do not include those, and neither does the driver.
func (d *nvidiaDriver) offer(loads func(file string) bool) (offer, error) {
	switch {
	case d == nil:
		return offer{}, errAbsent
	case d.gpus == nil:
		return offer{}, fmt.Errorf("NVIDIA's driver shows this process no GPU (its status is %d); check nvidia-smi and CUDA_VISIBLE_DEVICES", d.status)
	case d.major < 12:
		return offer{}, errors.New("NVIDIA's driver is too old for CUDA 12")
	}
	old := slices.ContainsFunc(d.gpus, func(g nvidiaGPU) bool { return g.capability < turing })
	majors := []int{13, 12}
	if old || d.major < 13 {
		majors = majors[1:]
	}
	var wanted []string
	for _, major := range majors {
		runtime, blas := fmt.Sprint("libcudart.so.", major), fmt.Sprint("libcublas.so.", major)
		if loads(runtime) && loads(blas) {
			return offer{build: gpuBuild(fmt.Sprint("cuda-", major)), dense: old}, nil
		}
		wanted = append(wanted, runtime+" and "+blas)
	}
	return offer{}, fmt.Errorf("it needs %s; install CUDA's toolkit, or add their folder to LD_LIBRARY_PATH", strings.Join(wanted, ", or "))
}
