package prm

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"ivfx/plugins/internal/gguf"
	"ivfx/plugins/internal/llama"
	"ivfx/plugins/internal/tokenizer"
	"ivfx/sdk"
)

// A weightless vocabulary needs neither the model's weights nor llama.cpp.
type weightless struct {
	*tokenizer.Tokenizer
	tokenizer.Template
	model    gguf.Description
	anyAdded *regexp.Regexp
}

// readVocabulary takes a file in place of the folder's tokenizer.json, if one is named.
func readVocabulary(folder, file string) (*weightless, error) {
	if file != "" {
		joined, err := os.MkdirTemp("", "ivfx-prm-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(joined)
		if err := link(joined, folder, file); err != nil {
			return nil, err
		}
		folder = joined
	}
	model, err := gguf.Describe(folder)
	if err != nil {
		return nil, err
	}
	w := &weightless{model: model, anyAdded: tokenizer.MatchAny(slices.Sorted(maps.Keys(model.Added)))}
	w.Template = tokenizer.NewTemplate(model.Template, func(role string) (string, bool) {
		id, found := model.IDs[role]
		return model.Tokens[id], found
	})
	w.Tokenizer, err = tokenizer.Open(folder)
	return w, err
}

// link makes dir a view of a folder, with another tokenizer.json.
func link(dir, folder, tokenizerFile string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	targets := map[string]string{}
	for _, entry := range entries {
		targets[entry.Name()] = filepath.Join(folder, entry.Name())
	}
	targets["tokenizer.json"] = tokenizerFile
	for name, target := range targets {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

func (w *weightless) Chat(system, user string) (string, error) { return w.Render(system, user) }

// Append keeps every added token in a quoted span as text, but for the thinking tags.
func (w *weightless) Append(ids []int32, spans ...llama.Span) []int32 {
	begins, run := len(ids) == 0, ""
	for _, span := range spans {
		done := 0
		for _, at := range w.anyAdded.FindAllStringIndex(span.Text, -1) {
			token := span.Text[at[0]:at[1]]
			if span.Quoted && token != tokenizer.ThinkOpen && token != tokenizer.ThinkClose {
				_, size := utf8.DecodeRuneInString(token) // no run holds it whole
				ids, run, done = w.appendRun(ids, run+span.Text[done:at[0]+size]), "", at[0]+size
			} else {
				ids, run, done = append(w.appendRun(ids, run+span.Text[done:at[0]]), int32(w.model.Added[token])), "", at[1]
			}
		}
		run += span.Text[done:]
	}
	ids = w.appendRun(ids, run)
	if bos := int32(w.model.IDs["bos"]); begins && w.model.AddsBOS && slices.Index(ids, bos) != 0 {
		ids = slices.Insert(ids, 0, bos)
	}
	return ids
}

func (w *weightless) appendRun(ids []int32, run string) []int32 {
	if run == "" {
		return ids
	}
	if len(ids) == 0 || w.isAdded(ids[len(ids)-1]) {
		run = w.model.Prefix.Apply(run, len(ids) == 0)
	}
	more, _ := w.Encode(sdk.Prompt{Form: sdk.Continuation, Text: run}) // it fails only on invalid UTF-8
	return append(ids, more...)
}

func (w *weightless) isAdded(id int32) bool {
	_, added := w.model.Added[w.model.Tokens[id]]
	return added
}

// readContext stops at a sliding window, as llama.cpp must, so that a server reads the same windows.
func readContext(folder string) (int, error) {
	c := struct {
		Type       string   `json:"model_type"`
		Depth      int      `json:"num_hidden_layers"`
		Positions  int      `json:"max_position_embeddings"`
		Window     *int     `json:"sliding_window"`
		UseWindow  bool     `json:"use_sliding_window"`
		FullLayers int      `json:"max_window_layers"`
		LayerTypes []string `json:"layer_types"`
	}{Window: new(4096), FullLayers: 28}
	text, err := os.ReadFile(filepath.Join(folder, "config.json"))
	if err == nil {
		err = json.Unmarshal([]byte(strings.TrimPrefix(string(text), "\ufeff")), &c)
	}
	if err != nil {
		return 0, fmt.Errorf("the config.json in %s: %w", folder, err)
	}
	someLayerSlides := slices.Contains(c.LayerTypes, "sliding_attention") || c.LayerTypes == nil && c.FullLayers < c.Depth
	if c.Window != nil && *c.Window > 0 && (c.Type == "mistral" || c.UseWindow && someLayerSlides) {
		return min(c.Positions, *c.Window), nil
	}
	return c.Positions, nil
}
