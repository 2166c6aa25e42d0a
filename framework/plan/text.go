package plan

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"

	"ivfx/framework/report"
)

// Write shows a plan to people.
func Write(w io.Writer, p Plan) error {
	stages := [][]string{{"Stage", "Problems", "Stored", "Tokens to go", "Without sharing"}}
	for _, s := range p.Stages {
		stages = append(stages, []string{s.Name, count(s.Problems), count(s.Stored) + " of " + count(s.Total), tokens(s.Shared), tokens(s.Alone)})
	}
	rows := [][]string{{"Table", "Row", "Select", "Budget", "Voters"}}
	for _, r := range p.Rows {
		rows = append(rows, []string{r.Table, r.Row, r.Select, countIfKnown(r.Budget), countIfKnown(r.Voters)})
	}
	var out strings.Builder
	for _, cells := range [][][]string{rows, stages} {
		if err := report.Grid(&out, cells); err != nil {
			return err
		}
	}
	fmt.Fprintf(&out, "Stored: %s.\n", size(p.StoredBytes))
	if p.Alone.Tokens == 0 {
		fmt.Fprintln(&out, "Still to spend: no tokens.")
	} else {
		fmt.Fprintf(&out, "Still to spend: %s tokens and %s of disk; without sharing, %s tokens and %s.\n",
			tokens(p.Shared), size(p.Shared.Bytes), tokens(p.Alone), size(p.Alone.Bytes))
	}
	for _, note := range p.Notes {
		fmt.Fprintln(&out, report.Printable(note))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func count(n int) string { return humanize.Comma(int64(n)) }

func countIfKnown(n int) string {
	if n == 0 {
		return ""
	}
	return count(n)
}

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

// tokens rounds to three figures, since it is an estimate.
func tokens(c Cost) string {
	for _, unit := range []struct {
		size float64
		name string
	}{{1e9, "B"}, {1e6, "M"}, {1e3, "k"}} {
		if n := float64(c.Tokens) / unit.size; n >= 0.9995 {
			return fmt.Sprintf("%.3g%s", n, unit.name)
		}
	}
	return fmt.Sprint(c.Tokens)
}
