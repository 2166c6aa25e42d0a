package plugin

import "ivfx/framework/config"

// unmeasured is the room for a plugin that names no model: enough for 7 billion 16-bit weights.
const unmeasured = 16 << 30

// room returns the bytes of GPU memory that a plugin should find free:
// its model's files, a quarter more for a cache, and 1 GiB for its runtime.
func (in *Instance) room() int64 {
	if size := in.Model.Size(); size > 0 {
		return size + size/4 + 1<<30
	}
	return unmeasured
}

// roomFor returns what a plugin must leave free for heavy scorers. They take turns,
// so that is the room of the largest still to run, less what one holds already.
func (in *Instance) roomFor(scorers []*Instance) int64 {
	var largest, held int64
	for _, scorer := range scorers {
		if !in.mayShareGPU(scorer) || scorer.Exited() {
			continue
		}
		largest = max(largest, scorer.room())
		if scorer.answered.Load() {
			held += scorer.room()
		}
	}
	return max(0, largest-held)
}

func (in *Instance) mayShareGPU(other *Instance) bool {
	return !in.remote && !other.remote && in.device().MayShareGPU(other.device())
}

// device also understands a plugin's own setting of that name, where it is written like the host's.
func (in *Instance) device() config.Device {
	if own, ok := in.settings["device"].(string); ok {
		device, _ := config.ParseDevice(own)
		return device
	}
	return in.placement.Device
}
