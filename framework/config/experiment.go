// Package config reads the HCL files that describe an experiment.
package config

import (
	"regexp"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"ivfx/framework/stats"
	"ivfx/sdk"
)

// An Experiment holds each kind of block in source order, with references resolved.
// A block with for_each appears once for each key.
type Experiment struct {
	Plugins    []*Plugin
	Generators []*Generator
	Datasets   []*Dataset
	Labels     []*Labels
	ValueFns   []*ValueFn
	Searchers  []*Searcher
	Tables     []*Table
	Slurm      *Slurm // nil if there is no such block
}

// A Plugin is the command that serves the blocks of one kind and type.
type Plugin struct {
	Block
	Kind    sdk.Kind
	Type    string
	Command []string
	Dir     string // of the file that declares it; absolute
}

// A PluginBlock is a block whose other attributes are the settings of a plugin.
type PluginBlock struct {
	Block
	Kind sdk.Kind
	Type string

	attrs  hclsyntax.Attributes // the plugin's own
	values map[string]cty.Value
	dir    string
}

// A Generator is a policy: a model, a prompt and sampling settings.
type Generator struct {
	PluginBlock
	Sampling  sdk.Sampling
	MaxTokens int
	Seed      int64
	System    string
	Stop      []string
	Chat      bool
	States    *Generator // rereads its samples for their states; nil if it gives them itself
}

// A Dataset says where problems come from, and which of them to keep.
type Dataset struct {
	Block
	Source          string // an absolute path, or hf://
	Problem         *RecordExpr
	Answer          *RecordExpr
	Where           *RecordExpr // nil keeps every record
	Choices         *RecordExpr // nil if not set, as are the next three
	Completions     *RecordExpr
	Scores          *RecordExpr
	Truncated       *RecordExpr
	Steps           *RecordExpr // with these two, Answer is not read and may be nil
	FirstError      *RecordExpr
	ShuffleChoices  bool
	OpenedThinking  *bool // whether the prompts of Completions ended inside <think>; nil infers it
	DecimalComma    *bool // whether a sheet writes 3,5 for 3.5; nil refuses cells that could mean either
	Instruction     string
	Shuffle         *int64 // a seed; nil keeps the order of the file
	Offset          int
	Limit           int            // 0 is no limit
	Extract         *regexp.Regexp // nil is the built-in extraction
	GradeUnfinished bool
}

// The kinds of [Labels].
const (
	OnPolicy  = "on_policy"
	EarlyStop = "early_stop"
)

// Labels are the training data of value functions.
type Labels struct {
	Block
	Generator     *Generator
	Dataset       *Dataset
	Kind          string // OnPolicy or EarlyStop
	Completions   int
	Rollouts      int
	Stride        int
	Validation    int // problems; 0 if not set
	Test          int // problems
	Closing       string
	ClosingSet    bool // the user chose Closing
	RolloutTokens int  // 0 is no limit but the generator's
}

// A ValueFn scores prefixes. It has Labels or Weights or neither, never both.
type ValueFn struct {
	PluginBlock
	Labels          *Labels
	Weights         string // an absolute path, or hf://
	Layer           int    // 0 if not set
	Stride          int    // 0 if not set
	AllowOtherModel bool
}

// A Searcher decides which prefixes to continue.
type Searcher struct {
	PluginBlock
}

// A Table measures each of its rows on each of its columns.
type Table struct {
	Block
	Title      string // empty if not set
	Metric     stats.Metric
	Threshold  float64 // for F1: a step that scores below it is taken for an error
	Bootstrap  stats.Bootstrap
	Baseline   *Row // may be nil
	Highlights int  // how many of a column's best cells are marked
	Columns    []Column
	Rows       []*Row
	Quotes     []*Quote
}

// A Column is the problems of Dataset, or else the test problems of Labels.
type Column struct {
	Name    string // such as aime25, or early.test
	Dataset *Dataset
	Labels  *Labels
}

// Source returns the dataset that the column's problems come from.
func (c Column) Source() *Dataset {
	if c.Labels != nil {
		return c.Labels.Dataset
	}
	return c.Dataset
}

// A Row is one method, with the defaults of its table applied.
type Row struct {
	Block
	Group     string     // its heading; may be empty
	Recorded  bool       // its samples are those of each column's dataset
	Generator *Generator // see GeneratorFor
	Searcher  *Searcher  // if nil, each column's own samples are read
	ValueFn   *ValueFn   // may be nil
	Select    stats.Rule // empty unless the table measures accuracy
	Budgets   []int      // in samples, as written; empty is all that there are
}

// A Quote is a row of figures that someone else published.
type Quote struct {
	Block
	Group      string
	Source     string
	Cells      map[string]Figure // by the name of a column
	RowsBefore int               // its place in the table
}

// A Figure is a quoted accuracy, in percent.
type Figure struct {
	Mean   float64
	Margin *float64 // the ± after it; may be nil
}
