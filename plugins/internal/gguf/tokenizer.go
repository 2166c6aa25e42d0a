package gguf

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A tokenType is llama.cpp's code for a kind of token.
type tokenType int32

const (
	normalToken      tokenType = 1
	controlToken     tokenType = 3
	userDefinedToken tokenType = 4
	unusedToken      tokenType = 5
	byteToken        tokenType = 6
)

// tokenizer is tokenizer.json.
type tokenizer struct {
	Normalizer    *step `json:"normalizer"`
	PreTokenizer  *step `json:"pre_tokenizer"`
	PostProcessor *step `json:"post_processor"`
	Model         struct {
		Type         string            `json:"type"`
		Vocab        map[string]uint32 `json:"vocab"`
		Merges       []merge           `json:"merges"`
		ByteFallback bool              `json:"byte_fallback"`
		IgnoreMerges bool              `json:"ignore_merges"`
		Dropout      float64           `json:"dropout"`
		Prefix       string            `json:"continuing_subword_prefix"`
		Suffix       string            `json:"end_of_word_suffix"`
	} `json:"model"`
	Added []addedToken `json:"added_tokens"`
}

// An addedToken is matched whole, before the text is cut into words.
type addedToken struct {
	ID         uint32 `json:"id"`
	Content    string `json:"content"`
	Special    bool   `json:"special"`
	Normalized bool   `json:"normalized"`
	LStrip     bool   `json:"lstrip"`
	RStrip     bool   `json:"rstrip"`
	SingleWord bool   `json:"single_word"`
}

// A merge is two tokens with a space between them. The file may hold it as a pair.
type merge string

func (m *merge) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(m))
	}
	var pair []string
	err := json.Unmarshal(data, &pair)
	*m = merge(strings.Join(pair, " "))
	return err
}

// readTokenizer reads tokenizer.json, and any tokens that only tokenizer_config.json adds.
func readTokenizer(s Source) (t tokenizer, err error) {
	folder, name := filepath.Split(cmp.Or(s.Tokenizer, filepath.Join(s.Folder, "tokenizer.json")))
	if err := readJSON(folder, name, &t); err != nil {
		return t, err
	}
	var config struct {
		Added map[uint32]addedToken `json:"added_tokens_decoder"`
	}
	err = optional(readJSON(s.Folder, "tokenizer_config.json", &config))
	for _, added := range t.Added {
		delete(config.Added, added.ID)
	}
	for id, added := range config.Added {
		added.ID = id
		t.Added = append(t.Added, added)
	}
	return t, err
}

// tokenizerMetadata describes the source's tokenizer, for a model with size embeddings.
func tokenizerMetadata(s Source, size uint32) ([]entry, error) {
	t, err := readTokenizer(s)
	if err != nil {
		return nil, err
	}
	tokens, types, err := t.vocabulary(size)
	if err != nil {
		return nil, fmt.Errorf("tokenizer.json: %w", err)
	}
	algorithm, err := t.algorithm(tokens, types)
	if err != nil {
		return nil, fmt.Errorf("tokenizer.json: %w", err)
	}
	roles, err := readRoles(s, tokens, t.PostProcessor.leadingTokens())
	if err != nil {
		return nil, err
	}
	template, err := readTemplate(s.Folder)
	if err != nil {
		return nil, err
	}
	vocabulary := []entry{{"tokenizer.ggml.tokens", tokens}, {"tokenizer.ggml.token_type", types}}
	entries := slices.Concat(vocabulary, algorithm, roles.metadata())
	if template != "" {
		entries = append(entries, entry{"tokenizer.chat_template", template})
	}
	return entries, nil
}

// vocabulary returns the text and type of each id below size, padded with unused tokens.
func (t tokenizer) vocabulary(size uint32) ([]string, []tokenType, error) {
	tokens, types := make([]string, size), make([]tokenType, size)
	for id := range tokens {
		tokens[id], types[id] = fmt.Sprintf("[PAD%d]", id), unusedToken
	}
	for text, id := range t.Model.Vocab {
		if id >= size {
			return nil, nil, fmt.Errorf("it has %d tokens, but the model has only %d; use the model's own tokenizer", len(t.Model.Vocab), size)
		}
		tokens[id], types[id] = text, normalToken
	}
	for _, added := range t.Added {
		switch {
		case added.ID >= size:
			continue // often a padding token, added with no embedding: the model cannot read or write it
		case added.LStrip || added.RStrip || added.SingleWord:
			return nil, nil, unsupported("the token %q sets lstrip, rstrip or single_word, which are not converted", added.Content)
		case added.Special:
			types[added.ID] = controlToken
		default:
			types[added.ID] = userDefinedToken
		}
		tokens[added.ID] = added.Content
	}
	// llama.cpp aborts on a repeated token, and reads each as a C string.
	seen := make(map[string]bool, size)
	for _, text := range tokens {
		if seen[text] || strings.ContainsRune(text, 0) {
			return nil, nil, fmt.Errorf("the token %q has two ids or holds a NUL, which llama.cpp cannot load", text)
		}
		seen[text] = true
	}
	return tokens, types, nil
}

// algorithm describes how text is cut into tokens. It marks any byte tokens in types.
func (t tokenizer) algorithm(tokens []string, types []tokenType) ([]entry, error) {
	if !t.plainBPE() {
		return nil, unsupported("its %s model is not plain BPE", t.Model.Type)
	}
	if t.Model.ByteFallback {
		return t.sentencePiece(tokens, types)
	}
	return t.byteLevel()
}

func (t tokenizer) plainBPE() bool {
	m := t.Model
	return m.Type == "BPE" && m.Dropout == 0 && m.Prefix == "" && m.Suffix == ""
}
