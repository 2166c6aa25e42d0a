package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A declaration is a local, a variable or a top-level block.
type declaration struct {
	kind, name string // as in a reference: var.problems, generator.r1
	place      hcl.Range
	evaluate   func() (cty.Value, hcl.Diagnostics)

	started, done bool
	value         cty.Value
	diags         hcl.Diagnostics
	blocks        []any // one for each key of for_each
}

func (d *declaration) address() string { return d.kind + "." + d.name }

// blockLabels names the labels of each type of top-level block.
var blockLabels = map[string][]string{
	"variable":  {"NAME"},
	"locals":    {},
	"plugin":    {"KIND", "TYPE"},
	"generator": {"TYPE", "NAME"},
	"dataset":   {"NAME"},
	"labels":    {"NAME"},
	"valuefn":   {"TYPE", "NAME"},
	"searcher":  {"TYPE", "NAME"},
	"table":     {"NAME"},
	"slurm":     {},
}

func (l *loader) declareAll(body *hclsyntax.Body) (diags hcl.Diagnostics) {
	for _, attr := range inOrder(body.Attributes) {
		diags = append(diags, blame(attr.NameRange, "%s is outside any block; move it into one, or into locals { }", attr.Name)...)
	}
	for _, block := range body.Blocks {
		if len(diags) > maxDiagnostics {
			break
		}
		diags = append(diags, l.declareBlock(block)...)
	}
	return diags
}

func (l *loader) declareBlock(block *hclsyntax.Block) hcl.Diagnostics {
	labels, known := blockLabels[block.Type]
	if !known {
		return unknownBlock(block.DefRange(), block.Type, slices.Collect(maps.Keys(blockLabels)))
	}
	if diags := checkLabels(block, labels...); diags.HasErrors() {
		return diags
	}
	if block.Type == "locals" {
		return l.declareLocals(block)
	}
	if block.Type == "slurm" {
		return l.declareSlurm(block)
	}
	d := &declaration{kind: block.Type, name: block.Labels[len(labels)-1], place: block.DefRange()}
	d.evaluate = func() (cty.Value, hcl.Diagnostics) { return l.expand(d, block) }
	switch block.Type {
	case "variable":
		d.kind = "var"
		d.evaluate = func() (cty.Value, hcl.Diagnostics) { return l.variable(block) }
	case "plugin":
		d.name = strings.Join(block.Labels, ".")
	}
	if slices.Contains(referable, d.kind) && !hclsyntax.ValidIdentifier(d.name) {
		return blame(d.place, "the name %q must start with a letter, and hold only letters, digits, _ and -", d.name)
	}
	return l.declare(d)
}

func (l *loader) declareLocals(block *hclsyntax.Block) hcl.Diagnostics {
	diags := refuseBlocks(block.Body)
	for _, attr := range inOrder(block.Body.Attributes) {
		evaluate := func() (cty.Value, hcl.Diagnostics) { return scope{loader: l}.evaluate(attr.Expr) }
		diags = append(diags, l.declare(&declaration{kind: "local", name: attr.Name, place: attr.NameRange, evaluate: evaluate})...)
	}
	return diags
}

func (l *loader) declareSlurm(block *hclsyntax.Block) hcl.Diagnostics {
	d := &declaration{kind: block.Type, place: block.DefRange()}
	if first := l.named[d.kind][d.name]; first != nil {
		return blame(d.place, "there is a slurm block already, on %s line %d; join the two", first.place.Filename, first.place.Start.Line)
	}
	d.evaluate = func() (cty.Value, hcl.Diagnostics) {
		decoder := scope{loader: l}.decoder(d.kind, d.kind, d.place, block.Body)
		d.blocks = []any{decoder.slurm()}
		return cty.NilVal, decoder.diags
	}
	return l.declare(d)
}

func (l *loader) declare(d *declaration) hcl.Diagnostics {
	if first := l.named[d.kind][d.name]; first != nil {
		return blame(d.place, "%s is already declared on %s line %d; rename one", d.address(), first.place.Filename, first.place.Start.Line)
	}
	if l.named[d.kind] == nil {
		l.named[d.kind] = map[string]*declaration{}
	}
	l.named[d.kind][d.name] = d
	l.declarations = append(l.declarations, d)
	return nil
}

// resolve sets the value of d, or returns the errors in it and in what it depends on.
func (l *loader) resolve(d *declaration) hcl.Diagnostics {
	if d.done {
		return d.diags
	}
	if d.started {
		var cycle []string
		for _, step := range l.pending[slices.Index(l.pending, d):] {
			cycle = append(cycle, step.address())
		}
		return blame(d.place, "%s depends on itself, in the cycle %s → %[1]s", d.address(), strings.Join(cycle, " → "))
	}
	d.started = true
	l.pending = append(l.pending, d)
	value, diags := d.evaluate()
	l.pending = l.pending[:len(l.pending)-1]
	d.done, d.value, d.diags = true, value, distinct(diags)
	return d.diags
}
