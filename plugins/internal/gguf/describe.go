package gguf

import (
	"errors"
	"fmt"
	"slices"
)

// A Description is a model of any architecture, without its weights.
type Description struct {
	Depth   int `json:"num_hidden_layers"`
	Width   int `json:"hidden_size"`
	Context int `json:"max_position_embeddings"`
	Size    int `json:"vocab_size"`

	Tokenizer `json:"-"`

	ModelType string `json:"model_type"`
	window
}

// ConvertedContext returns the context that the model has on llama.cpp.
func (d Description) ConvertedContext() int {
	return d.limit(d.Context, families[d.ModelType], d.Depth)
}

// A Tokenizer is BPE: over bytes if it has Splits, and otherwise over characters, falling back to bytes.
type Tokenizer struct {
	Vocabulary   map[string]uint32
	Added        map[string]uint32 // matched whole, before anything else
	Special      map[string]bool   // those of Added that are markup
	Merges       []string          // by rank, each two tokens with a space between them
	IgnoreMerges bool              // a word in the vocabulary is one token

	Composes bool     // text is normalised to NFC
	Splits   []string // patterns that cut it into words, one after another
	Prefix   SpacePrefix

	Roles
	Tokens   []string // by id; "" for one that only pads the vocabulary
	Template string
}

// Describe reads a model's config, tokenizer and template, for an engine other than llama.cpp.
func Describe(s Source) (Description, error) {
	d, err := describe(s)
	if u, ok := errors.AsType[unconvertible](err); ok {
		err = u.cause // a GGUF file would not help
	}
	if err != nil {
		return d, fmt.Errorf("reading the model in %s: %w", s.Folder, err)
	}
	return d, nil
}

func describe(s Source) (d Description, err error) {
	d.window = defaultWindow()
	if err := readJSON(s.Folder, "config.json", &d); err != nil {
		return d, err
	}
	if min(d.Depth, d.Width, d.Context, d.Size) < 1 || d.Size > maxVocabulary {
		return d, fmt.Errorf("config.json must give num_hidden_layers, hidden_size, max_position_embeddings and a vocab_size up to %d", maxVocabulary)
	}
	t, err := readTokenizer(s)
	if err != nil {
		return d, err
	}
	if d.Tokenizer, err = t.describe(uint32(d.Size)); err != nil {
		return d, fmt.Errorf("tokenizer.json: %w", err)
	}
	if d.Roles, err = readRoles(s, d.Tokens, t.PostProcessor.leadingTokens()); err != nil {
		return d, err
	}
	d.Template, err = readTemplate(s.Folder)
	return d, err
}

func (t tokenizer) describe(size uint32) (Tokenizer, error) {
	d := Tokenizer{Vocabulary: t.Model.Vocab, Added: map[string]uint32{}, Special: map[string]bool{}, IgnoreMerges: t.Model.IgnoreMerges, Prefix: PrefixNever}
	if !t.plainBPE() {
		return d, fmt.Errorf("its %s model is not plain BPE", t.Model.Type)
	}
	tokens, types, err := t.vocabulary(size)
	if err != nil {
		return d, err
	}
	for id, kind := range types {
		switch kind {
		case unusedToken:
			tokens[id] = ""
		case controlToken, userDefinedToken:
			d.Added[tokens[id]], d.Special[tokens[id]] = uint32(id), kind == controlToken
		}
	}
	d.Tokens, d.Merges = tokens, t.merges()
	if t.Model.ByteFallback {
		d.Prefix, err = t.spacePrefix()
		return d, err
	}
	if d.Composes, err = t.composes(); err != nil {
		return d, err
	}
	d.Splits, err = t.PreTokenizer.splits()
	return d, err
}

// splits returns a byte-level pre-tokenizer as patterns, whose matches and gaps all become words.
func (s *step) splits() (patterns []string, err error) {
	const gpt2 = `'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`
	steps := s.flatten()
	known := len(steps) > 0 && slices.IndexFunc(steps, func(s *step) bool { return s.Type == "ByteLevel" }) == len(steps)-1
	for _, s := range steps {
		switch signature := s.signature(); {
		case s.Type == "Split" && s.Behavior == "Isolated" && !s.Invert && s.Pattern.Regex != "":
			patterns = append(patterns, s.Pattern.Regex)
		case signature == "Digits(individual=true)":
			patterns = append(patterns, `\p{N}`)
		case signature == "ByteLevel(prefix=false, regex=true)":
			patterns = append(patterns, gpt2)
		case signature != "ByteLevel(prefix=false, regex=false)":
			known = false
		}
	}
	if !known || patterns == nil {
		return nil, fmt.Errorf("the pre-tokenizer [%s] is not recognised", s.signature())
	}
	return patterns, nil
}
