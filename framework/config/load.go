package config

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty/function"
)

// Load reads one .hcl file, or all those of a folder as one experiment. The vars override
// the defaults of variables, as typed on a command line. Load starts no process and uses no
// network. Its error is an [*Error].
func Load(path string, vars map[string]string) (*Experiment, error) {
	l := &loader{vars: vars, files: sources{}, named: map[string]map[string]*declaration{}}
	diags := l.read(path)
	if !diags.HasErrors() {
		diags = l.checkVars()
		for _, d := range l.declarations {
			if diags = distinct(append(diags, l.resolve(d)...)); len(diags) > maxDiagnostics {
				break
			}
		}
	}
	if diags.HasErrors() {
		return nil, &Error{diags: diags, files: l.files}
	}
	return l.experiment(), nil
}

// A loader evaluates each declaration once, when it is first needed, so their order is free.
type loader struct {
	vars      map[string]string
	dir       string // absolute; every file is directly in it
	files     sources
	functions map[string]function.Function

	declarations []*declaration                     // in source order
	named        map[string]map[string]*declaration // by kind, then by name
	pending      []*declaration                     // being evaluated, each for the one before it

	meter  meter
	blocks int // made by for_each so far
}

func (l *loader) read(path string) (diags hcl.Diagnostics) {
	names, err := Files(path)
	if err == nil {
		l.dir, err = filepath.Abs(filepath.Dir(names[0]))
	}
	if err != nil {
		return blame(hcl.Range{}, "%v", err)
	}
	l.functions = functions(l.dir)
	for _, name := range names {
		diags = append(diags, l.readFile(name)...)
	}
	if !diags.HasErrors() && len(l.declarations) == 0 {
		return blame(hcl.Range{}, "%s is empty: it declares no block", path)
	}
	return diags
}

func (l *loader) readFile(name string) hcl.Diagnostics {
	text, err := readText(name)
	if err != nil {
		return blame(hcl.Range{}, "%v", err)
	}
	body, diags := l.files.parse(name, text)
	if diags.HasErrors() {
		return diags
	}
	return l.declareAll(body)
}

func (l *loader) experiment() *Experiment {
	e := new(Experiment)
	for _, d := range l.declarations {
		for _, block := range d.blocks {
			switch block := block.(type) {
			case *Plugin:
				e.Plugins = append(e.Plugins, block)
			case *Generator:
				e.Generators = append(e.Generators, block)
			case *Dataset:
				e.Datasets = append(e.Datasets, block)
			case *Labels:
				e.Labels = append(e.Labels, block)
			case *ValueFn:
				e.ValueFns = append(e.ValueFns, block)
			case *Searcher:
				e.Searchers = append(e.Searchers, block)
			case *Table:
				e.Tables = append(e.Tables, block)
			case *Slurm:
				e.Slurm = block
			}
		}
	}
	return e
}
