package llama

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/plugins/internal/gguf"
	"ivfx/plugins/internal/tokenizer"
)

// A vocabulary is what llama.cpp knows about each token, read once.
type vocabulary struct {
	*tokenizer.Cutter
	vocab     yzma.Vocab
	converted bool // by package gguf, so transformers is the authority on it
	pieces    [][]byte
	ends      []bool
}

func readVocabulary(model yzma.Model) (*vocabulary, error) {
	v := &vocabulary{vocab: yzma.ModelGetVocab(model)}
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

	rules := tokenizer.Rules{
		Added: map[string]tokenizer.Added{}, BOS: int32(yzma.VocabBOS(v.vocab)), AddsBOS: yzma.VocabGetAddBOS(v.vocab),
		Composes: composes(model), Prefix: spacePrefix(model), AppendRun: v.appendRun,
	}
	size := yzma.VocabNTokens(v.vocab)
	v.pieces, v.ends = make([][]byte, size), make([]bool, size)
	for id := range yzma.Token(size) {
		// llama.cpp guesses further end tokens from their text, and calls them control tokens.
		// One that is still marked normal, such as Qwen's "</s>", is ordinary text.
		v.ends[id] = slices.Contains(ownEnds, id) || !v.converted && yzma.VocabIsEOG(v.vocab, id)
		attr := yzma.VocabGetAttr(v.vocab, id)
		if attr&yzma.TokenAttrNormal == 0 && attr&(yzma.TokenAttrControl|yzma.TokenAttrUserDef|yzma.TokenAttrUnknown) != 0 {
			rules.Added[yzma.VocabGetText(v.vocab, id)] = tokenizer.Added{
				ID: int32(id), Special: attr&yzma.TokenAttrUserDef == 0, StripsRight: attr&yzma.TokenAttrRstrip != 0,
			}
		}
		if !v.ends[id] {
			v.pieces[id] = piece(v.vocab, id)
		}
	}
	v.Cutter = tokenizer.NewCutter(rules)
	return v, nil
}

func (v *vocabulary) appendRun(ids []int32, run string) []int32 {
	for _, id := range yzma.Tokenize(v.vocab, run, false, false) {
		ids = append(ids, int32(id))
	}
	return ids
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
