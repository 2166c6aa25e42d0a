package engine

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"ivfx/plugins/internal/llama"
	"ivfx/plugins/internal/llamalib"
	"ivfx/sdk"
)

const (
	// The defaults of batch. A GPU's is a ceiling.
	cpuBatch, gpuBatch = 160, 128

	// The defaults of cache_tokens. On a GPU they are ceilings, and its memory may allow less.
	usualCells = 32768
	wideCells  = 1 << 19 // a step then reads more of the cache than of the weights, so more cells add little
	tightCells = 1 << 16 // for dense attention, which pays for every cell, and for Metal, which shares the host's memory

	// On the CPU the cache starts small, since all of it is cleared, and a reward model attends over all of it.
	firstCells = 2048

	// On a GPU a step has an output for every so many cells, or its sequences would evict each other.
	cellsPerOutput = 256
)

// A layout is the size of an engine, and where it runs.
type layout struct {
	gpus       []llamalib.GPU
	batch      int
	cells      int // of the cache at first
	maxCells   int // that it may grow to, unless one job needs more
	cellsLimit int // that no job may pass
}

// defaultCells is for a generator.
func defaultCells(h llamalib.Hardware) int {
	switch {
	case h.Backend == llamalib.CPU:
		return usualCells
	case h.Dense || h.Backend == llamalib.Metal:
		return tightCells
	}
	return wideCells
}

// Capacity is that of a generator that will [Start] with these arguments. It asks for more than
// fits, since requests share prefixes and most end well before their limit. It cannot know
// how much of a GPU will be left for the cache, so there it goes by the ceiling.
func Capacity(s Settings, batch int) sdk.Capacity {
	hardware := llamalib.Predict(llamalib.Backend(s.Backend))
	cells := cmp.Or(s.CacheTokens, defaultCells(hardware))
	if hardware.Backend == llamalib.CPU {
		return sdk.Capacity{Requests: 4 * cmp.Or(batch, cpuBatch), Tokens: 2 * cells}
	}
	return sdk.Capacity{Requests: 2 * cmp.Or(batch, gpuBatch), Tokens: 4 * cells}
}

// layOut sizes an engine. On a GPU the cache is made whole at once: to grow
// it must pass through the host's memory, and another process may have taken the room.
func layOut(model *llama.Model, s Settings, batch int, reads bool) (layout, error) {
	hardware := model.Hardware()
	if hardware.GPUs == nil {
		cells := cmp.Or(s.CacheTokens, usualCells)
		return layout{batch: cmp.Or(batch, cpuBatch), cells: min(firstCells, cells), maxCells: cells, cellsLimit: math.MaxInt}, nil
	}
	context := model.Info().Context
	d := demand{
		Footprint: model.Footprint(), reserve: s.outlook.Reserve, all: hardware.Named,
		least: cmp.Or(s.CacheTokens, min(context, firstCells)), enough: cmp.Or(s.CacheTokens, min(context, usualCells)),
	}
	gpus, room, err := d.place(measure(hardware.GPUs))
	if err != nil {
		return layout{}, err
	}
	ceiling := min(defaultCells(hardware), gpuBatch*context)
	if reads { // a scorer may load before the generator that shares its GPU
		ceiling = min(ceiling, usualCells)
	}
	cells := cmp.Or(s.CacheTokens, min(room, ceiling))
	batch = cmp.Or(batch, min(max(cells/cellsPerOutput, 1), gpuBatch))
	return layout{gpus: gpus, batch: batch, cells: cells, maxCells: cells, cellsLimit: max(room, cells)}, nil
}

// report says where an engine runs, and why not somewhere better.
func (l layout) report(h llamalib.Hardware, threads int) string {
	where := fmt.Sprintf("Running on the CPU, with threads = %d", threads)
	if l.gpus != nil {
		where = fmt.Sprintf("Running on %s, with cache_tokens = %d, batch = %d and threads = %d", names(l.gpus), l.cells, l.batch, threads)
	}
	return strings.Join(append([]string{where}, h.PassedOver...), "\n  ")
}

func names(gpus []llamalib.GPU) string {
	var each []string
	for _, gpu := range gpus {
		each = append(each, gpu.Name)
	}
	return strings.Join(each, " and ")
}
