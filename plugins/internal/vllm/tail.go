package vllm

import (
	"strings"
	"sync"
)

const (
	tailBytes = 64 << 10
	tailLines = 40
)

// A tail keeps the end of a server's output.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	t.text = t.text[max(0, len(t.text)-tailBytes):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}

// lastWords returns the last lines, after any earlier ones that name an exception:
// vLLM's own traceback pushes that of its engine, which has the cause, far up.
func lastWords(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	cut := max(0, len(lines)-tailLines)
	var kept []string
	for _, line := range lines[:cut] {
		if strings.Contains(line, "Error: ") {
			kept = append(kept, line)
		}
	}
	return "    " + strings.Join(append(kept[:min(len(kept), 5)], lines[cut:]...), "\n    ")
}
