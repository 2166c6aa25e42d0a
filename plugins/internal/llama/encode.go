package llama

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/plugins/internal/gguf"
	"ivfx/sdk"
)

// Encode returns the token ids that transformers gives a prompt.
func (m *Model) Encode(p sdk.Prompt) ([]int32, error) {
	if !utf8.ValidString(p.System) || !utf8.ValidString(p.Text) {
		return nil, errors.New("the text to encode is not valid UTF-8")
	}
	bos, addsBOS := int32(yzma.VocabBOS(m.vocab)), yzma.VocabGetAddBOS(m.vocab)
	switch p.Form {
	case sdk.Chat:
		text, err := m.chat.render(p.System, p.Text)
		if err != nil {
			return nil, err
		}
		// In transformers only the template writes BOS. Others' GGUF files may leave it to llama.cpp.
		ids := m.tokenise(text, m.spacePrefix)
		if addsBOS && !m.converted && slices.Index(ids, bos) != 0 {
			ids = slices.Insert(ids, 0, bos)
		}
		return ids, nil
	case sdk.Plain:
		ids := m.tokenise(p.Text, m.spacePrefix)
		if addsBOS {
			ids = slices.Insert(ids, 0, bos)
		}
		return ids, nil
	case sdk.Continuation:
		return m.tokenise(p.Text, gguf.PrefixNever), nil
	}
	return nil, fmt.Errorf("a prompt cannot have the form %d", p.Form)
}

// tokenise cuts text at its special tokens, as transformers does, and has llama.cpp
// tokenise the runs between them.
func (v *vocabulary) tokenise(text string, prefix gguf.SpacePrefix) (ids []int32) {
	addRun := func(run string) {
		if run == "" {
			return
		}
		for _, id := range yzma.Tokenize(v.vocab, v.normalise(run, prefix, len(ids) == 0), false, false) {
			ids = append(ids, int32(id))
		}
	}
	for at := v.anySpecial.FindStringIndex(text); at != nil; at = v.anySpecial.FindStringIndex(text) {
		id := v.special[text[at[0]:at[1]]]
		addRun(text[:at[0]])
		ids, text = append(ids, int32(id)), text[at[1]:]
		if yzma.VocabGetAttr(v.vocab, id)&yzma.TokenAttrRstrip != 0 { // as in Phi-3
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
		}
	}
	addRun(text)
	return ids
}
