// Package prm scores text with an external reward model, on llama.cpp or on a vLLM server.
//
// A prefix is split into steps, written in the model's format and cut into windows that fit its
// context. Only then does a reader see it, as tokens with marks at which to read the head.
package prm

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"ivfx/plugins/internal/engine"
	"ivfx/sdk"
)

// minContext leaves a window room for some of the problem and some of a step.
const minContext = 32

// Plugin returns `valuefn "prm"`.
func Plugin() sdk.Plugin {
	return sdk.Plugin{
		Type:     "prm",
		Doc:      "Scores text with an external reward model, with llama.cpp or on a vLLM server.",
		Revision: "1",
		Presets:  presets(),
		Impl: &ValueFn{
			Format: Format{Tokens: []string{}, Class: noClass}, Aggregate: "last",
		},
	}
}

// A ValueFn loads its model on first use.
type ValueFn struct {
	Files      sdk.ModelFiles `json:"model" ivfx:"required" doc:"hf://ORG/NAME[@REVISION], or a model folder."`
	Tokenizer  sdk.File       `json:"tokenizer" doc:"A tokenizer.json, for a model that ships none."`
	FormatName string         `json:"format" doc:"qwen, reasonflux, vgs, skywork, trl or math-shepherd. Unless this or template is set, the model must be recognised."`
	Format
	Aggregate string `json:"aggregate" doc:"How the steps' values make a score: last, min, product or mean."`
	Context   int    `json:"context" doc:"Tokens that the model reads at once; a longer input is read in windows. 0 is the model's own limit."`
	engine.Settings
	Remote

	loading sync.Mutex
	loaded  *rewardModel
}

var aggregates = map[string]func(steps []float64) float64{
	"last":    func(steps []float64) float64 { return steps[len(steps)-1] },
	"min":     floats.Min,
	"product": floats.Prod,
	"mean":    func(steps []float64) float64 { return floats.Sum(steps) / float64(len(steps)) },
}

func (v *ValueFn) Check() error {
	switch _, known := formatNamed(v.FormatName); {
	case !known && v.FormatName != "":
		return sdk.Invalid("format", "must be one of %q, or left out", formatNames())
	case aggregates[v.Aggregate] == nil:
		return sdk.Invalid("aggregate", "must be one of %q", slices.Sorted(maps.Keys(aggregates)))
	case v.Context != 0 && v.Context < minContext:
		return sdk.Invalid("context", "must be at least %d, or 0 for the model's own", minContext)
	}
	if err := v.Format.check(); err != nil {
		return err
	}
	if base, stated := v.statedFormat(); stated {
		if err := v.over(base.Format).checkWhole(); err != nil {
			return err
		}
	}
	if v.URL != "" {
		return v.checkRemote()
	}
	if v.ServedName != "" {
		return sdk.Invalid("served_name", "applies only with url")
	}
	return v.Settings.Check()
}

// statedFormat returns the format to start from, if the block leaves nothing to recognise.
func (v *ValueFn) statedFormat() (base known, stated bool) {
	if base, named := formatNamed(v.FormatName); named {
		return base, true
	}
	return ownFormat, v.Template != ""
}

func (v *ValueFn) Needs() sdk.Needs { return sdk.Needs{Heavy: v.URL == ""} }

// Score gives each step's value too, except where that would take windows or requests that the score does not need.
func (v *ValueFn) Score(ctx context.Context, prefixes []sdk.Prefix) ([]sdk.Score, error) {
	model, err := v.load(ctx)
	if err != nil {
		return nil, err
	}
	scores, partial := make([]sdk.Score, len(prefixes)), make([]bool, len(prefixes))
	var readings []engine.Reading
	var owners []int // the prefix of each reading
	for i, p := range prefixes {
		in, err := model.encode(p)
		if err := errors.Join(err, context.Cause(ctx)); err != nil {
			return nil, err
		}
		windows, cut := in.windows(model.context)
		if partial[i] = (len(windows) > 1 || model.paysByStep) && v.Aggregate == "last" && len(p.StepEnds) == 0; partial[i] {
			last := windows[len(windows)-1]
			windows = []engine.Reading{{Tokens: last.Tokens, Marks: last.Marks[len(last.Marks)-1:]}}
		}
		scores[i].Cut = cut
		readings, owners = append(readings, windows...), append(owners, slices.Repeat([]int{i}, len(windows))...)
	}
	values, err := model.Read(ctx, readings)
	if err != nil {
		return nil, err
	}
	for k, i := range owners {
		scores[i].Steps = append(scores[i].Steps, values[k]...)
	}
	for i := range scores {
		s := &scores[i]
		if slices.ContainsFunc(s.Steps, math.IsNaN) {
			return nil, errors.New("the model gave a value that is not a number; check its weights")
		}
		s.Value = aggregates[v.Aggregate](s.Steps)
		if given := len(prefixes[i].StepEnds); given > 0 {
			s.Steps = s.Steps[:given]
		} else if partial[i] {
			s.Steps = nil
		}
	}
	return scores, nil
}
