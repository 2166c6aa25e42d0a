package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"ivfx/sdk"
)

// Slurm says how `ivfx submit` spreads an experiment over jobs. It is part of no identity.
type Slurm struct {
	Block
	Shards  int
	Setup   []string // lines of shell
	Options map[Stage]SbatchOptions
}

// SbatchOptions are values by the names of sbatch's long options. A bare flag has the empty value.
type SbatchOptions map[string]string

// A Stage is one link in a chain of jobs.
type Stage string

// The stages. Training and printing each merge the shards first.
const (
	StageLabels Stage = "labels"
	StageTrain  Stage = "train"
	StageSearch Stage = "search"
	StagePrint  Stage = "print"
)

// Stages lists the stages in the order in which they run.
var Stages = []Stage{StageLabels, StageTrain, StageSearch, StagePrint}

// Sharded reports whether the stage runs models, in one job for each shard.
func (s Stage) Sharded() bool { return s == StageLabels || s == StageSearch }

// maxShards is the last index that Slurm allows in an array by default.
const maxShards = 1000

func (d *decoder) slurm() *Slurm {
	s := &Slurm{Block: d.Block, Shards: 1, Options: map[Stage]SbatchOptions{}}
	common := SbatchOptions{}
	fields := []field{
		integer("shards", &s.Shards, 1, maxShards),
		custom("options", common.apply),
		custom("setup", func(value cty.Value) error { return decodeValue(asList(value), sdk.TypeStringList, &s.Setup) }),
	}
	d.only(fields)
	d.fill(fields)
	for _, stage := range Stages {
		s.Options[stage] = maps.Clone(common)
		if !stage.Sharded() {
			maps.DeleteFunc(s.Options[stage], func(name, _ string) bool { return gpuOption(name) })
		}
	}
	seen := map[Stage]bool{}
	for _, block := range d.body.Blocks {
		d.stage(block, s, seen)
	}
	return s
}

func (d *decoder) stage(block *hclsyntax.Block, s *Slurm, seen map[Stage]bool) {
	diags := checkLabels(block, "NAME")
	if block.Type != "stage" {
		diags = unknownBlock(block.DefRange(), block.Type, []string{"stage"})
	}
	if d.report(diags); diags.HasErrors() {
		return
	}
	var stage Stage
	inner := d.lineDecoder(d.scope, "stage", block.Labels[0], block.DefRange(), block.Body)
	switch err := oneOf("name", &stage, Stages...).set(cty.StringVal(inner.Name)); {
	case err != nil:
		inner.fail("", "a stage %v", err)
	case seen[stage]:
		inner.fail("", "this stage has a block already; join the two")
	default:
		seen[stage] = true
		inner.fillInside(d, []field{custom("options", s.Options[stage].apply)}, false)
	}
	d.report(inner.diags)
}

// apply sets the options that a map gives, and removes those that are null, false or empty in it.
func (o SbatchOptions) apply(given cty.Value) error {
	if t := given.Type(); !iterable(given) || !t.IsObjectType() && !t.IsMapType() {
		return errors.New(`must be a map of sbatch's long options, such as { time = "12:00:00" }`)
	}
	for _, option := range itemsOf(given) {
		if err := checkOptionName(option.key); err != nil {
			return err
		}
		switch text, plain := asText(option.value); {
		case !plain && !option.value.IsNull():
			return fmt.Errorf("must give %s a string, a number, or true for a bare flag", option.key)
		case strings.ContainsFunc(text, unicode.IsControl):
			return fmt.Errorf("must give %s one line of text", option.key)
		case text == "" || text == "false": // a map of mixed types holds its bools as text
			delete(o, option.key)
		case text == "true":
			o[option.key] = ""
		default:
			o[option.key] = text
		}
	}
	return nil
}

// ownedOptions are those that the chain of jobs sets, or that would break it.
var ownedOptions = []string{
	"array", "chdir", "clusters", "dependency", "error", "export", "export-file", "help", "hold", "job-name", "kill-on-invalid-dep", "no-requeue",
	"open-mode", "output", "parsable", "quiet", "requeue", "signal", "test-only", "usage", "version", "wait", "wrap",
}

func checkOptionName(name string) error {
	if long, _ := regexp.MatchString(`^[a-z][a-zA-Z0-9_-]+$`, name); !long {
		return fmt.Errorf("has %q; write a long option's name without its first dashes, as in cpus-per-task", name)
	}
	// sbatch takes the start of a name for the whole.
	if i := slices.IndexFunc(ownedOptions, func(owned string) bool { return strings.HasPrefix(owned, name) }); i >= 0 {
		return fmt.Errorf("cannot set %s, which ivfx submit needs for itself; remove it", ownedOptions[i])
	}
	return nil
}

// gpuOption reports whether an option asks for GPUs, or has a meaning only with them.
func gpuOption(name string) bool {
	return strings.Contains(name, "gpu") || strings.HasPrefix(name, "gres") || strings.HasPrefix(name, "tres-")
}
