// Package module holds the Python module that has a vLLM server return hidden states with its
// completions.
package module

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
)

// FileName is the name under which Python must find [Source].
const FileName = "ivfx_vllm.py"

// Source is the module's text.
//
//go:embed ivfx_vllm.py
var Source []byte

// Flags returns what to add to vLLM's command line for it to keep the states of these layers.
// The module's folder must be on PYTHONPATH.
func Flags(layers []int) []string {
	list, _ := json.Marshal(slices.Compact(slices.Sorted(slices.Values(layers))))
	return []string{
		"--worker-cls", "ivfx_vllm.Worker",
		"--middleware", "ivfx_vllm.Middleware",
		"--kv-transfer-config", `{"kv_connector":"Connector","kv_connector_module_path":"ivfx_vllm","kv_role":"kv_producer"}`,
		"--disable-hybrid-kv-cache-manager",
		// The additional config is part of the key of vLLM's cache of compiled models.
		"--additional-config", fmt.Sprintf(`{"ivfx_layers":%s}`, list),
	}
}
