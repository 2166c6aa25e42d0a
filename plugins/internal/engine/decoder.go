package engine

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/plugins/internal/llama"
	"ivfx/plugins/internal/llamalib"
)

// MaxBatch is the most outputs of one step. It leaves sequences over for warm prefixes.
const MaxBatch = 192

const (
	maxSequences = 256 // llama.cpp's limit
	stepTokens   = 512 // decoded in one step, prompts included
	cellStep     = 256 // llama.cpp rounds the size of its cache up to this

	// For a step of fewer tokens the CPU sums attention in F16. Thousands of tokens into
	// a text that moves a head's value by 0.01, which would then depend on the batch.
	exactTokens = 64
)

// A decoder is a llama.cpp context with one KV cache, whose cells sequences can share.
type decoder struct {
	model    *llama.Model
	threads  int
	cells    int
	tap      *tap
	onGPU    bool
	throttle *throttle // nil keeps all the threads
	exact    bool      // every step is padded to exactTokens, in cells that are not counted

	pool    yzma.Threadpool
	context yzma.Context
	memory  yzma.Memory
	batch   yzma.Batch
}

// newDecoder returns one that has yet to be opened.
func newDecoder(model *llama.Model, threads int, exact bool) (*decoder, error) {
	tap, err := newTap(model.Info())
	if err != nil {
		return nil, err
	}
	params := yzma.ThreadpoolParamsDefault(int32(threads))
	params.Poll = 0 // between steps the cores are needed for sampling, and by the host
	pool, err := yzma.ThreadpoolNew(&params)
	if err != nil {
		return nil, err
	}
	onGPU := model.Hardware().GPUs != nil
	return &decoder{
		model: model, threads: threads, tap: tap, onGPU: onGPU, exact: exact && !onGPU,
		pool: pool, batch: yzma.BatchInit(stepTokens, 0, 1),
	}, nil
}

func (d *decoder) open(cells int) (err error) {
	cells = (cells + cellStep - 1) / cellStep * cellStep // llama.cpp would round the cache, but not the batch that it caps by it
	spare := 0
	if d.exact {
		spare = cellStep
	}
	p := yzma.ContextDefaultParams()
	p.NCtx, p.NSeqMax, p.NOutputsMax = uint32(cells+spare), maxSequences, maxSequences
	p.NBatch, p.NUbatch = stepTokens, stepTokens // equal, so that the tap sees a whole step at once
	p.NThreads, p.NThreadsBatch = int32(d.threads), int32(d.threads)
	p.KVUnified, p.FlashAttentionType = 1, yzma.FlashAttentionTypeEnabled
	if d.onGPU { // forced on a GPU that lacks it, attention would move to the CPU
		p.FlashAttentionType = yzma.FlashAttentionTypeAuto
	}
	p.CbEval = d.tap.callback
	if d.context, err = yzma.InitFromModel(d.model.Handle(), p); err != nil {
		return fmt.Errorf("llama.cpp could not make a KV cache of %d tokens; try a lower cache_tokens or max_tokens: %s",
			cells, llamalib.LastErrors())
	}
	yzma.AttachThreadpool(d.context, uintptr(d.pool), uintptr(d.pool))
	d.cells = int(yzma.NCtx(d.context)) - spare
	d.memory, err = yzma.GetMemory(d.context)
	return err
}

// resize moves the cache, with all its sequences, to a larger one.
func (d *decoder) resize(cells int) error {
	saved := make([]byte, yzma.StateGetSize(d.context))
	yzma.StateGetData(d.context, saved)
	yzma.Free(d.context)
	if err := d.open(cells); err != nil {
		return err
	}
	if yzma.StateSetData(d.context, saved) == 0 {
		return fmt.Errorf("llama.cpp could not move its KV cache: %s", llamalib.LastErrors())
	}
	return nil
}

// fork has the empty sequence to share the first length cells of another. Nothing is copied.
func (d *decoder) fork(from, to, length int) {
	yzma.MemorySeqCp(d.memory, yzma.SeqId(from), yzma.SeqId(to), 0, yzma.Pos(length))
}

func (d *decoder) drop(sequence int) {
	yzma.MemorySeqRm(d.memory, yzma.SeqId(sequence), -1, -1)
}

// decode runs one forward pass. Its logits and the tap's states last until the next.
func (d *decoder) decode(rows []*row) error {
	d.batch.Clear()
	var err error
	for _, r := range rows {
		sequences := []yzma.SeqId{yzma.SeqId(r.sequence.id)}
		err = errors.Join(err, d.batch.Add(yzma.Token(r.node.token), yzma.Pos(r.node.depth-1), sequences, r.output))
	}
	if d.exact && len(rows) < exactTokens {
		last := rows[len(rows)-1]
		sequence, end := yzma.SeqId(last.sequence.id), yzma.Pos(last.node.depth)
		for i := range yzma.Pos(exactTokens - len(rows)) {
			err = errors.Join(err, d.batch.Add(0, end+i, []yzma.SeqId{sequence}, false))
		}
		defer yzma.MemorySeqRm(d.memory, sequence, end, -1)
	}
	if err != nil {
		return err
	}
	if d.throttle != nil {
		threads := int32(d.throttle.adjust(time.Now()))
		yzma.SetNThreads(d.context, threads, threads)
	}
	if code, err := yzma.Decode(d.context, d.batch); err != nil || code != 0 {
		return cmp.Or(err, fmt.Errorf("llama.cpp failed to decode, with code %d: %s", code, llamalib.LastErrors()))
	}
	return d.tap.check()
}

func (d *decoder) logits(row int) ([]float32, error) {
	return yzma.GetLogitsIth(d.context, int32(row), d.model.VocabSize())
}
