package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"ivfx/framework/stats"
	"ivfx/framework/table"
)

// Text writes the tables for a terminal. Usage is left out, so that a rerun prints the same.
func Text(w io.Writer, r Report) error {
	var out strings.Builder
	for i, t := range r.Tables {
		if i > 0 {
			out.WriteString("\n")
		}
		out.WriteString(Printable(cmp.Or(t.Title, t.Name)) + "\n")
		if err := grid(&out, t); err != nil {
			return err
		}
		out.WriteString(caption(t))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// columns returns the first line of cells, which has one for each column.
func columns(t table.Table) []table.Cell {
	first := t.Cells[0]
	if n := slices.IndexFunc(t.Cells, func(c table.Cell) bool { return c.Row != first.Row || c.Budget != first.Budget }); n >= 0 {
		return t.Cells[:n]
	}
	return t.Cells
}

func grid(w io.Writer, t table.Table) error {
	header := []string{"Method", "Select", "Samples"}
	alignment := []tw.Align{tw.AlignLeft, tw.AlignLeft, tw.AlignRight}
	for _, c := range columns(t) {
		header, alignment = append(header, Printable(c.Column)), append(alignment, tw.AlignRight)
	}
	writer := tablewriter.NewTable(w,
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAlignment(tw.AlignLeft),
		tablewriter.WithRowAlignmentConfig(tw.CellAlignment{PerColumn: alignment}))
	writer.Header(header)
	for cells := range slices.Chunk(t.Cells, len(columns(t))) {
		line := []string{Printable(cells[0].Row), string(cells[0].Select), strconv.Itoa(cells[0].Budget)}
		for _, c := range cells {
			line = append(line, estimate(c))
		}
		if err := writer.Append(line); err != nil {
			return err
		}
	}
	return writer.Render()
}

func estimate(c table.Cell) string {
	if c.Low == nil {
		return fmt.Sprintf("%.1f%13s", c.Mean, "–")
	}
	return fmt.Sprintf("%.1f [%4.1f, %4.1f]", c.Mean, *c.Low, *c.High)
}

func caption(t table.Table) string {
	text := "Accuracy in percent, with 95% intervals from resampling the problems.\n"
	if t.Bootstrap == stats.Samples {
		text = "Accuracy in percent, with the 95% spread of resampling each problem's samples.\n"
	}
	for _, column := range columns(t) {
		var unanswered, truncated float64
		for _, c := range t.Cells {
			if c.Column == column.Column {
				unanswered, truncated = max(unanswered, c.Unanswered), max(truncated, c.Truncated)
			}
		}
		text += fmt.Sprintf("%s: %d problems; up to %.1f%% of a row's samples unanswered, %.1f%% truncated.\n",
			Printable(column.Column), column.Problems, unanswered, truncated)
	}
	return text
}

// Printable spells out control characters, so that one line of text cannot drive a terminal.
func Printable(line string) string {
	var out strings.Builder
	for _, r := range line {
		if unicode.IsControl(r) && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
