package gguf

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// roles names the special tokens, in tokenizer_config.json and special_tokens_map.json.
type roles struct {
	BOS     tokenText `json:"bos_token"`
	EOS     tokenText `json:"eos_token"`
	Unknown tokenText `json:"unk_token"`
	Padding tokenText `json:"pad_token"`
}

// A tokenText is a string, or an object that holds one.
type tokenText string

func (t *tokenText) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(t))
	}
	return json.Unmarshal(data, &struct{ Content *string }{(*string)(t)})
}

// tokenIDs is one id, or a list of them.
type tokenIDs []uint32

func (t *tokenIDs) UnmarshalJSON(data []byte) error {
	if data[0] != '[' && string(data) != "null" {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]uint32)(t))
}

// Roles says which tokens begin and end a text.
type Roles struct {
	IDs     map[string]uint32 // of those of "bos", "eos", "unknown" and "padding" that there are
	AddsBOS bool
	Ends    []uint32 // in order; none for a backbone
}

// readRoles takes the tokens that the tokenizer puts before a text.
// It ignores config.json, whose ids are often the base model's.
func readRoles(s Source, tokens, leading []string) (Roles, error) {
	var r roles
	var generation struct {
		Ends tokenIDs `json:"eos_token_id"`
	}
	if err := errors.Join(
		optional(readJSON(s.Folder, "special_tokens_map.json", &r)),
		optional(readJSON(s.Folder, "tokenizer_config.json", &r)),
		optional(readJSON(s.Folder, "generation_config.json", &generation)),
	); err != nil {
		return Roles{}, err
	}
	addsBOS := len(leading) > 0
	if addsBOS && r.BOS == "" && s.Tokenizer != "" { // it came without the files that name its tokens
		r.BOS = tokenText(leading[0])
	}
	if addsBOS && (len(leading) > 1 || leading[0] != string(r.BOS) || !slices.Contains(tokens, leading[0])) {
		return Roles{}, unsupported("tokenizer.json starts each text with %q, and not with the model's bos_token alone", leading)
	}

	found, ends := Roles{IDs: map[string]uint32{}, AddsBOS: addsBOS}, generation.Ends
	for role, text := range map[string]tokenText{"bos": r.BOS, "eos": r.EOS, "unknown": r.Unknown, "padding": r.Padding} {
		if id := slices.Index(tokens, string(text)); id >= 0 && text != "" {
			found.IDs[role] = uint32(id)
		}
	}
	if id, has := found.IDs["eos"]; has {
		ends = append(ends, id)
	} else if r.EOS != "" {
		return Roles{}, fmt.Errorf("tokenizer_config.json: the eos_token %q is not in the model's vocabulary", r.EOS)
	}
	if s.Backbone {
		return found, nil
	}
	if len(ends) == 0 {
		return Roles{}, errors.New("no token ends a text; set eos_token_id in generation_config.json")
	}
	if last := slices.Max(ends); int(last) >= len(tokens) {
		return Roles{}, fmt.Errorf("generation_config.json: the eos_token_id %d is not in the model's vocabulary", last)
	}
	slices.Sort(ends)
	found.Ends = slices.Compact(ends)
	return found, nil
}

func (r Roles) metadata() []entry {
	entries := []entry{{"tokenizer.ggml.add_bos_token", r.AddsBOS}}
	for _, role := range []string{"bos", "eos", "unknown", "padding"} {
		if id, has := r.IDs[role]; has {
			entries = append(entries, entry{"tokenizer.ggml." + role + "_token_id", id})
		}
	}
	if r.Ends == nil {
		return entries
	}
	list, _ := json.Marshal(r.Ends)
	return append(entries, entry{KeyEndTokens, string(list)})
}
