package llama

import (
	"encoding/binary"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"ivfx/internal/testenv"
	"ivfx/plugins/internal/gguf"
	"ivfx/plugins/internal/tokenizer"
	"ivfx/sdk"
)

var fragments = []string{
	"What is 12345 + 6789?", "The answer is", "hello", " world", "7", "2048", "$3.50", "١٢٣", "x²", "½",
	" ", "  ", "     ", "\n", "\n\n", " \n ", "\r\n", "\t", "\u00a0", "\u3000", "\x00", "\x01", "▁",
	"café", "cafe\u0301", "\u0338", "Größe", "привет", "数学问题", "한", "\u1112\u1161\u11ab", "🙂", "👩‍🔬",
	"It's", "DON'T", "'ll", `\boxed{x^2}`, "...", "{{ x }}", "[PAD639]", "<0x0A>",
	"<think>", "</think>", "<s>", "</s>", "<|im_end|>", "<|eot_id|>", "<｜User｜>", "<|im_",
}

// prompts returns each fragment, and seeded mixtures of them, in every form.
func prompts() (all []sdk.Prompt) {
	rng := rand.New(rand.NewPCG(1, 2))
	texts := append([]string{""}, fragments...)
	for range 200 {
		var text strings.Builder
		for range 2 + rng.IntN(8) {
			text.WriteString(fragments[rng.IntN(len(fragments))])
		}
		texts = append(texts, text.String())
	}
	for _, text := range texts {
		all = append(all,
			sdk.Prompt{Form: sdk.Chat, Text: text},
			sdk.Prompt{Form: sdk.Chat, Text: text, System: "Think step by step.\n"},
			sdk.Prompt{Form: sdk.Plain, Text: text},
			sdk.Prompt{Form: sdk.Continuation, Text: text})
	}
	return all
}

// spacedTemplate returns a seeded mixture of tags, text and white space.
func spacedTemplate() string {
	rng := rand.New(rand.NewPCG(3, 4))
	parts := []string{
		"a", " ", "  ", "\n", "\r\n", "{{ 'b' }}", "{{- 'c' }}", "{{ 'd' -}}", "{{ '}}{{' }}", "{# it's #}",
		"{% set x = 1 %}", "{%- set x = 1 %}", "{% set x = 1 -%}",
	}
	template := "{{ bos_token }} {% set x = 1 %}"
	for range 200 {
		template += parts[rng.IntN(len(parts))]
	}
	return template + "end\n"
}

// halved copies a tiny model, with its weights cut to F16.
func halved(t *testing.T, model string) string {
	folder := variant(t, model, "config.json", `{"dtype": "float16"}`)
	shards, err := filepath.Glob(filepath.Join(folder, "*.safetensors"))
	testenv.Check(t, err)
	for _, shard := range shards {
		data, err := os.ReadFile(shard)
		testenv.Check(t, err)
		file, err := safetensors.Deserialize(data)
		testenv.Check(t, err)
		tensors := map[string]safetensors.TensorView{}
		for _, tensor := range file.Tensors() {
			var halves []byte
			for value := range slices.Chunk(tensor.TensorView.Data(), 4) {
				bits := math.Float32bits(math.Float32frombits(binary.LittleEndian.Uint32(value)) * 0x1p-112)
				halves = binary.LittleEndian.AppendUint16(halves, uint16(bits>>16&0x8000|bits>>13&0x7fff))
			}
			tensors[tensor.Name], err = safetensors.NewTensorView(safetensors.F16, tensor.TensorView.Shape(), halves)
			testenv.Check(t, err)
		}
		data, err = safetensors.Serialize(tensors, map[string]string{"format": "pt"})
		testenv.Check(t, err)
		testenv.Check(t, os.WriteFile(shard, data, 0o644))
	}
	return folder
}

// compareTokenizer holds the tokenizer that other engines use to transformers' ids, and to llama.cpp's bytes.
func compareTokenizer(t *testing.T, m *Model, query testenv.Query, want [][]int32) {
	plain, err := tokenizer.Open(gguf.Source{Folder: query.Folder})
	testenv.Check(t, err)
	info := plain.Info()
	info.Context = plain.ConvertedContext()
	if info != m.Info() {
		t.Errorf("got %+v, want %+v", info, m.Info())
	}
	for i, prompt := range query.Prompts {
		if got, err := plain.Encode(prompt); err != nil || !slices.Equal(got, want[i]) {
			t.Fatalf("%#v:\n got %v, %v\nwant %v", prompt, got, err, want[i])
		}
	}
	for id := range int32(m.VocabSize()) {
		if string(plain.Bytes(id)) != string(m.Bytes(id)) || plain.Ends(id) != m.Ends(id) {
			t.Fatalf("token %d is %q and ends: %t, want %q and %t", id, plain.Bytes(id), plain.Ends(id), m.Bytes(id), m.Ends(id))
		}
	}
}

func TestModelsAgreeWithTransformers(t *testing.T) {
	const replace = `{"type": "Replace", "pattern": {"String": " "}, "content": "▁"}`
	folders := testenv.TinyModels(t)
	folders["SmolLM2"] = testenv.SmolLM2(t)
	folders["rope as before transformers 5"] = variant(t, "qwen2", "config.json",
		`{"rope_parameters": null, "rope_theta": 300.0, "rope_scaling": {"type": "linear", "factor": 4.0}}`)
	folders["white space in a template"] = withTemplate(t, spacedTemplate())
	folders["F16"] = halved(t, "llama")
	folders["tied in name only"] = variant(t, "qwen2", "config.json", `{"tie_word_embeddings": true}`)
	folders["GPT-2's words"] = variant(t, "qwen3", "tokenizer.json",
		`{"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true}}`)
	folders["Llama 2's spaces"] = variant(t, "mistral", "tokenizer.json",
		`{"pre_tokenizer": null, "normalizer": {"type": "Sequence", "normalizers": [{"type": "Prepend", "prepend": "▁"}, `+replace+`]}}`)
	folders["a space before each run"] = variant(t, "mistral", "tokenizer.json",
		`{"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": false}}`)
	folders["no added space"] = variant(t, "mistral", "tokenizer.json", `{"pre_tokenizer": null, "normalizer": `+replace+`}`)

	names := slices.Sorted(maps.Keys(folders))
	var models []*Model
	var queries []testenv.Query
	for _, name := range names {
		m := open(t, folders[name], "")
		ids := encode(t, m, sdk.Chat, "She has 12 apples and buys 30 more. How many apples does she have now? Think step by step.")
		models = append(models, m)
		queries = append(queries, testenv.Query{
			Folder: folders[name], Prompts: prompts(), Sequences: []testenv.Sequence{{Tokens: ids, From: len(ids) - 1}},
		})
	}

	for i, reply := range testenv.Oracle(t, queries...) {
		m, query := models[i], queries[i]
		t.Run(names[i]+"/token ids", func(t *testing.T) {
			for j, prompt := range query.Prompts {
				if got, err := m.Encode(prompt); err != nil || !slices.Equal(got, reply.Prompts[j]) {
					t.Fatalf("%#v:\n got %v, %v\nwant %v", prompt, got, err, reply.Prompts[j])
				}
			}
		})
		t.Run(names[i]+"/without llama.cpp", func(t *testing.T) { compareTokenizer(t, m, query, reply.Prompts) })
		t.Run(names[i]+"/logits", func(t *testing.T) {
			for precision, least := range map[string]float64{"": 0.999, "q8_0": 0.995, "q4_0": 0.85} {
				got := lastLogits(t, open(t, query.Folder, precision), query.Sequences[0].Tokens)
				if cosine := testenv.Cosine(got, reply.Sequences[0].Logits[0]); cosine < least {
					t.Errorf("precision %q: the cosine is %.6f, below %g", precision, cosine, least)
				}
			}
		})
	}
}
