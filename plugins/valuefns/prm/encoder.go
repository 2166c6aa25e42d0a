package prm

import (
	"slices"
	"strconv"
	"strings"

	"ivfx/plugins/internal/tokenizer"
	"ivfx/sdk"
)

// An input is a prefix in a reward model's tokens.
type input struct {
	opening []int32 // the template, with the problem
	body    []int32 // the steps
	marks   []int   // each step is read after so many tokens of the body
}

// A vocabulary turns text into a model's tokens, with llama.cpp or without.
type vocabulary interface {
	Chat() tokenizer.Template
	Encode(sdk.Prompt) ([]int32, error)
	Append(ids []int32, spans ...tokenizer.Span) []int32
}

// An encoder writes prefixes in one format, for one tokenizer.
type encoder struct {
	Format
	model       vocabulary
	opening     string  // the template, in which only the problem is left to fill in
	tag, ending []int32 // one token each, or none
	classes     []int32 // the format's tokens
	markup      string  // all that the format writes
}

func newEncoder(f Format, model vocabulary) (*encoder, error) {
	e := &encoder{Format: f, model: model, opening: strings.ReplaceAll(f.Template, bosSlot, model.Chat().BOS())}
	if strings.Contains(e.opening, chatSlot) {
		chat, err := model.Chat().Render(f.System, problemSlot)
		if err != nil {
			return nil, sdk.Invalid("template", "must spell out what %s stands for, since %v", chatSlot, err)
		}
		e.opening = strings.ReplaceAll(e.opening, chatSlot, chat)
	}
	e.markup = e.opening + f.Step + f.Tag + f.Joiner + f.Ending
	var err error
	if f.Tag != "" {
		e.tag, err = singleTokens(model, "tag", f.Tag)
	}
	if f.Ending != "" && err == nil {
		e.ending, err = singleTokens(model, "ending", f.Ending)
	}
	if err == nil {
		e.classes, err = singleTokens(model, "tokens", f.Tokens...)
	}
	return e, err
}

// singleTokens returns the id of each text of a setting.
func singleTokens(model vocabulary, setting string, texts ...string) (ids []int32, err error) {
	for _, text := range texts {
		found, err := model.Encode(sdk.Prompt{Form: sdk.Continuation, Text: text})
		if err != nil || len(found) != 1 {
			return nil, sdk.Invalid(setting, "needs %q to be one token, and this tokenizer makes %d of it; check the format and the tokenizer", text, len(found))
		}
		ids = append(ids, found[0])
	}
	return ids, nil
}

// encode tokenises each step by itself, so that a longer text begins with the same tokens.
// Marks are counted, never searched for, so no text can add one.
func (e *encoder) encode(p sdk.Prefix) (input, error) {
	steps, err := e.steps(p)
	if err != nil {
		return input{}, err
	}
	opening := strings.TrimSuffix(e.opening, " ")
	lead := e.opening[len(opening):] // a space is part of the next word's token
	openingSpans := e.fill(opening, problemSlot, valid([]byte(p.Problem)))
	ids := e.model.Append(nil, openingSpans...)
	openingLength, marks := len(ids), make([]int, len(steps))
	for i, s := range steps {
		form := strings.ReplaceAll(e.Step, numberSlot, strconv.Itoa(i+1))
		label, _, _ := strings.Cut(form, stepSlot)
		text := strings.TrimPrefix(s.text, label) // the text may number its steps already
		if e.tag == nil {
			text += s.gap
		}
		spans := e.fill(lead+form, stepSlot, text)
		if i == 0 && strings.Contains(e.Template, chatSlot) {
			// A chat is tokenised whole, so a first step's newline joins the template's.
			whole := e.model.Append(nil, slices.Concat(openingSpans, spans)...)
			ids, openingLength = whole, sharedLength(ids, whole)
		} else {
			ids = e.model.Append(ids, spans...)
		}
		ids = append(ids, e.tag...)
		if i == len(steps)-1 && p.Finished {
			ids = append(ids, e.ending...)
		}
		if len(ids) == 0 { // the head needs some token to be read at
			ids = e.model.Append(nil, tokenizer.Span{Text: "\n"})
		}
		marks[i], lead = len(ids)-openingLength, e.Joiner
	}
	return input{ids[:openingLength], ids[openingLength:], marks}, nil
}

func sharedLength(a, b []int32) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// fill quotes text in each slot of a form.
func (e *encoder) fill(form, slot, text string) (spans []tokenizer.Span) {
	for i, markup := range strings.Split(form, slot) {
		if i > 0 {
			spans = append(spans, tokenizer.Span{Text: text, Quoted: true, Reserved: e.markup})
		}
		spans = append(spans, tokenizer.Span{Text: markup})
	}
	return spans
}
