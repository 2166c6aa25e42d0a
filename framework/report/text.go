package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"
)

// The paper's blue, yellow and green, by place.
var terminalColours = []string{"", "\x1b[1;34m", "\x1b[33m", "\x1b[32m"}

const plainColour = "\x1b[0m"

// Text writes the tables as plain text.
func Text(w io.Writer, r Report) error { return text(w, r, false) }

// ColouredText is [Text] for a terminal, with the highlights in colour too.
func ColouredText(w io.Writer, r Report) error { return text(w, r, true) }

func text(w io.Writer, r Report, colour bool) error {
	var parts []string
	for _, s := range sheets(r) {
		var out strings.Builder
		if err := renderSheet(&out, s, colour); err != nil {
			return err
		}
		parts = append(parts, s.title+"\n"+out.String()+strings.Join(s.notes, "\n")+"\n")
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

// Grid writes cells, of which the first row is the header, as a table of plain text.
func Grid(w io.Writer, cells [][]string) error {
	rows := make([][]string, len(cells))
	for i, row := range cells {
		for _, cell := range row {
			rows[i] = append(rows[i], Printable(cell))
		}
	}
	return render(w, rows[0], rows[1:])
}

func render(w io.Writer, header []string, rows [][]string) error {
	writer := tablewriter.NewTable(w,
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithHeaderAlignment(tw.AlignLeft), tablewriter.WithRowAlignment(tw.AlignLeft))
	writer.Header(header)
	if err := writer.Bulk(rows); err != nil {
		return err
	}
	return writer.Render()
}

func renderSheet(w io.Writer, s sheet, colour bool) error {
	header := slices.Concat(s.labels, s.columns)
	rows := make([][]string, len(s.lines))
	for i, l := range s.lines {
		if rows[i] = slices.Clone(l.labels); l.group != "" {
			rows[i][0] = "  " + rows[i][0]
		}
	}
	for column := range s.columns {
		for i, cell := range alignedColumn(s, column, colour) {
			rows[i] = append(rows[i], cell)
		}
	}
	var headed [][]string
	for i, l := range s.lines {
		if l.heading() != "" {
			headed = append(headed, append([]string{l.heading()}, make([]string, len(header)-1)...))
		}
		headed = append(headed, rows[i])
	}
	return render(w, header, headed)
}

// alignedColumn sets the means, the intervals and the marks of a column under one another.
func alignedColumn(s sheet, column int, colour bool) (cells []string) {
	meanWidth, restWidth := 0, 0
	for _, l := range s.lines {
		mean, rest, _ := strings.Cut(l.figures[column].text, " ")
		meanWidth, restWidth = max(meanWidth, utf8.RuneCountInString(mean)), max(restWidth, utf8.RuneCountInString(rest))
	}
	for _, l := range s.lines {
		f := l.figures[column]
		mean, rest, _ := strings.Cut(f.text, " ")
		cell := strings.TrimRight(fmt.Sprintf("%*s %-*s %s", meanWidth, mean, restWidth, rest, f.marks()), " ")
		if colour && f.place > 0 {
			cell = terminalColours[f.place] + cell + plainColour
		}
		cells = append(cells, cell)
	}
	return cells
}
