package gguf

import (
	"fmt"
	"slices"
	"strings"
)

// A SpacePrefix says where a tokenizer puts a space before the runs of text
// that special tokens separate.
type SpacePrefix string

const (
	PrefixNever   SpacePrefix = "never"
	PrefixFirst   SpacePrefix = "first"   // at the very start, unless a space is there
	PrefixMissing SpacePrefix = "missing" // before each run, unless a space is there
	PrefixAlways  SpacePrefix = "always"  // before each run
)

// Apply returns a run with any space that goes before it.
func (prefix SpacePrefix) Apply(run string, first bool) string {
	spaced := strings.HasPrefix(run, " ") || strings.HasPrefix(run, "▁")
	if prefix == PrefixAlways || !spaced && (prefix == PrefixMissing || prefix == PrefixFirst && first) {
		return " " + run
	}
	return run
}

// spacePrefixes is keyed by the signatures of the normaliser and of the pre-tokenizer.
var spacePrefixes = map[[2]string]SpacePrefix{
	{`Prepend(▁) Replace(" ", ▁)`, ""}:        PrefixAlways,
	{`Replace(" ", ▁)`, ""}:                   PrefixNever,
	{"", "Metaspace(▁, always, split=false)"}: PrefixMissing,
	{"", "Metaspace(▁, first, split=false)"}:  PrefixFirst,
	{"", "Metaspace(▁, never, split=false)"}:  PrefixNever,
}

func (t tokenizer) spacePrefix() (SpacePrefix, error) {
	steps := [2]string{t.Normalizer.signature(), t.PreTokenizer.signature()}
	prefix, known := spacePrefixes[steps]
	if !known || t.Model.IgnoreMerges {
		return "", unsupported("the normalizer [%s] and pre-tokenizer [%s] with byte_fallback are not recognised", steps[0], steps[1])
	}
	for _, added := range t.Added {
		if added.Normalized && prefix == PrefixAlways { // it would match only after a space, and swallow that
			return "", unsupported("the token %q sets normalized, which is not converted with a Prepend normalizer", added.Content)
		}
	}
	return prefix, nil
}

// sentencePiece describes BPE over characters that falls back to bytes, as in Llama 2.
// It marks the byte tokens in types.
func (t tokenizer) sentencePiece(tokens []string, types []tokenType) ([]entry, error) {
	prefix, err := t.spacePrefix()
	if err != nil {
		return nil, err
	}
	for b := range 256 {
		text := fmt.Sprintf("<0x%02X>", b)
		id, found := t.Model.Vocab[text]
		if !found {
			return nil, fmt.Errorf("byte_fallback is set, but the token %s is missing", text)
		}
		types[id] = byteToken
	}
	scores, err := t.scores(len(tokens))
	return []entry{
		{"tokenizer.ggml.model", "llama"},
		{"tokenizer.ggml.scores", scores},
		{"tokenizer.ggml.add_space_prefix", prefix != PrefixNever},
		{KeySpacePrefix, string(prefix)},
	}, err
}

// scores ranks each token by its first merge. llama.cpp has no merges here, and joins
// whichever neighbours make the best token: the same only if every such pair is a merge,
// as it is in a tokenizer that came from SentencePiece.
func (t tokenizer) scores(size int) ([]float32, error) {
	listed := make(map[merge]bool, len(t.Model.Merges))
	for _, m := range t.Model.Merges {
		listed[m] = true
	}
	has := func(text string) bool { _, found := t.Model.Vocab[text]; return found }
	scores := slices.Repeat([]float32{-float32(len(t.Model.Merges))}, size)
	for rank, m := range slices.Backward(t.Model.Merges) {
		text := strings.Replace(string(m), " ", "", 1)
		if !has(text) {
			return nil, fmt.Errorf("the merge %q makes no token", m)
		}
		scores[t.Model.Vocab[text]] = -float32(rank)
		for cut := range text {
			if left, right := text[:cut], text[cut:]; has(left) && has(right) && !listed[merge(left+" "+right)] {
				return nil, fmt.Errorf("llama.cpp would join %q and %q, which is not one of the merges", left, right)
			}
		}
	}
	return scores, nil
}
