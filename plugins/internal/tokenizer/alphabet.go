package tokenizer

import (
	"encoding/hex"
	"fmt"
	"strings"
)

// An alphabet is how a vocabulary writes text.
type alphabet interface {
	spell(word string) (symbols []string)
	bytes(token string) []byte
}

// byteLevel writes each byte as a visible character, as GPT-2 does.
type byteLevel struct {
	symbols [256]string
	values  map[rune]byte
}

func newByteLevel() *byteLevel {
	a, spare := &byteLevel{values: map[rune]byte{}}, rune(256)
	for b := range 256 {
		r := rune(b)
		if b <= ' ' || 0x7f <= b && b <= 0xa0 || b == 0xad {
			r, spare = spare, spare+1
		}
		a.symbols[b], a.values[r] = string(r), byte(b)
	}
	return a
}

func (a *byteLevel) spell(word string) (symbols []string) {
	for _, b := range []byte(word) {
		symbols = append(symbols, a.symbols[b])
	}
	return symbols
}

func (a *byteLevel) bytes(token string) []byte {
	text := make([]byte, 0, len(token))
	for _, r := range token {
		b, found := a.values[r]
		if !found {
			return []byte(token)
		}
		text = append(text, b)
	}
	return text
}

// sentencePiece writes a space as "▁", and a character that it lacks as bytes such as "<0xE2>".
type sentencePiece struct{ vocabulary map[string]uint32 }

func (a sentencePiece) spell(word string) (symbols []string) {
	for character := range strings.SplitSeq(strings.ReplaceAll(word, " ", "▁"), "") {
		if _, found := a.vocabulary[character]; found {
			symbols = append(symbols, character)
			continue
		}
		for _, b := range []byte(character) {
			symbols = append(symbols, fmt.Sprintf("<0x%02X>", b))
		}
	}
	return symbols
}

func (sentencePiece) bytes(token string) []byte {
	if len(token) == len("<0x00>") && strings.HasPrefix(token, "<0x") && strings.HasSuffix(token, ">") {
		if b, err := hex.DecodeString(token[3:5]); err == nil {
			return b
		}
	}
	return []byte(strings.ReplaceAll(token, "▁", " "))
}
