package config

import (
	"fmt"
	"regexp"

	"ivfx/sdk"
)

func (d *decoder) dataset() *Dataset {
	set := &Dataset{Block: d.Block}
	var seed int64
	fields := []field{
		filePath("source", &set.Source, d.dir).required(),
		d.recordText("problem", &set.Problem),
		d.recordText("answer", &set.Answer),
		d.recordCondition("where", &set.Where),
		bind("instruction", sdk.TypeString, &set.Instruction, nil),
		bind("shuffle", sdk.TypeInt, &seed, nil),
		integer("offset", &set.Offset, 0, maxProblems),
		integer("limit", &set.Limit, 1, maxProblems),
		pattern("extract", &set.Extract),
		bind("grade_unfinished", sdk.TypeBool, &set.GradeUnfinished, nil),
	}
	d.only(fields, "choices", "shuffle_choices", "completions", "scores", "steps", "first_error")
	d.fill(fields)
	if d.isSet("shuffle") {
		set.Shuffle = &seed
	}
	return set
}

func pattern(name string, to **regexp.Regexp) field {
	return bind(name, sdk.TypeString, new(string), func(text string) (err error) {
		if text == "" {
			return errEmpty
		}
		if *to, err = regexp.Compile(text); err != nil {
			return fmt.Errorf("must be a regular expression in Go's syntax: %w", err)
		}
		return nil
	})
}
