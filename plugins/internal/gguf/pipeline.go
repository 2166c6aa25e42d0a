package gguf

import (
	"fmt"
	"slices"
	"strings"
)

// A step is a normaliser, a pre-tokenizer or a post-processor in tokenizer.json.
// Its type decides which fields it has.
type step struct {
	Type string `json:"type"`

	Normalizers   []*step `json:"normalizers"`
	PreTokenizers []*step `json:"pretokenizers"`
	Processors    []*step `json:"processors"`

	Pattern          struct{ Regex, String string } `json:"pattern"`
	Behavior         string                         `json:"behavior"`
	Invert           bool                           `json:"invert"`
	Content          string                         `json:"content"`
	Prepend          string                         `json:"prepend"`
	IndividualDigits bool                           `json:"individual_digits"`
	AddPrefixSpace   bool                           `json:"add_prefix_space"`
	UseRegex         *bool                          `json:"use_regex"`
	Replacement      string                         `json:"replacement"`
	PrependScheme    string                         `json:"prepend_scheme"`
	Split            *bool                          `json:"split"`

	Single []struct{ SpecialToken *struct{ ID string } } `json:"single"`
}

// flatten returns the steps in order, with none for a nil step.
func (s *step) flatten() (steps []*step) {
	if s == nil {
		return nil
	}
	if s.Type != "Sequence" {
		return []*step{s}
	}
	for _, inner := range slices.Concat(s.Normalizers, s.PreTokenizers, s.Processors) {
		steps = append(steps, inner.flatten()...)
	}
	return steps
}

// signature spells out the steps with every setting that changes token ids,
// so that equal signatures treat text alike.
func (s *step) signature() string {
	var parts []string
	for _, s := range s.flatten() {
		parts = append(parts, s.Type+"("+s.settings()+")")
	}
	return strings.Join(parts, " ")
}

func (s *step) settings() string {
	switch s.Type {
	case "Split":
		return fmt.Sprintf("%s, invert=%t, %s", s.Behavior, s.Invert, s.Pattern.Regex)
	case "Digits":
		return fmt.Sprintf("individual=%t", s.IndividualDigits)
	case "ByteLevel":
		return fmt.Sprintf("prefix=%t, regex=%t", s.AddPrefixSpace, s.UseRegex == nil || *s.UseRegex)
	case "Metaspace":
		return fmt.Sprintf("%s, %s, split=%t", s.Replacement, s.PrependScheme, s.Split == nil || *s.Split)
	case "Prepend":
		return s.Prepend
	case "Replace":
		return fmt.Sprintf("%q, %s", s.Pattern.String, s.Content)
	}
	return ""
}

// leadingTokens returns what a post-processor puts before a text.
func (s *step) leadingTokens() (tokens []string) {
	for _, s := range s.flatten() {
		for _, piece := range s.Single {
			if piece.SpecialToken == nil {
				break
			}
			tokens = append(tokens, piece.SpecialToken.ID)
		}
	}
	return tokens
}
