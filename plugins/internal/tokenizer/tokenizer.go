// Package tokenizer turns a model's text into tokens and back, as its tokenizer.json says, with no engine.
package tokenizer

import (
	"fmt"
	"slices"
	"sync"

	"github.com/dlclark/regexp2"

	"ivfx/plugins/internal/gguf"
	"ivfx/sdk"
)

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	*Cutter
	model    gguf.Description
	info     sdk.Model
	chat     Template
	splits   []*regexp2.Regexp // they look ahead, which package regexp cannot
	alphabet alphabet
	ranks    func() map[string]int // of the merges; stored prompts need none
	pieces   [][]byte
}

// Open reads a model, whose folder need not hold the weights.
func Open(source gguf.Source) (*Tokenizer, error) {
	model, err := gguf.Describe(source)
	if err != nil {
		return nil, err
	}
	t := &Tokenizer{model: model, alphabet: sentencePiece{model.Vocabulary}}
	for _, pattern := range model.Splits {
		split, err := regexp2.Compile(pattern, regexp2.None)
		if err != nil {
			return nil, fmt.Errorf("the tokenizer.json in %s has a pattern that cannot be read: %w", source.Folder, err)
		}
		t.splits, t.alphabet = append(t.splits, split), newByteLevel()
	}
	rules := Rules{
		Added: map[string]Added{}, BOS: int32(model.IDs["bos"]), AddsBOS: model.AddsBOS,
		Composes: model.Composes, Prefix: model.Prefix, AppendRun: t.appendWords,
	}
	for text, id := range model.Added {
		rules.Added[text] = Added{ID: int32(id), Special: model.Special[text]}
	}
	t.Cutter = NewCutter(rules)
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

// ConvertedContext returns the context that the model has on llama.cpp, which a sliding window may shorten.
func (t *Tokenizer) ConvertedContext() int { return t.model.ConvertedContext() }

// PaddedSentencePiece reports whether the model has ids that its SentencePiece tokenizer lacks.
func (t *Tokenizer) PaddedSentencePiece() bool {
	return t.splits == nil && slices.Contains(t.model.Tokens, "")
}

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
func (t *Tokenizer) Encode(p sdk.Prompt) ([]int32, error) {
	text, err := t.chat.Text(p)
	if err != nil {
		return nil, err
	}
	return t.Tokenise(p.Form, text), nil
}

// Chat returns the model's chat template.
func (t *Tokenizer) Chat() Template { return t.chat }

func (t *Tokenizer) appendWords(ids []int32, run string) []int32 {
	words := []string{run}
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
