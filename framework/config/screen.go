package config

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// screen refuses text that HCL's parser would misread, or would not survive.
func screen(name string, text []byte) hcl.Diagnostics {
	tokens, lexical := hclsyntax.LexConfig(text, name, hcl.InitialPos)
	if diags := checkInvisible(text, tokens); diags.HasErrors() {
		return diags
	}
	if lexical.HasErrors() {
		return lexical[:1] // one stray quote makes errors of all that follows
	}
	if diags := checkNesting(tokens); diags.HasErrors() {
		return diags
	}
	return checkLiterals(tokens)
}

// checkInvisible names the mistakes that cannot be seen in the line that an error shows.
func checkInvisible(text []byte, tokens hclsyntax.Tokens) hcl.Diagnostics {
	for _, token := range tokens {
		switch char, _ := utf8.DecodeRune(token.Bytes); {
		case token.Type == hclsyntax.TokenInvalid && !unicode.IsPrint(char):
			return blame(token.Range, "column %d holds the invisible character %U; remove it, or type a plain space", token.Range.Start.Column, char)
		case token.Type == hclsyntax.TokenLessThan && bytes.HasPrefix(text[token.Range.Start.Byte:], []byte("<<")):
			return blame(token.Range, "the line must end right after a heredoc's <<-NAME; remove what follows, even spaces")
		}
	}
	return nil
}
