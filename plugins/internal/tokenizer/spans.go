package tokenizer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ivfx/plugins/internal/gguf"
	"ivfx/sdk"
)

// A Span is a part of a model's input, in valid UTF-8.
type Span struct {
	Text string

	// Quoted text comes from a user or from another model. Special tokens in it stay text,
	// and so do the other added tokens that occur in Reserved. Thinking tags are always tokens.
	Quoted   bool
	Reserved string
}

// An Added token is matched whole, before the text is cut into words.
type Added struct {
	ID          int32
	Special     bool
	StripsRight bool // it swallows the white space after it, as in Phi-3
}

// Rules are what a [Cutter] must know of a vocabulary.
type Rules struct {
	Added    map[string]Added
	BOS      int32
	AddsBOS  bool
	Composes bool // text is normalised to NFC
	Prefix   gguf.SpacePrefix

	AppendRun func(ids []int32, run string) []int32 // tokenises the normalised text between added tokens
}

// A Cutter cuts text at its added tokens, as transformers does, and has a back end tokenise the rest.
type Cutter struct {
	rules    Rules
	anyAdded *regexp.Regexp // the leftmost, and the longest there
	isAdded  map[int32]bool
}

func NewCutter(rules Rules) *Cutter {
	c := &Cutter{rules: rules, isAdded: map[int32]bool{}}
	choices := []string{`[^\s\S]`} // matches nothing, where an empty pattern would match everywhere
	for text, added := range rules.Added {
		if c.isAdded[added.ID] = true; text != "" && utf8.ValidString(text) {
			choices = append(choices, regexp.QuoteMeta(text))
		}
	}
	slices.Sort(choices) // so that common prefixes are factored out
	c.anyAdded = regexp.MustCompile(strings.Join(choices, "|"))
	c.anyAdded.Longest()
	return c
}

// Append adds the tokens of some spans to ids. They merge across spans, but not with ids.
// If ids is empty, the result has one BOS where the tokenizer adds one.
func (c *Cutter) Append(ids []int32, spans ...Span) []int32 {
	begins := len(ids) == 0
	ids = c.cut(ids, c.rules.Prefix, spans...)
	if begins && c.rules.AddsBOS && slices.Index(ids, c.rules.BOS) != 0 {
		ids = slices.Insert(ids, 0, c.rules.BOS)
	}
	return ids
}

// Tokenise returns the tokens of a prompt's text.
func (c *Cutter) Tokenise(form sdk.Form, text string) []int32 {
	if form == sdk.Continuation {
		return c.cut(nil, gguf.PrefixNever, Span{Text: text})
	}
	ids := c.cut(nil, c.rules.Prefix, Span{Text: text})
	if form == sdk.Plain && c.rules.AddsBOS { // a chat's is the template's to write
		ids = slices.Insert(ids, 0, c.rules.BOS)
	}
	return ids
}

func (c *Cutter) cut(ids []int32, prefix gguf.SpacePrefix, spans ...Span) []int32 {
	run := ""
	endRun := func() { ids, run = c.appendRun(ids, run, prefix), "" }
	for _, span := range spans {
		text, searched := span.Text, 0
		for at := c.anyAdded.FindStringIndex(text); at != nil; at = c.anyAdded.FindStringIndex(text[searched:]) {
			start, end := searched+at[0], searched+at[1]
			token := text[start:end]
			added := c.rules.Added[token]
			quoted := span.Quoted && token != ThinkOpen && token != ThinkClose
			switch {
			case quoted && added.Special:
				searched = end
			case quoted && strings.Contains(span.Reserved, token):
				// llama.cpp finds such a token in any run that holds it whole.
				_, size := utf8.DecodeRuneInString(token)
				run, text, searched = run+text[:start+size], text[start+size:], 0
				endRun()
			default:
				run, text, searched = run+text[:start], text[end:], 0
				endRun()
				ids = append(ids, added.ID)
				if added.StripsRight {
					text = strings.TrimLeftFunc(text, unicode.IsSpace)
				}
			}
		}
		run += text
	}
	endRun()
	return ids
}

func (c *Cutter) appendRun(ids []int32, run string, prefix gguf.SpacePrefix) []int32 {
	if run == "" {
		return ids
	}
	if c.rules.Composes {
		run = norm.NFC.String(run)
	}
	if len(ids) == 0 || c.isAdded[ids[len(ids)-1]] {
		run = prefix.Apply(run, len(ids) == 0)
	}
	return c.rules.AppendRun(ids, run)
}
