package gguf

import (
	"bytes"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/nlpodyssey/safetensors"
)

const (
	embeddingWeight = "model.embed_tokens.weight"
	outputWeight    = "lm_head.weight"
)

// A slot is a tensor that the model must have.
type slot struct {
	from, to string // its names in transformers and in llama.cpp
	shape    []uint64
	rotated  bool // its rows are heads of Q or K
}

// slots lists the model's tensors, the embedding first.
func (c config) slots(tied bool) iter.Seq[slot] {
	width, inner, head := uint64(c.Width), uint64(c.FeedForward), uint64(c.HeadSize)
	queries, keys := uint64(c.Heads)*head, uint64(c.KVHeads)*head
	ends := []slot{
		{from: embeddingWeight, to: "token_embd.weight", shape: []uint64{uint64(c.VocabSize), width}},
		{from: "model.norm.weight", to: "output_norm.weight", shape: []uint64{width}},
	}
	if !tied {
		ends = append(ends, slot{from: outputWeight, to: "output.weight", shape: ends[0].shape})
	}
	block := []slot{
		{from: "input_layernorm.weight", to: "attn_norm.weight", shape: []uint64{width}},
		{from: "self_attn.q_proj.weight", to: "attn_q.weight", shape: []uint64{queries, width}, rotated: true},
		{from: "self_attn.k_proj.weight", to: "attn_k.weight", shape: []uint64{keys, width}, rotated: true},
		{from: "self_attn.v_proj.weight", to: "attn_v.weight", shape: []uint64{keys, width}},
		{from: "self_attn.o_proj.weight", to: "attn_output.weight", shape: []uint64{width, queries}},
		{from: "post_attention_layernorm.weight", to: "ffn_norm.weight", shape: []uint64{width}},
		{from: "mlp.gate_proj.weight", to: "ffn_gate.weight", shape: []uint64{inner, width}},
		{from: "mlp.up_proj.weight", to: "ffn_up.weight", shape: []uint64{inner, width}},
		{from: "mlp.down_proj.weight", to: "ffn_down.weight", shape: []uint64{width, inner}},
	}
	if c.biasesQKV {
		block = append(block,
			slot{from: "self_attn.q_proj.bias", to: "attn_q.bias", shape: []uint64{queries}},
			slot{from: "self_attn.k_proj.bias", to: "attn_k.bias", shape: []uint64{keys}},
			slot{from: "self_attn.v_proj.bias", to: "attn_v.bias", shape: []uint64{keys}})
	}
	if c.normalisesQK {
		block = append(block,
			slot{from: "self_attn.q_norm.weight", to: "attn_q_norm.weight", shape: []uint64{head}},
			slot{from: "self_attn.k_norm.weight", to: "attn_k_norm.weight", shape: []uint64{head}})
	}
	return func(yield func(slot) bool) {
		for _, s := range ends {
			if !yield(s) {
				return
			}
		}
		for layer := range c.Depth {
			for _, s := range block {
				s.from, s.to = fmt.Sprintf("model.layers.%d.%s", layer, s.from), fmt.Sprintf("blk.%d.%s", layer, s.to)
				if !yield(s) {
					return
				}
			}
		}
	}
}

// arrange returns the weights as llama.cpp wants them, the embedding first.
// Each weight must fill a slot, and each slot must be filled.
func arrange(weights map[string]safetensors.TensorView, c config) ([]tensor, error) {
	left := maps.Clone(weights)
	maps.DeleteFunc(left, func(name string, _ safetensors.TensorView) bool {
		return strings.HasSuffix(name, ".rotary_emb.inv_freq") // transformers computes it afresh too
	})
	// Like transformers, keep an output matrix that differs from the embedding, whatever the config says.
	output, hasOutput := left[outputWeight]
	tied := c.Tied && (!hasOutput || bytes.Equal(output.Data(), left[embeddingWeight].Data()))
	if tied {
		delete(left, outputWeight)
	}

	var tensors []tensor
	for s := range c.slots(tied) {
		weight, found := left[s.from]
		if !found {
			return nil, fmt.Errorf("the weights lack %s; name a complete causal language model", s.from)
		}
		delete(left, s.from)
		t, err := s.fill(weight, c)
		if err != nil {
			return nil, err
		}
		tensors = append(tensors, t)
	}
	if len(left) > 0 {
		return nil, unsupported("the weights hold %s, which a plain %s model lacks", slices.Min(slices.Collect(maps.Keys(left))), c.ModelType)
	}
	if r := c.rope(); r.Type == "llama3" {
		divisors := encodeF32(r.llama3Divisors(c.HeadSize))
		tensors = append(tensors, tensor{"rope_freqs.weight", []uint64{uint64(c.HeadSize / 2)}, formats[safetensors.F32], [][]byte{divisors}})
	}
	return tensors, nil
}

func (s slot) fill(weight safetensors.TensorView, c config) (tensor, error) {
	format, known := formats[weight.DType()]
	if !known {
		return tensor{}, fmt.Errorf("%s is %s; name a model in F32, F16 or BF16", s.from, weight.DType())
	}
	if !slices.Equal(weight.Shape(), s.shape) {
		return tensor{}, fmt.Errorf("%s has the shape %v, but config.json implies %v", s.from, weight.Shape(), s.shape)
	}
	t := tensor{name: s.to, shape: s.shape, format: format, parts: [][]byte{weight.Data()}}
	if len(s.shape) == 1 {
		t.format, t.parts[0] = formats[safetensors.F32], format.widen(weight.Data())
	} else if s.rotated && c.pairsRotary {
		t.parts = interleave(weight.Data(), int(s.shape[0]), int(c.HeadSize))
	}
	return t, nil
}

// interleave returns a matrix's rows, with the two halves of each head dealt into pairs.
func interleave(data []byte, rows, headSize int) (paired [][]byte) {
	all := slices.Collect(slices.Chunk(data, len(data)/rows))
	for head := range slices.Chunk(all, headSize) {
		for i := range headSize / 2 {
			paired = append(paired, head[i], head[headSize/2+i])
		}
	}
	return paired
}
