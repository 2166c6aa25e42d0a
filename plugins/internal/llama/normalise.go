package llama

import (
	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/plugins/internal/gguf"
)

const keyAddSpacePrefix = "tokenizer.ggml.add_space_prefix"

// An override is llama.cpp's llama_model_kv_override.
type override struct {
	tag int32
	key [128]byte
	_   [16]uint64 // the value, where zero is false
}

// noSpacePrefix stops llama.cpp from putting a space before every text, which a
// continuation must not get. It is a global, so it never moves; a blank entry ends it.
var noSpacePrefix = func() (list [2]override) {
	const boolean = 2
	list[0].tag = boolean
	copy(list[0].key[:], keyAddSpacePrefix)
	return list
}()

// spacePrefix returns what the model's file says, whatever [noSpacePrefix] overrides.
func spacePrefix(model yzma.Model) gguf.SpacePrefix {
	if prefix, found := yzma.ModelMetaValStr(model, gguf.KeySpacePrefix); found {
		return gguf.SpacePrefix(prefix)
	}
	adds, _ := yzma.ModelMetaValStr(model, keyAddSpacePrefix)
	if adds == "false" || yzma.GetVocabType(yzma.ModelGetVocab(model)) != yzma.VocabTypeSPM {
		return gguf.PrefixNever
	}
	if scheme, _ := yzma.ModelMetaValStr(model, "tokenizer.ggml.metaspace.prepend_scheme"); scheme == "first" {
		return gguf.PrefixFirst
	}
	return gguf.PrefixAlways
}

// composes reports whether the tokenizer normalises to NFC. Qwen's do, though most
// of their GGUF files do not say so.
func composes(model yzma.Model) bool {
	if nfc, found := yzma.ModelMetaValStr(model, "tokenizer.ggml.normalizer.nfc"); found {
		return nfc == "true"
	}
	pre, _ := yzma.ModelMetaValStr(model, "tokenizer.ggml.pre")
	return pre == "qwen2" || pre == "deepseek-r1-qwen"
}
