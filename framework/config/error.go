package config

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

const (
	maxDiagnostics = 20  // shown at once
	maxShownLine   = 600 // characters
)

// An Error is one or more mistakes in an experiment, each shown with the user's own lines.
type Error struct {
	diags hcl.Diagnostics
	files sources
	cause error
}

func (e *Error) Error() string {
	diags := distinct(e.diags)
	var text strings.Builder
	writer := hcl.NewDiagnosticTextWriter(&text, e.files, 0, false)
	for _, diag := range diags[:min(len(diags), maxDiagnostics)] {
		shown := *diag
		shown.EvalContext = nil // it would print the values of variables, which may be keys
		_ = writer.WriteDiagnostic(&shown)
	}
	if len(diags) > maxDiagnostics {
		text.WriteString("More errors are not shown.")
	}
	lines := strings.Split(strings.TrimSpace(text.String()), "\n")
	for i, line := range lines {
		if short := fmt.Sprintf("%.*s", maxShownLine, line); short != line {
			lines[i] = short + "…"
		}
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the error that was given to [Block.Errorf] with %w, if any.
func (e *Error) Unwrap() error { return e.cause }

// blame returns one error about a place in the source. The zero Range is no place.
func blame(place hcl.Range, format string, args ...any) hcl.Diagnostics {
	diag := &hcl.Diagnostic{Severity: hcl.DiagError, Summary: fmt.Sprintf(format, args...)}
	if place.Filename != "" {
		diag.Subject = &place
	}
	return hcl.Diagnostics{diag}
}

// distinct drops repeats, since a mistake comes up again in everything that depends on it.
// It keeps one more than can be shown.
func distinct(diags hcl.Diagnostics) hcl.Diagnostics {
	var kept hcl.Diagnostics
	seen := map[string]bool{}
	for _, diag := range diags {
		if len(kept) > maxDiagnostics {
			break
		}
		if text := diag.Error(); !seen[text] {
			seen[text] = true
			kept = append(kept, diag)
		}
	}
	return kept
}
