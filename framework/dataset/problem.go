package dataset

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"ivfx/framework/config"
)

// A Problem is one question, with its right answer. Its strings are in Unicode's form NFC.
type Problem struct {
	Text   string // the value of the dataset's problem expression
	Prompt string // Text, followed by the dataset's instruction
	Gold   string // without white space around it
	Line   int    // of its first record in the file
}

// problemOf evaluates the expressions of d on a record. Only where is evaluated
// on a record that it does not keep.
func problemOf(d *config.Dataset, r record) (p Problem, kept bool, err error) {
	blame := func(attribute string, err error) error {
		fields := slices.Sorted(maps.Keys(r.fields.Type().AttributeTypes()))
		return d.Errorf(attribute, "%s: %s %w. The record has the fields %q", place(d, r.line), attribute, err, fields)
	}
	if d.Where != nil {
		if kept, err = d.Where.Holds(r.fields); err != nil {
			return p, false, blame("where", err)
		}
		if !kept {
			return p, false, nil
		}
	}
	text, err := textOf(d.Problem, r.fields)
	if err != nil {
		return p, false, blame("problem", err)
	}
	gold, err := textOf(d.Answer, r.fields)
	if err != nil {
		return p, false, blame("answer", err)
	}
	return Problem{Text: text, Prompt: join(text, d.Instruction), Gold: strings.TrimSpace(gold), Line: r.line}, true, nil
}

func textOf(expr *config.RecordExpr, fields cty.Value) (string, error) {
	text, err := expr.Text(fields)
	if err == nil && strings.TrimSpace(text) == "" {
		return "", errors.New("is empty; fill it in, or leave the record out with where")
	}
	return text, err
}

// join puts one space before the instruction, unless either side has white space there.
func join(text, instruction string) string {
	if instruction == "" ||
		strings.TrimRightFunc(text, unicode.IsSpace) != text ||
		strings.TrimLeftFunc(instruction, unicode.IsSpace) != instruction {
		return text + instruction
	}
	return text + " " + instruction
}
