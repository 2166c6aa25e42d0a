package vllm

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
)

// Served is what one server runs.
type Served struct {
	Address string  // fit for messages
	Name    string  // for the "model" of a request
	Context int     // its max_model_len
	Module  *Module // nil on a plain server
}

// Module is the report of the module that returns states.
type Module struct {
	Protocol     int    `json:"protocol"`
	Layers       []int  `json:"layers"`
	Width        int    `json:"width"`
	Model        string `json:"model"`
	Revision     string `json:"revision"`
	DType        string `json:"dtype"`
	Quantization string `json:"quantization"`
	CacheType    string `json:"kv_cache_dtype"`
}

// Fits refuses a request of more tokens than the server's context, which vLLM would cut short in silence.
func (s Served) Fits(tokens int) error {
	if tokens > s.Context {
		return fmt.Errorf("a request needs a context of %d tokens, but the server at %s has %d; start it with a larger --max-model-len",
			tokens, s.Address, s.Context)
	}
	return nil
}

type card struct {
	ID      string `json:"id"`
	Root    string `json:"root"`   // the path or the hub's name that was loaded
	Parent  string `json:"parent"` // of a LoRA adapter
	Context int    `json:"max_model_len"`
}

// identify finds a model among those that a server lists: by name if there is one, or else by its folder.
func identify(ctx context.Context, e endpoint, folder, name string) (Served, error) {
	var list struct {
		Cards []card `json:"data"`
	}
	s := Served{Address: e.address}
	if err := e.call(ctx, "/v1/models", nil, &list); err != nil {
		return s, err
	}
	cards := slices.DeleteFunc(list.Cards, func(c card) bool { return c.Parent != "" || c.Context == 0 })
	if len(cards) == 0 {
		return s, fmt.Errorf("%s lists no model with a max_model_len, as vLLM does; give the URL of the vLLM server itself", e.address)
	}
	want := originOf(folder)
	i := slices.IndexFunc(cards, func(c card) bool { return c.ID == name || name == "" && sameModel(c.Root, folder) })
	if i < 0 {
		return s, fmt.Errorf("%s serves %s as %q, not %s; start it with that model, or if they are the same, set served_name = %[3]q",
			e.address, cards[0].Root, cards[0].ID, cmp.Or(name, Arguments(folder)[0]))
	}
	s.Name, s.Context = cards[i].ID, cards[i].Context
	if err := e.call(ctx, "/v1/ivfx", nil, &s.Module); err != nil && !hasStatus(err, http.StatusNotFound) {
		return s, err
	}
	got := originOf(cards[i].Root)
	if s.Module != nil && isCommit(s.Module.Revision) {
		got.commit = s.Module.Revision
	}
	if name == "" && got.commit != "" && want.commit != "" && got.commit != want.commit {
		return s, fmt.Errorf("%s serves revision %s of %s; start it with --revision %s, or name its revision in model", e.address, got.commit, want, want.commit)
	}
	return s, nil
}
