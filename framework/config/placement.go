package config

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"ivfx/sdk"
)

// VisibleDevices is the variable that says which GPUs a process may see.
const VisibleDevices = "CUDA_VISIBLE_DEVICES"

// A Placement is where a block's plugin runs, and in what environment.
type Placement struct {
	Device Device
	Env    map[string]string // may hold secrets
}

// A Device is the CPU, or some of the GPUs that the run may see. The zero Device leaves the choice to the plugin.
type Device struct {
	CPU  bool
	GPUs []int
}

// String returns "cpu", or numbers such as "0,1", or nothing.
func (d Device) String() string {
	if d.CPU {
		return "cpu"
	}
	var numbers []string
	for _, gpu := range d.GPUs {
		numbers = append(numbers, strconv.Itoa(gpu))
	}
	return strings.Join(numbers, ",")
}

// MayShareGPU reports whether plugins on the two devices could end up on one GPU.
func (d Device) MayShareGPU(other Device) bool {
	if d.CPU || other.CPU {
		return false
	}
	return d.GPUs == nil || other.GPUs == nil ||
		slices.ContainsFunc(d.GPUs, func(gpu int) bool { return slices.Contains(other.GPUs, gpu) })
}

// ParseDevice reads a device as a block gives it. Its error reads on from the attribute's name.
func ParseDevice(text string) (d Device, _ error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "" || text == "cpu" {
		return Device{CPU: text == "cpu"}, nil
	}
	for part := range strings.SplitSeq(text, ",") {
		gpu, err := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(part), "cuda:"), 10, 16)
		if err != nil {
			return Device{}, errDevice
		}
		if slices.Contains(d.GPUs, int(gpu)) {
			return Device{}, errors.New("names one GPU twice")
		}
		d.GPUs = append(d.GPUs, int(gpu))
	}
	return d, nil
}

var errDevice = errors.New(`must be "cpu", or GPU numbers from 0, such as 1, "cuda:1" or "0,1"; leave it out for any GPU`)

func (p *Placement) fields() []field {
	device := custom("device", func(value cty.Value) (err error) {
		text, ok := asText(value)
		if !ok {
			return errDevice
		}
		p.Device, err = ParseDevice(text)
		return err
	})
	device.Type, device.Operational = sdk.TypeString, true
	env := bind("env", sdk.TypeStringMap, &p.Env, checkEnv)
	env.Default = []byte("{}")
	return []field{
		device.doc(`"cpu", or GPU numbers such as 1 or "0,1", counted among those that the run may see.`),
		env.doc("Variables to add to the plugin's environment."),
	}
}

func checkEnv(env map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		switch {
		case name == "" || strings.ContainsAny(name, "=\x00"):
			return errors.New(`has a name that is empty or holds "="; write { NAME = "value" }`)
		case strings.Contains(env[name], "\x00"):
			return errors.New("has a NUL character in the value of " + name)
		}
	}
	return nil
}

// Placement returns the block's device and env, but for one that its plugin declares as a setting of its own.
// With an error, it still returns a sound env, which the plugin may need just to start.
func (b *PluginBlock) Placement(schema sdk.Schema) (p Placement, _ error) {
	if b.Kind == sdk.KindSearcher {
		return p, nil
	}
	// A mistake in env is shown on the header, since its own line may hold a secret.
	discreet := b.Block
	discreet.places = map[string]hcl.Range{}
	if place, set := b.places["device"]; set {
		discreet.places["device"] = place
	}
	var diags hcl.Diagnostics
	for _, f := range undeclared(p.fields(), schema) {
		diags = append(diags, f.fill(&discreet, b.values)...)
	}
	if _, set := p.Env[VisibleDevices]; set && p.Device.String() != "" {
		diags = append(diags, discreet.blame("device", "device and %s in env both choose the GPUs; remove one", VisibleDevices)...)
	}
	if checkEnv(p.Env) != nil {
		p.Env = nil
	}
	if diags.HasErrors() {
		return Placement{Env: p.Env}, &Error{diags: diags, files: b.files}
	}
	return p, nil
}

// undeclared returns the fields whose names a plugin has not taken for itself.
func undeclared(fields []field, schema sdk.Schema) []field {
	return slices.DeleteFunc(fields, func(f field) bool {
		return slices.ContainsFunc(schema.Settings, func(s sdk.Setting) bool { return s.Name == f.Name })
	})
}
