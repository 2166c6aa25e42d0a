package config

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"ivfx/framework/stats"
	"ivfx/sdk"
)

func (d *decoder) table() *Table {
	t := &Table{Block: d.Block, Bootstrap: stats.Problems}
	fields := append([]field{
		bind("title", sdk.TypeString, &t.Title, nil),
		oneOf("bootstrap", &t.Bootstrap, stats.Problems, stats.Samples),
		custom("columns", t.setColumns).required(),
	}, new(Row).fields()...)
	d.only(fields, "baseline", "metric", "threshold", "group", "samples")
	d.fill(fields)
	defaultsOK := d.ok()

	for _, block := range d.body.Blocks {
		for _, rowDecoder := range d.rowsOf(block) {
			row := rowDecoder.row(d, defaultsOK)
			if d.report(rowDecoder.diags); !rowDecoder.ok() {
				break // the other rows of a dynamic block would repeat the mistake
			}
			if slices.ContainsFunc(t.Rows, func(other *Row) bool { return other.Name == row.Name }) {
				d.report(row.blame("", "another row has the name %q; rename one", row.Name))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	if d.ok() && len(t.Rows) == 0 {
		d.fail("", `the table has no row; add one, as in row "Majority vote" {}`)
	}
	return t
}

func (t *Table) setColumns(value cty.Value) error {
	if !iterable(value) || value.LengthInt() == 0 {
		return errors.New("must be a list of one or more columns, such as [dataset.NAME, labels.NAME.test]")
	}
	for _, item := range itemsOf(value) {
		column, err := asColumn(item.value)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(t.Columns, func(other Column) bool { return other.Name == column.Name }) {
			return fmt.Errorf("has %s twice", column.Name)
		}
		t.Columns = append(t.Columns, column)
	}
	return nil
}

func asColumn(value cty.Value) (Column, error) {
	r, _ := asReference(value)
	switch target := r.target.(type) {
	case *Dataset:
		return Column{Name: r.name, Dataset: target}, nil
	case testProblems:
		if target.labels.Test == 0 {
			return Column{}, fmt.Errorf("has labels.%s, which holds no problem; set test in that block", r.name)
		}
		return Column{Name: r.name, Labels: target.labels}, nil
	}
	return Column{}, fmt.Errorf("has an element that %w", notReference(value, "dataset.NAME or labels.NAME.test"))
}
