package llama

import (
	"ivfx/plugins/internal/tokenizer"
	"ivfx/sdk"
)

// Encode returns the token ids that transformers gives a prompt.
func (m *Model) Encode(p sdk.Prompt) ([]int32, error) {
	text, err := m.chat.Text(p)
	if err != nil {
		return nil, err
	}
	if p.Form == sdk.Chat && !m.converted { // others' GGUF files may leave a chat's BOS to llama.cpp
		return m.Append(nil, tokenizer.Span{Text: text}), nil
	}
	return m.Tokenise(p.Form, text), nil
}

// Chat returns the model's chat template.
func (m *Model) Chat() tokenizer.Template { return m.chat }
