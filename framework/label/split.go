// Package label makes the training data of value functions: graded completions,
// each cut once, with the mean reward of roll-outs from the cut.
package label

import (
	"ivfx/framework/config"
	"ivfx/framework/dataset"
)

// A Split divides the problems of a labels block.
type Split struct {
	Train, Validation, Test []dataset.Problem
}

// SplitProblems takes the held-out problems from the front, so a longer dataset only trains on more.
func SplitProblems(block *config.Labels, problems []dataset.Problem) (Split, error) {
	validation := block.Validation
	if validation == 0 {
		validation = max(1, (len(problems)-block.Test)*15/100)
	}
	heldOut := block.Test + validation
	if heldOut >= len(problems) {
		return Split{}, block.Errorf("validation", "%d problems for validation and %d for test leave none of the %d in %s to train on",
			validation, block.Test, len(problems), block.Dataset.Address())
	}
	return Split{Test: problems[:block.Test], Validation: problems[block.Test:heldOut], Train: problems[heldOut:]}, nil
}
