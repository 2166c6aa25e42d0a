package tokenizer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"ivfx/internal/property"
	"ivfx/internal/testenv"
	"ivfx/plugins/internal/gguf"
	"ivfx/sdk"
)

// Package llama's tests compare ids with those of transformers, and bytes with llama.cpp's.

func open(t testing.TB, folder string) *Tokenizer {
	t.Helper()
	tokenizer, err := Open(gguf.Source{Folder: folder})
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

func (t *Tokenizer) decode(ids []int32) (text string) {
	for _, id := range ids {
		text += string(t.Bytes(id))
	}
	return text
}

func TestBytesSpellWhatWasEncoded(t *testing.T) {
	for name, folder := range testenv.TinyModels(t) {
		tokenizer, split := open(t, folder), false
		property.Check(t, func(t *rapid.T) {
			parts := rapid.SliceOf(rapid.OneOf(rapid.StringMatching(`[\pL\pN\s]*`), rapid.SampledFrom([]string{"</think>", "🙂", "  "})))
			text := norm.NFC.String(strings.Join(parts.Draw(t, "parts"), ""))
			ids, err := tokenizer.Encode(sdk.Prompt{Form: sdk.Continuation, Text: text})
			if got := tokenizer.decode(ids); err != nil || got != text {
				t.Fatalf("%s gave %q and %v", name, got, err)
			}
			split = split || slices.ContainsFunc(ids, func(id int32) bool { return !utf8.Valid(tokenizer.Bytes(id)) })
		})
		if !split {
			t.Errorf("no token of %s ended inside a character", name)
		}
	}
}

func TestAnR1PromptHasOneBOSAndOpensThinking(t *testing.T) {
	tokenizer := open(t, testenv.TinyModels(t)["qwen2"])
	ids, err := tokenizer.Encode(sdk.Prompt{Text: "hello"})
	if got := tokenizer.decode(ids); got != "<｜begin▁of▁sentence｜><｜User｜>hello<｜Assistant｜><think>\n" || !tokenizer.Info().OpensThinking {
		t.Errorf("got %q, %+v and %v", got, tokenizer.Info(), err)
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	const config = `{"num_hidden_layers": 1, "hidden_size": 1, "max_position_embeddings": 1, "vocab_size": 1}`
	for _, c := range [][3]string{
		{`{"hidden_size": 1}`, "{}", "config.json must give"},
		{config, "{", "tokenizer.json is malformed"},
		{config, `{"model": {"type": "WordPiece"}}`, "not plain BPE"},
		{config, `{"model": {"type": "BPE"}, "normalizer": {"type": "Lowercase"}}`, "Lowercase() is not recognised"},
		{config, `{"model": {"type": "BPE"}, "pre_tokenizer": {"type": "Whitespace"}}`, "[Whitespace()] is not recognised"},
	} {
		folder := t.TempDir()
		os.WriteFile(filepath.Join(folder, "config.json"), []byte(c[0]), 0o644)
		os.WriteFile(filepath.Join(folder, "tokenizer.json"), []byte(c[1]), 0o644)
		if _, err := Open(gguf.Source{Folder: folder}); err == nil || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), ".gguf") {
			t.Errorf("got %v, want %q", err, c[2])
		}
	}
}

func BenchmarkOpen(b *testing.B) {
	for folder := testenv.SmolLM2(b); b.Loop(); {
		open(b, folder)
	}
}

func BenchmarkEncode(b *testing.B) {
	tokenizer := open(b, testenv.SmolLM2(b))
	for name, text := range map[string]string{
		"prose":    strings.Repeat("Find the least n such that $n^2 + 17$ is divisible by 2048.\n", 20),
		"one word": strings.Repeat("ab", 100_000),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				tokenizer.Encode(sdk.Prompt{Text: text})
			}
		})
	}
}
