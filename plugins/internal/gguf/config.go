package gguf

import (
	"cmp"
	"fmt"
)

// maxVocabulary is far above any real model's, and bounds what a wrong config.json allocates.
const maxVocabulary = 1 << 22

// A family is what sets one model_type apart.
type family struct {
	architecture string // llama.cpp's name for it
	pairsRotary  bool   // llama.cpp rotates adjacent rows of Q and K, and transformers two halves
	biasesQKV    bool
	normalisesQK bool
	alwaysSlides bool   // sliding_window holds without use_sliding_window
	defaultHead  uint32 // head_dim where it is not given; 0 divides the width among the heads
}

var families = map[string]family{
	"llama":   {architecture: "llama", pairsRotary: true},
	"mistral": {architecture: "llama", pairsRotary: true, alwaysSlides: true},
	"qwen2":   {architecture: "qwen2", biasesQKV: true},
	"qwen3":   {architecture: "qwen3", normalisesQK: true, defaultHead: 128},
}

// config is config.json, with transformers' defaults filled in.
type config struct {
	family
	ModelType     string   `json:"model_type"`
	Architectures []string `json:"architectures"`
	Name          string   `json:"_name_or_path"`

	Depth       uint32  `json:"num_hidden_layers"`
	Width       uint32  `json:"hidden_size"`
	FeedForward uint32  `json:"intermediate_size"`
	Heads       uint32  `json:"num_attention_heads"`
	KVHeads     uint32  `json:"num_key_value_heads"`
	HeadSize    uint32  `json:"head_dim"`
	VocabSize   uint32  `json:"vocab_size"`
	Positions   uint32  `json:"max_position_embeddings"`
	NormEpsilon float32 `json:"rms_norm_eps"`
	Activation  string  `json:"hidden_act"`
	Tied        bool    `json:"tie_word_embeddings"`

	Quantization any `json:"quantization_config"`

	window
	ropeConfig
}

func readConfig(folder string) (config, error) {
	c := config{NormEpsilon: 1e-6, Activation: "silu", window: defaultWindow()}
	if err := readJSON(folder, "config.json", &c); err != nil {
		return c, err
	}
	if err := c.complete(); err != nil {
		return c, fmt.Errorf("config.json: %w", err)
	}
	return c, nil
}

// complete checks the settings, and derives those that are left out.
func (c *config) complete() error {
	var known bool
	c.family, known = families[c.ModelType]
	switch {
	case !known:
		return unsupported("model_type is %q, and only llama, mistral, qwen2 and qwen3 are converted", c.ModelType)
	case c.Quantization != nil:
		return fmt.Errorf("the weights are already quantised (quantization_config); name the original model and set precision")
	case c.Activation != "silu" && c.Activation != "swish":
		return fmt.Errorf("hidden_act is %q, but llama.cpp runs %s models only with silu", c.Activation, c.ModelType)
	case c.VocabSize > maxVocabulary:
		return fmt.Errorf("vocab_size is %d, above the limit of %d", c.VocabSize, maxVocabulary)
	}
	for _, size := range []entry{
		{"num_hidden_layers", c.Depth}, {"hidden_size", c.Width}, {"intermediate_size", c.FeedForward},
		{"num_attention_heads", c.Heads}, {"vocab_size", c.VocabSize}, {"max_position_embeddings", c.Positions},
	} {
		if size.value == uint32(0) {
			return fmt.Errorf("%s must be given, and positive", size.key)
		}
	}
	c.KVHeads = cmp.Or(c.KVHeads, c.Heads)
	c.HeadSize = cmp.Or(c.HeadSize, c.defaultHead, c.Width/c.Heads)
	if c.Heads%c.KVHeads != 0 {
		return fmt.Errorf("num_key_value_heads (%d) must divide num_attention_heads (%d)", c.KVHeads, c.Heads)
	}
	if c.HeadSize == 0 || c.HeadSize%2 != 0 {
		return fmt.Errorf("head_dim is %d, but must be positive and even", c.HeadSize)
	}
	return c.rope().check(c.family)
}

func (c config) metadata() []entry {
	entries := append([]entry{
		{"block_count", c.Depth},
		{"context_length", uint32(c.limit(int(c.Positions), c.family, int(c.Depth)))},
		{"embedding_length", c.Width},
		{"feed_forward_length", c.FeedForward},
		{"vocab_size", c.VocabSize},
		{"attention.head_count", c.Heads},
		{"attention.head_count_kv", c.KVHeads},
		{"attention.key_length", c.HeadSize},
		{"attention.value_length", c.HeadSize},
		{"attention.layer_norm_rms_epsilon", c.NormEpsilon},
		{"rope.dimension_count", c.HeadSize},
	}, c.rope().metadata()...)
	for i := range entries {
		entries[i].key = c.architecture + "." + entries[i].key
	}
	return append([]entry{{"general.architecture", c.architecture}}, entries...)
}
