package llama

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/plugins/internal/gguf"
	"ivfx/plugins/internal/tokenizer"
)

// A vocabulary is what llama.cpp knows about each token, read once.
type vocabulary struct {
	vocab     yzma.Vocab
	converted bool // by package gguf, so transformers is the authority on it
	pieces    [][]byte
	ends      []bool

	special     map[string]yzma.Token
	anySpecial  *regexp.Regexp
	composes    bool // text is normalised to NFC
	spacePrefix gguf.SpacePrefix
}

func readVocabulary(model yzma.Model) (*vocabulary, error) {
	v := &vocabulary{vocab: yzma.ModelGetVocab(model), special: map[string]yzma.Token{}}
	if yzma.GetVocabType(v.vocab) == yzma.VocabTypeNone {
		return nil, errors.New("it has no tokenizer")
	}
	var ownEnds []yzma.Token
	var list string
	if list, v.converted = yzma.ModelMetaValStr(model, gguf.KeyEndTokens); v.converted {
		if err := json.Unmarshal([]byte(list), &ownEnds); err != nil {
			return nil, fmt.Errorf("its %s is malformed: %w", gguf.KeyEndTokens, err)
		}
	}

	size := yzma.VocabNTokens(v.vocab)
	v.pieces, v.ends = make([][]byte, size), make([]bool, size)
	for id := range yzma.Token(size) {
		// llama.cpp guesses further end tokens from their text, and calls them control tokens.
		// One that is still marked normal, such as Qwen's "</s>", is ordinary text.
		v.ends[id] = slices.Contains(ownEnds, id) || !v.converted && yzma.VocabIsEOG(v.vocab, id)
		attr := yzma.VocabGetAttr(v.vocab, id)
		if attr&yzma.TokenAttrNormal == 0 && attr&(yzma.TokenAttrControl|yzma.TokenAttrUserDef|yzma.TokenAttrUnknown) != 0 {
			v.special[yzma.VocabGetText(v.vocab, id)] = id
		}
		if !v.ends[id] {
			v.pieces[id] = piece(v.vocab, id)
		}
	}
	v.anySpecial = tokenizer.MatchAny(slices.Sorted(maps.Keys(v.special)))
	v.composes, v.spacePrefix = composes(model), spacePrefix(model)
	return v, nil
}

func piece(vocab yzma.Vocab, id yzma.Token) []byte {
	text := make([]byte, 16)
	length := yzma.TokenToPiece(vocab, id, text, 0, true)
	if length < 0 {
		text = make([]byte, -length)
		length = yzma.TokenToPiece(vocab, id, text, 0, true)
	}
	return text[:length:length]
}

// VocabSize returns the number of token ids, which is the number of logits.
func (v *vocabulary) VocabSize() int { return len(v.pieces) }

// Bytes returns a token's text, which the caller must not change. It may end inside a
// character. A special token is spelled out, unless it ends the text: then it is empty.
func (v *vocabulary) Bytes(id int32) []byte { return v.pieces[id] }

// Ends reports whether a token ends the text: by the model's own files if it came
// as a folder, and by llama.cpp's judgement otherwise.
func (v *vocabulary) Ends(id int32) bool { return v.ends[id] }
