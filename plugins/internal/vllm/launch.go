package vllm

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ivfx/plugins/internal/llamalib"
)

const (
	cpuCacheVariable = "VLLM_CPU_KVCACHE_SPACE"
	kernelsVariable  = "TORCHINDUCTOR_CACHE_DIR"
)

// A Launch says how to start servers.
type Launch struct {
	Command Command
	Modules map[string][]byte // Python files that they can import, by name
	Reserve int64             // bytes to leave free on each GPU
}

// placed is the launch of one server.
type placed struct {
	Launch
	devices string // for messages
	env     []string
}

// on sizes a launch for some GPUs, unless its command does. Restarts keep that size, since by then the scorers have loaded.
func (l Launch) on(gpus []gpu) (placed, error) {
	_, sized := l.Command.Flag("--gpu-memory-utilization", "--kv-cache-memory-bytes")
	if len(gpus) == 0 {
		l.Command = l.Command.WithDefault("--no-enable-chunked-prefill") // which crashes seeded requests on a CPU
		p := placed{Launch: l, devices: "no GPU"}
		if !sized && os.Getenv(cpuCacheVariable) == "" { // vLLM would claim nearly all of the machine's memory
			p.env = []string{cpuCacheVariable + "=4"}
		}
		return p, nil
	}
	if !sized {
		share, err := memoryShare(gpus, l.Reserve)
		if err != nil {
			return placed{}, err
		}
		if share > 0 {
			l.Command = l.Command.WithDefault("--gpu-memory-utilization", strconv.FormatFloat(share, 'f', 3, 64))
		}
	}
	var ids []string
	for _, g := range gpus {
		ids = append(ids, g.id)
	}
	list := strings.Join(ids, ",")
	// That order is nvidia-smi's, whose figures sized the server.
	return placed{l, "GPU " + list, []string{visibleVariable + "=" + list, "CUDA_DEVICE_ORDER=PCI_BUS_ID"}}, nil
}

func (l placed) start(proc *process, key string, output *tail) (wait func() error, err error) {
	for name, source := range l.Modules {
		if err := os.WriteFile(filepath.Join(proc.folder, name), source, 0o600); err != nil {
			return nil, err
		}
	}
	path := strings.TrimSuffix(proc.folder+":"+os.Getenv("PYTHONPATH"), ":")
	env := []string{keyVariable + "=" + key, "PYTHONPATH=" + path, "VLLM_NO_USAGE_STATS=1", "DO_NOT_TRACK=1", "HF_HUB_OFFLINE=1"}
	if cache, err := llamalib.CacheDir(); err == nil && os.Getenv(kernelsVariable) == "" {
		env = append(env, kernelsVariable+"="+filepath.Join(cache, "torchinductor")) // or they would go with the temporary folder
	}
	return proc.start(l.Command, append(env, l.env...), output)
}
