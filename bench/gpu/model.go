package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/nlpodyssey/safetensors"

	"ivfx/bench/internal/harness"
	"ivfx/sdk"
)

// A shape is the size of a Qwen2 model.
type shape struct{ depth, width, inner, heads, kvHeads, vocabulary uint64 }

var shapes = map[string]shape{
	"7b":    {depth: 28, width: 3584, inner: 18944, heads: 28, kvHeads: 4, vocabulary: 152064}, // R1-Distill-Qwen-7B
	"small": {depth: 4, width: 256, inner: 512, heads: 4, kvHeads: 2, vocabulary: 4096},
}

// logitSpread makes the next token about as certain as a trained model's. With flat
// logits top-p would keep most of the vocabulary, and sorting that would be all that is measured.
const logitSpread = 4

// makeModel returns the GGUF file of a random model in BF16, which it leaves under dir.
func makeModel(ctx context.Context, s shape, dir string) string {
	folder := filepath.Join(dir, "published")
	harness.Check(os.Mkdir(folder, 0o755))
	defer os.RemoveAll(folder)
	for name, text := range map[string]string{
		"generation_config.json": `{"eos_token_id": 0}`,
		"tokenizer.json": `{"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false, "use_regex": true},
			"model": {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]}}`,
		"config.json": fmt.Sprintf(`{"model_type": "qwen2", "max_position_embeddings": 131072, "num_hidden_layers": %d, "hidden_size": %d,
			"intermediate_size": %d, "num_attention_heads": %d, "num_key_value_heads": %d, "vocab_size": %d}`,
			s.depth, s.width, s.inner, s.heads, s.kvHeads, s.vocabulary),
	} {
		harness.Check(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	file := harness.Must(os.Create(filepath.Join(folder, "model.safetensors")))
	harness.Check(errors.Join(safetensors.SerializeToWriter(s.weights(), nil, file), file.Close()))

	harness.Check(os.Setenv("IVFX_CACHE", dir))
	harness.Check(newGenerator(folder, "cpu").Fetch(ctx))
	return harness.Must(filepath.Glob(filepath.Join(dir, "models", "*.gguf")))[0]
}

// weights cuts every matrix from one run of noise, each at its own offset.
func (s shape) weights() map[string]safetensors.TensorView {
	const slack = 1 << 20
	rng := rand.New(rand.NewPCG(1, 1))
	pool := noise(rng, max(s.vocabulary, s.inner)*s.width+slack, 1/math.Sqrt(float64(s.width)))
	weights := map[string]safetensors.TensorView{}
	random := func(name string, dimensions ...uint64) {
		size := uint64(2)
		for _, d := range dimensions {
			size *= d
		}
		weights[name] = harness.Must(safetensors.NewTensorView(safetensors.BF16, dimensions, pool[2*rng.IntN(slack):][:size]))
	}
	norm := func(name string, gain float32) {
		gains := sdk.NewVector(slices.Repeat([]float32{gain}, int(s.width)))
		weights[name] = harness.Must(safetensors.NewTensorView(safetensors.BF16, []uint64{s.width}, gains))
	}

	random("model.embed_tokens.weight", s.vocabulary, s.width)
	random("lm_head.weight", s.vocabulary, s.width)
	norm("model.norm.weight", logitSpread)
	keys := s.width / s.heads * s.kvHeads
	for layer := range s.depth {
		block := fmt.Sprintf("model.layers.%d.", layer)
		norm(block+"input_layernorm.weight", 1)
		norm(block+"post_attention_layernorm.weight", 1)
		for i, rows := range []uint64{s.width, keys, keys} {
			projection := fmt.Sprintf("%sself_attn.%c_proj.", block, "qkv"[i])
			random(projection+"weight", rows, s.width)
			random(projection+"bias", rows)
		}
		random(block+"self_attn.o_proj.weight", s.width, s.width)
		random(block+"mlp.gate_proj.weight", s.inner, s.width)
		random(block+"mlp.up_proj.weight", s.inner, s.width)
		random(block+"mlp.down_proj.weight", s.width, s.inner)
	}
	return weights
}

// noise returns normal values in BF16. It draws them from a table, which is several times faster.
func noise(rng *rand.Rand, count uint64, deviation float64) []byte {
	values := make([]float32, 1<<16)
	for i := range values {
		values[i] = float32(deviation * rng.NormFloat64())
	}
	table, data := sdk.NewVector(values), make([]byte, 2*count)
	for value := range slices.Chunk(data, 2) {
		at := 2 * rng.IntN(len(values))
		value[0], value[1] = table[at], table[at+1]
	}
	return data
}
