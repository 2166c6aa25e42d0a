package llamalib

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// vulkanVariable lists the devices that ggml's Vulkan back end may use. It is read once, as that loads.
const vulkanVariable = "GGML_VK_VISIBLE_DEVICES"

// A vulkanKind is a VkPhysicalDeviceType.
type vulkanKind uint32

const (
	integratedGPU vulkanKind = 1
	discreteGPU   vulkanKind = 2
)

type vulkanDevice struct {
	number int // in Vulkan's list
	kind   vulkanKind
	bus    string // as in nvidiaGPU, or empty
}

func surveyVulkan(insisted bool) (offer, error) {
	insisted = insisted || granted().vulkan != nil
	// Starting Vulkan loads all its drivers, which is slow.
	if nodes, _ := filepath.Glob("/dev/dri/renderD*"); !insisted && nodes == nil && nvidia() == nil {
		return offer{}, errAbsent
	}
	devices, err := narrowVulkan()
	switch {
	case err != nil:
		return offer{}, err
	case devices == nil && nvidia() != nil:
		return offer{}, errors.New("it sees no GPU; install the Vulkan part of NVIDIA's driver")
	case devices == nil:
		return offer{}, errAbsent
	case devices[0].kind == integratedGPU && !insisted:
		return offer{}, errors.New(`the GPU is an integrated one, often slower than the CPU; backend = "vulkan" takes it`)
	}
	return offer{build: vulkanBuild, dense: true}, nil
}

// narrowVulkan hides from ggml the devices that this process was not given, and returns the rest.
// To pass them over would not do: ggml opens its first device whichever it is told to use.
var narrowVulkan = sync.OnceValues(func() (given []vulkanDevice, err error) {
	all, err := listVulkan()
	if err == nil {
		given, err = granted().among(all, nvidia())
	}
	var numbers []string
	for _, d := range given {
		numbers = append(numbers, strconv.Itoa(d.number))
	}
	return given, errors.Join(err, os.Setenv(vulkanVariable, strings.Join(numbers, ",")))
})

// A chained begins each of Vulkan's structs.
type chained struct {
	structType uint32
	next       unsafe.Pointer
}

// listVulkan returns Vulkan's devices, and opens none.
func listVulkan() (all []vulkanDevice, err error) {
	library, err := purego.Dlopen("libvulkan.so.1", purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, fmt.Errorf("%w; install Vulkan's loader", err)
	}
	var (
		create        func(info *chained, allocator uintptr, instance *uintptr) int32
		destroy       func(instance, allocator uintptr)
		enumerate     func(instance uintptr, count *uint32, devices []uintptr) int32
		getProperties func(device uintptr, properties *chained)
	)
	bindAll(library, map[string]any{
		"vkCreateInstance": &create, "vkDestroyInstance": &destroy,
		"vkEnumeratePhysicalDevices": &enumerate, "vkGetPhysicalDeviceProperties2": &getProperties,
	})

	application := struct { // VkApplicationInfo
		chained
		_       [7]uint32
		version uint32
	}{version: 1<<22 | 2<<12} // 1.2, as ggml needs
	info := struct { // VkInstanceCreateInfo
		chained
		_           uint32
		application *chained
		_           [4]uint64
	}{chained: chained{structType: 1}, application: &application.chained}
	var instance uintptr
	if status := create(&info.chained, 0, &instance); status != 0 {
		return nil, fmt.Errorf("it has no driver that starts (its status is %d); install the GPU's", status)
	}
	defer destroy(instance, 0)

	handles, count := make([]uintptr, 256), uint32(256)
	if enumerate(instance, &count, handles) < 0 {
		return nil, nil
	}
	for number, handle := range handles[:count] {
		pci := struct { // VkPhysicalDevicePCIBusInfoPropertiesEXT
			chained
			address [4]uint32
		}{chained: chained{structType: 1000212000}}
		properties := struct { // VkPhysicalDeviceProperties2
			chained
			_    [4]uint32
			kind vulkanKind
			_    [804]byte
		}{chained: chained{1000059001, unsafe.Pointer(&pci)}}
		getProperties(handle, &properties.chained)
		device := vulkanDevice{number: number, kind: properties.kind}
		if a := pci.address; a != [4]uint32{} {
			device.bus = fmt.Sprintf("%04x:%02x:%02x.%x", a[0], a[1], a[2], a[3])
		}
		all = append(all, device)
	}
	return all, nil
}
