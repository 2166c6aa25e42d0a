package gguf

import "slices"

// window is what config.json says of sliding attention.
type window struct {
	Window     *int     `json:"sliding_window"`
	UseWindow  bool     `json:"use_sliding_window"`
	FullLayers int      `json:"max_window_layers"`
	LayerTypes []string `json:"layer_types"`
}

// defaultWindow is that of transformers.
func defaultWindow() window { return window{Window: new(4096), FullLayers: 28} }

// limit stops a context at a sliding window: llama.cpp attends to everything in these
// architectures, which is the same only that far.
func (w window) limit(context int, f family, depth int) int {
	someLayerSlides := slices.Contains(w.LayerTypes, "sliding_attention") || w.LayerTypes == nil && w.FullLayers < depth
	if w.Window != nil && *w.Window > 0 && (f.alwaysSlides || w.UseWindow && someLayerSlides) {
		return min(context, *w.Window)
	}
	return context
}
