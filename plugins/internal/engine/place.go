package engine

import (
	"cmp"
	"fmt"
	"slices"

	"ivfx/plugins/internal/llama"
	"ivfx/plugins/internal/llamalib"
)

const (
	// maskBytes is what a cell adds to a step's attention mask, at worst in both F32 and F16.
	maskBytes = 6 * stepTokens

	// Each GPU keeps this for activations and the driver's own needs, and a share of its memory for fragments.
	workBytes     = 512 << 20
	fragmentShare = 32
)

// A demand is what an engine asks of the GPUs.
type demand struct {
	llama.Footprint
	reserve int64 // for other plugins
	least   int   // cells, without which it fails
	enough  int   // cells, beyond which it takes no further GPU
	all     bool  // it takes every GPU regardless
}

// A vacancy is a GPU and its free bytes.
type vacancy struct {
	llamalib.GPU
	free int64
}

func measure(gpus []llamalib.GPU) (vacancies []vacancy) {
	for _, gpu := range gpus {
		vacancies = append(vacancies, vacancy{gpu, gpu.Free()})
	}
	return vacancies
}

// place returns the fewest GPUs that will do, emptiest first, and how many cells they have room for.
func (d demand) place(vacancies []vacancy) (gpus []llamalib.GPU, cells int, err error) {
	perCell := d.Cell + maskBytes
	free, work := int64(0), maxSequences*d.Logits
	for _, v := range slices.SortedStableFunc(slices.Values(vacancies), func(a, b vacancy) int { return cmp.Compare(b.free, a.free) }) {
		if !d.all && gpus != nil && (cells >= d.enough || v.free <= workBytes) {
			break
		}
		gpus, free, work = append(gpus, v.GPU), free+v.free, work+workBytes+v.free/fragmentShare
		cells = int((free-work-d.Weights-d.reserve)/perCell) / cellStep * cellStep
	}
	if cells >= d.least {
		return gpus, cells, nil
	}
	cache := int64(d.least) * perCell
	others, move := "", ""
	if d.reserve > 0 {
		others, move = fmt.Sprintf(", %s kept for other models", gibibytes(d.reserve)), "give the other models a device of their own, "
	}
	if cells >= cellStep {
		move = fmt.Sprintf("set cache_tokens = %d, %s", cells, move)
	}
	return nil, 0, fmt.Errorf("the model does not fit on %s: %s is free, and it needs %s (%s of weights, %s for a cache of %d tokens, %s to work in%s); "+
		`%squantise it with precision = "q8_0" or "q4_0", give it more GPUs, or set device = "cpu"`,
		names(gpus), gibibytes(free), gibibytes(d.Weights+cache+work+d.reserve), gibibytes(d.Weights), gibibytes(cache), d.least, gibibytes(work), others, move)
}

func gibibytes(bytes int64) string { return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30)) }
