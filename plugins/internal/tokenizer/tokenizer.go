// Package tokenizer turns a model's text into tokens and back, as its tokenizer.json says, with no engine.
package tokenizer

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/dlclark/regexp2"
	"golang.org/x/text/unicode/norm"

	"ivfx/plugins/internal/gguf"
	"ivfx/sdk"
)

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	model    gguf.Description
	info     sdk.Model
	chat     Template
	anyAdded *regexp.Regexp
	splits   []*regexp2.Regexp // they look ahead, which package regexp cannot
	alphabet alphabet
	ranks    func() map[string]int // of the merges; stored prompts need none
	pieces   [][]byte
}

// Open reads a model folder, which need not hold the weights.
func Open(folder string) (*Tokenizer, error) {
	model, err := gguf.Describe(folder)
	if err != nil {
		return nil, err
	}
	t := &Tokenizer{model: model, anyAdded: MatchAny(slices.Sorted(maps.Keys(model.Added))), alphabet: sentencePiece{model.Vocabulary}}
	for _, pattern := range model.Splits {
		split, err := regexp2.Compile(pattern, regexp2.None)
		if err != nil {
			return nil, fmt.Errorf("the tokenizer.json in %s has a pattern that cannot be read: %w", folder, err)
		}
		t.splits, t.alphabet = append(t.splits, split), newByteLevel()
	}
	t.chat = NewTemplate(model.Template, func(role string) (string, bool) {
		id, found := model.IDs[role]
		return model.Tokens[id], found
	})
	t.info = sdk.Model{Depth: model.Depth, Width: model.Width, Context: model.Context}
	t.info.Thinks, t.info.OpensThinking = t.chat.Thinking()
	t.ranks = sync.OnceValue(func() map[string]int { return rank(model.Merges) })
	t.pieces = make([][]byte, len(model.Tokens))
	for id, token := range model.Tokens {
		switch _, added := model.Added[token]; {
		case t.Ends(int32(id)):
		case added:
			t.pieces[id] = []byte(token)
		default:
			t.pieces[id] = t.alphabet.bytes(token)
		}
	}
	return t, nil
}

// Info describes the model.
func (t *Tokenizer) Info() sdk.Model { return t.info }

// VocabSize returns the number of token ids.
func (t *Tokenizer) VocabSize() int { return len(t.pieces) }

// Bytes returns a token's text, which the caller must not change. It may end inside a
// character. A special token is spelled out, unless it ends the text: then it is empty.
func (t *Tokenizer) Bytes(id int32) []byte { return t.pieces[id] }

// EndTokens returns the ids that end a text.
func (t *Tokenizer) EndTokens() []uint32 { return t.model.Ends }

// Ends reports whether a token ends the text.
func (t *Tokenizer) Ends(id int32) bool { return slices.Contains(t.model.Ends, uint32(id)) }

// Encode returns the token ids that transformers gives a prompt.
func (t *Tokenizer) Encode(p sdk.Prompt) (ids []int32, err error) {
	text, err := t.chat.Text(p)
	if err != nil {
		return nil, err
	}
	if p.Form == sdk.Plain && t.model.AddsBOS { // a chat's is the template's to write
		ids = append(ids, int32(t.model.IDs["bos"]))
	}
	prefix := t.model.Prefix
	if p.Form == sdk.Continuation {
		prefix = gguf.PrefixNever
	}
	done := 0
	for _, at := range t.anyAdded.FindAllStringIndex(text, -1) {
		ids = t.appendRun(ids, text[done:at[0]], prefix, done == 0)
		ids, done = append(ids, int32(t.model.Added[text[at[0]:at[1]]])), at[1]
	}
	return t.appendRun(ids, text[done:], prefix, done == 0), nil
}

// appendRun encodes text that holds no added token.
func (t *Tokenizer) appendRun(ids []int32, run string, prefix gguf.SpacePrefix, first bool) []int32 {
	if run == "" {
		return ids
	}
	if t.model.Composes {
		run = norm.NFC.String(run)
	}
	words := []string{prefix.Apply(run, first)}
	for _, split := range t.splits {
		words = isolate(words, split)
	}
	for _, word := range words {
		ids = t.appendWord(ids, t.alphabet.spell(word))
	}
	return ids
}

// isolate cuts each text before and after every match.
func isolate(texts []string, pattern *regexp2.Regexp) (words []string) {
	for _, text := range texts {
		runes, done := []rune(text), 0
		cut := func(at int) {
			if at > done {
				words, done = append(words, string(runes[done:at])), at
			}
		}
		for m, _ := pattern.FindRunesMatch(runes); m != nil; m, _ = pattern.FindNextMatch(m) { // only a timeout fails
			cut(m.Index)
			cut(m.Index + m.Length)
		}
		cut(len(runes))
	}
	return words
}
