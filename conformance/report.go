package conformance

import (
	"fmt"
	"strconv"
	"strings"

	"ivfx/sdk"
)

// A Report is the outcome of every check. Its JSON form only ever gains fields.
type Report struct {
	Name   string   `json:"name"`
	Kind   sdk.Kind `json:"kind"`
	Type   string   `json:"type"`
	Passed bool     `json:"passed"` // no check failed
	Checks []Result `json:"checks"`

	Measurements *Measurements `json:"measurements,omitempty"` // of a value function
	Agreement    []Agreement   `json:"agreement,omitempty"`    // of a comparison
}

// A Result is the outcome of one check. Its text holds no control character but newlines and tabs.
type Result struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`          // what went wrong, why it was skipped, or what was seen
	Input  string `json:"input,omitempty"` // the smallest that was found to fail
	Fix    string `json:"fix,omitempty"`
}

// Status says how a check ended.
type Status string

const (
	Passed  Status = "pass"
	Failed  Status = "fail"
	Skipped Status = "skip"
)

// Count returns how many checks ended in one way.
func (r Report) Count(status Status) (n int) {
	for _, result := range r.Checks {
		if result.Status == status {
			n++
		}
	}
	return n
}

// String returns the report for people.
func (r Report) String() string {
	var out strings.Builder
	for _, result := range r.Checks {
		switch {
		case result.Status == Failed:
			const indent = "\n      "
			fmt.Fprintf(&out, "FAIL  %s%s%s\n", result.Name, indent, strings.ReplaceAll(result.explanation(), "\n", indent))
		case result.Detail != "":
			fmt.Fprintf(&out, "%s  %s (%s)\n", result.Status, result.Name, result.Detail)
		default:
			fmt.Fprintf(&out, "%s  %s\n", result.Status, result.Name)
		}
	}
	if r.Measurements != nil {
		fmt.Fprintf(&out, "\n%s\n", r.Measurements)
	}
	if len(r.Agreement) > 0 {
		out.WriteString("\n")
	}
	for _, a := range r.Agreement {
		fmt.Fprintln(&out, a)
	}
	fmt.Fprintf(&out, "\n%s: %d passed, %d failed, %d skipped\n", printable(r.Name), r.Count(Passed), r.Count(Failed), r.Count(Skipped))
	return out.String()
}

func (r Result) explanation() string {
	text := strings.TrimSpace(r.Detail)
	if r.Input != "" {
		text += "\ninput: " + r.Input
	}
	return text + "\nfix: " + r.Fix
}

// printable escapes whatever could steer a terminal.
func printable(text string) string {
	var out []byte
	for _, r := range text {
		if quoted := strconv.QuoteRuneToGraphic(r); strconv.IsGraphic(r) || r == '\n' || r == '\t' {
			out = append(out, string(r)...)
		} else {
			out = append(out, quoted[1:len(quoted)-1]...)
		}
	}
	return string(out)
}
