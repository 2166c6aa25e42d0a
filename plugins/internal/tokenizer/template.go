package tokenizer

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/ardanlabs/jinja"

	"ivfx/sdk"
)

const (
	ThinkOpen  = "<think>"
	ThinkClose = "</think>"
)

// A Template turns a user's turn into a prompt. Its faults show only when it is
// rendered, since a model with a bad template can still take plain prompts.
type Template struct {
	source    string
	compiled  func() (*jinja.Template, error)
	variables map[string]any // those that transformers passes beside the messages
}

// NewTemplate takes the text of each token that has a role: "bos", "eos", "unknown" or "padding".
func NewTemplate(source string, token func(role string) (text string, found bool)) Template {
	variables := map[string]any{"add_generation_prompt": true, "tools": nil, "documents": nil}
	for variable, role := range map[string]string{"bos_token": "bos", "eos_token": "eos", "unk_token": "unknown", "pad_token": "padding"} {
		if text, found := token(role); found {
			variables[variable] = text
		}
	}
	compiled := sync.OnceValues(func() (*jinja.Template, error) { return compileJinja(source) })
	return Template{source, compiled, variables}
}

// BOS returns the text of the bos_token, or "" if there is none.
func (c Template) BOS() string {
	text, _ := c.variables["bos_token"].(string)
	return text
}

// Text returns what there is to tokenise for a prompt.
func (c Template) Text(p sdk.Prompt) (string, error) {
	if !utf8.ValidString(p.System) || !utf8.ValidString(p.Text) {
		return "", errors.New("the text to encode is not valid UTF-8")
	}
	switch p.Form {
	case sdk.Chat:
		text, err := c.Render(p.System, p.Text)
		if err != nil {
			return "", fmt.Errorf("%w; set chat = false to make the problem the whole prompt", err)
		}
		return text, nil
	case sdk.Plain, sdk.Continuation:
		return p.Text, nil
	}
	return "", fmt.Errorf("a prompt cannot have the form %d", p.Form)
}

// Render returns the conversation, followed by the opening of the assistant's turn.
func (c Template) Render(system, user string) (string, error) {
	if c.source == "" {
		return "", errors.New("the model has no chat template")
	}
	template, err := c.compiled()
	if err != nil {
		return "", fmt.Errorf("the model's chat template cannot be read (%w)", err)
	}
	var messages []any
	if system != "" {
		messages = append(messages, map[string]any{"role": "system", "content": system})
	}
	data := maps.Clone(c.variables)
	data["messages"] = append(messages, map[string]any{"role": "user", "content": user})
	text, err := template.Render(data)
	if err != nil {
		return "", fmt.Errorf("the model's chat template refuses this prompt: %w", err)
	}
	return text, nil
}

// Thinking reports whether the model reasons between tags, and whether its prompt opens them.
// A prompt that ends by closing them has turned the reasoning off.
func (c Template) Thinking() (thinks, opens bool) {
	prompt, _ := c.Render("", "?") // a template that fails opens nothing
	prompt = strings.TrimSpace(prompt)
	knowsTags := strings.Contains(c.source, ThinkOpen) || strings.Contains(c.source, ThinkClose)
	return knowsTags && !strings.HasSuffix(prompt, ThinkClose), strings.HasSuffix(prompt, ThinkOpen)
}
