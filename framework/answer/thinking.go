package answer

import (
	"bytes"
	"unicode"
)

const (
	openThinking  = "<think>"
	closeThinking = "</think>"
)

// AfterThinking returns the offset at which the reply begins: past the last </think> and
// the white space after it, or 0 if the text never thought. While the thinking is open it
// returns 0 and false. opened says that the prompt ended inside <think>.
func AfterThinking(text []byte, opened bool) (start int, ok bool) {
	reply := text
	if at := bytes.LastIndex(text, []byte(closeThinking)); at >= 0 {
		reply = bytes.TrimLeftFunc(text[at+len(closeThinking):], unicode.IsSpace)
		opened = false
	}
	if opened || bytes.Contains(reply, []byte(openThinking)) {
		return 0, false
	}
	return len(text) - len(reply), true
}
