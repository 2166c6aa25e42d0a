package llamalib

import (
	"strings"
	"sync"

	"github.com/ebitengine/purego"
	"github.com/hybridgroup/yzma/pkg/llama"
	"golang.org/x/sys/unix"
)

const keptErrors = 8

// An errorLog keeps the latest error messages of llama.cpp, which logs from any thread.
type errorLog struct {
	mu       sync.Mutex
	level    llama.LogLevel // of the message that a continuation would extend
	messages []string
}

var recentErrors errorLog

var logCallback = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(level llama.LogLevel, text *byte, _ uintptr) {
		recentErrors.add(level, unix.BytePtrToString(text))
	})
})

// LastErrors returns the error lines that llama.cpp has logged since the last call, or the latest
// few of them. They say why a call failed, which its result does not. Nothing is ever printed.
func LastErrors() string { return recentErrors.take() }

func (l *errorLog) add(level llama.LogLevel, text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if level != llama.LogLevelContinue {
		l.level = level
	}
	if l.level == llama.LogLevelError {
		l.messages = append(l.messages, text)
		l.messages = l.messages[max(0, len(l.messages)-keptErrors):]
	}
}

func (l *errorLog) take() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	text := strings.TrimSpace(strings.Join(l.messages, ""))
	l.messages = nil
	return text
}
