package gguf

// A splitter is a way to cut text into words before merging.
type splitter struct {
	signature    string
	ignoreMerges bool // a word in the vocabulary is one token, whatever the merges say
}

// splitters gives llama.cpp's name for each pre-tokenizer, since it has them built in.
var splitters = map[splitter]string{
	{signature: "ByteLevel(prefix=false, regex=true)"}:                         "gpt-2",
	{signature: "Digits(individual=true) ByteLevel(prefix=false, regex=true)"}: "smollm",
	{signature: wordSplit(`\p{N}`)}:                                            "qwen2",
	{signature: wordSplit(`\p{N}{1,3}`), ignoreMerges: true}:                   "llama-bpe",
}

// wordSplit is the signature that Qwen and Llama 3 share, but for how they cut numbers.
func wordSplit(number string) string {
	return `Split(Isolated, invert=false, (?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|` + number +
		`| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+) ByteLevel(prefix=false, regex=false)`
}

// byteLevel describes BPE over bytes, as in GPT-2.
func (t tokenizer) byteLevel() ([]entry, error) {
	composes, err := t.composes()
	if err != nil {
		return nil, err
	}
	found := splitter{t.PreTokenizer.signature(), t.Model.IgnoreMerges}
	name, known := splitters[found]
	if !known {
		return nil, unsupported("the pre-tokenizer [%s] with ignore_merges=%t is not recognised", found.signature, found.ignoreMerges)
	}
	return []entry{
		{"tokenizer.ggml.model", "gpt2"},
		{"tokenizer.ggml.pre", name},
		{"tokenizer.ggml.merges", t.merges()},
		{"tokenizer.ggml.normalizer.nfc", composes},
	}, nil
}

// composes reports whether text is normalised to NFC.
func (t tokenizer) composes() (bool, error) {
	normalizer := t.Normalizer.signature()
	if normalizer != "" && normalizer != "NFC()" {
		return false, unsupported("the normalizer %s is not recognised", normalizer)
	}
	return normalizer != "", nil
}

func (t tokenizer) merges() []string {
	merges := make([]string, len(t.Model.Merges))
	for i, m := range t.Model.Merges {
		merges[i] = string(m)
	}
	return merges
}
