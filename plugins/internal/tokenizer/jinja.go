package tokenizer

import (
	"regexp"
	"strings"

	"github.com/ardanlabs/jinja"
)

// tagContent is anything, where quotes hide the end of a tag.
const tagContent = `(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^'"])*?`

var jinjaTag = regexp.MustCompile(`(?s)\{#.*?#\}|\{%` + tagContent + `%\}|\{\{` + tagContent + `\}\}`)

// compileJinja compiles a template so that its white space comes out as in transformers.
func compileJinja(source string) (*jinja.Template, error) {
	// Python's Jinja unifies line ends, and drops the last one.
	source = strings.TrimSuffix(strings.ReplaceAll(source, "\r\n", "\n"), "\n")
	return jinja.Compile(separateTags(source))
}

// separateTags gives every tag some text to its left: if need be a space, which the tag strips.
// Package jinja trims the text nearest to a tag even across other tags, and would otherwise
// lose the space in "A: {{ a }}{%- endif %}".
func separateTags(source string) string {
	var out strings.Builder
	done := 0
	for _, tag := range jinjaTag.FindAllStringIndex(source, -1) {
		start, end := tag[0], tag[1]
		if start == done {
			out.WriteString(" " + source[start:start+2] + "-" + strings.TrimPrefix(source[start+2:end], "-"))
		} else {
			out.WriteString(source[done:end])
		}
		done = end
	}
	return out.String() + source[done:]
}
