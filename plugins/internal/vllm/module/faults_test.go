package module

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"ivfx/internal/testenv"
)

func TestWhatCouldGiveWrongStatesIsRefusedOrMended(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	cmd := exec.Command(testenv.VLLMPython(t), "testdata/faults.py", testenv.TinyModels(t)["qwen2"])
	cmd.Env, cmd.Stderr = append(append(os.Environ(), testenv.VLLMEnv()...), importable(t), "VLLM_LOGGING_STREAM=ext://sys.stderr"), &log
	output, err := cmd.Output()
	var outcomes map[string]string
	if err != nil || json.Unmarshal(output, &outcomes) != nil {
		t.Fatalf("%v\n%s\n%s", err, output, &log)
	}
	for name, want := range map[string]string{
		"version":                                "fits vLLM 0.32, and this is 0.320.1",
		"parallel_config.tensor_parallel_size":   "tensor parallelism: start one server a GPU",
		"parallel_config.pipeline_parallel_size": "pipeline parallelism",
		"parallel_config.data_parallel_size":     "data parallelism",
		"parallel_config._api_process_count":     "drop --api-server-count",
		"speculative_config":                     "speculative decoding",
		"model_config._architecture":             "GPT2LMHeadModel: it knows LlamaForCausalLM",
		"kv_transfer_config":                     "no connector of its own",
		"additional_config":                      "layers from 1 to 4, and got [5]",
		"rows kept":                              "[0, 0]",
		"rows lost":                              "[1, 1]",
		"rows stale":                             "does not hold the states of these tokens",
	} {
		if !strings.Contains(outcomes[name], want) {
			t.Errorf("%s: got %q, want %q", name, outcomes[name], want)
		}
	}
}
