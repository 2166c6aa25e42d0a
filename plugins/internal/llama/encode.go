package llama

import (
	"slices"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/plugins/internal/gguf"
	"ivfx/sdk"
)

// Encode returns the token ids that transformers gives a prompt.
func (m *Model) Encode(p sdk.Prompt) ([]int32, error) {
	text, err := m.chat.Text(p)
	if err != nil {
		return nil, err
	}
	if p.Form == sdk.Continuation {
		return m.tokenise(nil, gguf.PrefixNever, Span{Text: text}), nil
	}
	ids, bos := m.tokenise(nil, m.spacePrefix, Span{Text: text}), int32(yzma.VocabBOS(m.vocab))
	// In transformers only the template writes a chat's BOS. Others' GGUF files may leave it to llama.cpp.
	if yzma.VocabGetAddBOS(m.vocab) && (p.Form == sdk.Plain || !m.converted && slices.Index(ids, bos) != 0) {
		ids = slices.Insert(ids, 0, bos)
	}
	return ids, nil
}

// Chat returns the text of a conversation, up to the opening of the assistant's turn.
func (m *Model) Chat(system, user string) (string, error) { return m.chat.Render(system, user) }

// BOS returns the text of the tokenizer's bos_token, or "" if it has none.
func (m *Model) BOS() string { return m.chat.BOS() }
