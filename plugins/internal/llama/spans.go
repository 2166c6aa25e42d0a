package llama

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/plugins/internal/gguf"
	"ivfx/plugins/internal/tokenizer"
)

// A Span is a part of a model's input, in valid UTF-8.
type Span struct {
	Text string

	// Quoted text comes from a user or from another model. Special tokens in it stay text,
	// and so do the other added tokens that occur in Reserved. Thinking tags are always tokens.
	Quoted   bool
	Reserved string
}

// Append adds the tokens of some spans to ids. They merge across spans, but not with ids.
// If ids is empty, the result has one BOS where the tokenizer adds one.
func (v *vocabulary) Append(ids []int32, spans ...Span) []int32 {
	begins := len(ids) == 0
	ids = v.tokenise(ids, v.spacePrefix, spans...)
	if bos := int32(yzma.VocabBOS(v.vocab)); begins && yzma.VocabGetAddBOS(v.vocab) && slices.Index(ids, bos) != 0 {
		ids = slices.Insert(ids, 0, bos)
	}
	return ids
}

// tokenise cuts text at its special tokens, as transformers does, has llama.cpp
// tokenise the runs between them, and appends the result to ids.
func (v *vocabulary) tokenise(ids []int32, prefix gguf.SpacePrefix, spans ...Span) []int32 {
	run := ""
	endRun := func() {
		if run == "" {
			return
		}
		prefix := prefix
		if len(ids) > 0 && !v.isSpecial(ids[len(ids)-1]) {
			prefix = gguf.PrefixNever
		}
		for _, id := range yzma.Tokenize(v.vocab, v.normalise(run, prefix, len(ids) == 0), false, false) {
			ids = append(ids, int32(id))
		}
		run = ""
	}
	for _, span := range spans {
		text, searched := span.Text, 0
		for at := v.anySpecial.FindStringIndex(text); at != nil; at = v.anySpecial.FindStringIndex(text[searched:]) {
			start, end := searched+at[0], searched+at[1]
			token := text[start:end]
			id := v.special[token]
			attr := yzma.VocabGetAttr(v.vocab, id)
			quoted := span.Quoted && token != tokenizer.ThinkOpen && token != tokenizer.ThinkClose
			switch {
			case quoted && attr&yzma.TokenAttrUserDef == 0:
				searched = end
			case quoted && strings.Contains(span.Reserved, token):
				// llama.cpp finds such a token in any run that holds it whole.
				_, size := utf8.DecodeRuneInString(token)
				run, text, searched = run+text[:start+size], text[start+size:], 0
				endRun()
			default:
				run, text, searched = run+text[:start], text[end:], 0
				endRun()
				ids = append(ids, int32(id))
				if attr&yzma.TokenAttrRstrip != 0 { // as in Phi-3
					text = strings.TrimLeftFunc(text, unicode.IsSpace)
				}
			}
		}
		run += text
	}
	endRun()
	return ids
}

func (v *vocabulary) isSpecial(id int32) bool {
	_, special := v.special[yzma.VocabGetText(v.vocab, yzma.Token(id))]
	return special
}
