package host

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
)

const (
	tailLines = 20
	lineBytes = 2000
)

// output logs what a plugin prints, and keeps the end of it for error messages.
type output struct {
	name string
	log  io.Writer

	mu      sync.Mutex
	partial []byte
	lines   []string
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for piece := range bytes.Lines(data) {
		text, whole := bytes.CutSuffix(piece, []byte("\n"))
		o.partial = append(o.partial, text[:min(len(text), lineBytes-len(o.partial))]...)
		if !whole {
			continue
		}
		if o.log != nil {
			fmt.Fprintf(o.log, "%s: %s\n", o.name, o.partial)
		}
		o.lines = append(o.lines[max(0, len(o.lines)-tailLines+1):], string(o.partial))
		o.partial = o.partial[:0]
	}
	return len(data), nil
}

// tail returns the last lines, to follow a message. It is empty if the log already has them.
func (o *output) tail() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.lines) == 0 || o.log != nil {
		return ""
	}
	return "; it last printed:\n  " + strings.Join(o.lines, "\n  ")
}
