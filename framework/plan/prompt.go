package plan

import (
	"fmt"
	"io"
	"strings"

	"ivfx/framework/report"
)

// A Prompt is what a generator is given of one problem.
type Prompt struct {
	Generator string `json:"generator"`
	Dataset   string `json:"dataset"`
	Line      int    `json:"line"`
	Chat      bool   `json:"chat"` // it is a user's turn in the model's template
	System    string `json:"system,omitempty"`
	Text      string `json:"text"`
}

// WritePrompts shows the first prompt that each generator has of each dataset, with the end of every line marked.
func WritePrompts(w io.Writer, prompts []Prompt) error {
	var out strings.Builder
	quote := func(text string) {
		for line := range strings.Lines(text) {
			fmt.Fprintf(&out, "  │%s│\n", report.Printable(strings.Replace(line, "\n", "↵", 1)))
		}
	}
	for i, p := range prompts {
		if i > 0 && p.Generator == prompts[i-1].Generator && p.Dataset == prompts[i-1].Dataset {
			continue
		}
		form := "as the whole prompt"
		if p.Chat {
			form = "as the user's turn in the model's chat template"
		}
		fmt.Fprintln(&out, report.Printable(fmt.Sprintf("%s reads line %d of %s %s:", p.Generator, p.Line, p.Dataset, form)))
		if quote(p.Text); p.System != "" {
			fmt.Fprintln(&out, "after the system prompt:")
			quote(p.System)
		}
		fmt.Fprintln(&out)
	}
	_, err := io.WriteString(w, out.String()+"--format json gives every prompt.\n")
	return err
}
