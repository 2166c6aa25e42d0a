package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// HCL recurses on brackets, operators and template directives, and a stack overflow cannot
// be recovered from. It joins the pieces of a template in quadratic time.
const (
	maxDepth          = 64
	maxOperators      = 1000   // in one expression
	maxTemplatePieces = 10_000 // lines and interpolations in one string
)

var closerOf = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOBrace:          hclsyntax.TokenCBrace,
	hclsyntax.TokenOBrack:          hclsyntax.TokenCBrack,
	hclsyntax.TokenOParen:          hclsyntax.TokenCParen,
	hclsyntax.TokenOQuote:          hclsyntax.TokenCQuote,
	hclsyntax.TokenOHeredoc:        hclsyntax.TokenCHeredoc,
	hclsyntax.TokenTemplateInterp:  hclsyntax.TokenTemplateSeqEnd,
	hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

// A level is the inside of a pair of brackets or quotes.
type level struct {
	opener    hclsyntax.Token
	byLine    bool // the end of a line ends an expression
	operators int  // in the current expression
	pieces    int
}

// checkNesting bounds the depth of the syntax tree that tokens would make.
func checkNesting(tokens hclsyntax.Tokens) hcl.Diagnostics {
	levels := []level{{byLine: true}}
	for i, token := range tokens {
		inner := &levels[len(levels)-1]
		inner.count(token)
		switch {
		case inner.operators > maxOperators:
			return blame(token.Range, "this expression has more than %d operators; split it into locals", maxOperators)
		case inner.pieces > maxTemplatePieces:
			return blame(token.Range, "this string has more than %d lines and interpolations; read it with file()", maxTemplatePieces)
		case closerOf[token.Type] != hclsyntax.TokenNil:
			if len(levels) > maxDepth {
				return blame(token.Range, "brackets and quotes are nested more than %d deep here", maxDepth)
			}
			byLine := token.Type == hclsyntax.TokenOBrace && !startsWithFor(tokens[i+1:])
			levels = append(levels, level{opener: token, byLine: byLine})
		case token.Type == closerOf[inner.opener.Type]:
			levels = levels[:len(levels)-1]
		}
	}
	return nil
}

func (l *level) count(token hclsyntax.Token) {
	switch token.Type {
	case hclsyntax.TokenComma:
		l.operators = 0
	case hclsyntax.TokenNewline, hclsyntax.TokenComment:
		if l.byLine && token.Bytes[len(token.Bytes)-1] == '\n' {
			l.operators = 0
		}
	case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit, hclsyntax.TokenTemplateInterp:
		l.pieces++
	case hclsyntax.TokenPlus, hclsyntax.TokenMinus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
		hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
		hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq, hclsyntax.TokenAnd, hclsyntax.TokenOr,
		hclsyntax.TokenBang, hclsyntax.TokenQuestion, hclsyntax.TokenDot, hclsyntax.TokenOBrack,
		hclsyntax.TokenTemplateControl:
		l.operators++
	}
}

// startsWithFor tells a for expression, which runs over lines, from an object or a body.
func startsWithFor(tokens hclsyntax.Tokens) bool {
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			return string(token.Bytes) == "for"
		}
	}
	return false
}
