package config

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"ivfx/framework/stats"
	"ivfx/sdk"
)

// fields are the attributes of a row. Its table may give each as a default.
func (r *Row) fields() []field {
	return []field{
		blockRef("generator", &r.Generator),
		blockRef("searcher", &r.Searcher),
		blockRef("valuefn", &r.ValueFn),
		oneOf("select", &r.Select, stats.Best, stats.Weighted, stats.Majority, stats.Mean, stats.Oracle),
		custom("budget", r.setBudgets),
	}
}

// row checks only the row's own attributes if the table's defaults are not sound.
func (d *decoder) row(table *decoder, defaultsOK bool) *Row {
	r := &Row{Block: d.Block}
	fields := r.fields()
	if defaultsOK {
		for _, f := range fields {
			d.inherit(table, f.Name)
		}
	}
	d.report(refuseBlocks(d.body))
	d.only(fields, "group", "samples")
	d.fill(fields)
	if !d.ok() || !defaultsOK {
		return r
	}
	for _, name := range []string{"generator", "searcher"} {
		if !d.isSet(name) {
			d.fail(name, "%s is required; set it in the row, or in the table for all rows", name)
		}
	}
	switch {
	case r.Select == "" && r.ValueFn != nil:
		r.Select = stats.Weighted
	case r.Select == "":
		r.Select = stats.Majority
	case r.ValueFn == nil && (r.Select == stats.Best || r.Select == stats.Weighted):
		d.fail("select", "select = %q needs scores; give the row a valuefn, or select = %q", r.Select, stats.Majority)
	}
	return r
}

func (r *Row) setBudgets(value cty.Value) error {
	if value.Type().IsPrimitiveType() {
		value = cty.TupleVal([]cty.Value{value})
	}
	if err := decodeValue(value, sdk.TypeIntList, &r.Budgets); err != nil {
		return fmt.Errorf("%w, or one whole number", err)
	}
	for i, budget := range r.Budgets {
		if err := between(1, MaxSamples)(budget); err != nil {
			return err
		}
		if slices.Contains(r.Budgets[:i], budget) {
			return fmt.Errorf("has %d twice", budget)
		}
	}
	return nil
}
