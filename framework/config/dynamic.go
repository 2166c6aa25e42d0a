package config

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"ivfx/sdk"
)

// rowsOf returns a decoder for each row that a block inside a table stands for.
func (d *decoder) rowsOf(block *hclsyntax.Block) []*decoder {
	blockType, label := block.Type, "NAME"
	if block.Type == "dynamic" {
		blockType, label = "row", "row"
		if len(block.Labels) == 1 {
			blockType = block.Labels[0]
		}
	}
	diags := checkLabels(block, label)
	if blockType != "row" {
		diags = unknownBlock(block.DefRange(), blockType, []string{"row", "dynamic"}, "quote")
	}
	if d.report(diags); diags.HasErrors() {
		return nil
	}
	if block.Type == "row" {
		return []*decoder{d.rowDecoder(d.scope, block.Labels[0], block.DefRange(), block.Body)}
	}
	rows, diags := d.dynamicRows(block)
	d.report(diags)
	return rows
}

func (d *decoder) rowDecoder(s scope, name string, header hcl.Range, body *hclsyntax.Body) *decoder {
	return s.decoder(name, fmt.Sprintf("%s.row[%q]", d.address, name), header, body)
}

// dynamicRows iterates as a block's for_each does, with the same keys, order and limits,
// which HCL's dynblock would not.
func (d *decoder) dynamicRows(block *hclsyntax.Block) ([]*decoder, hcl.Diagnostics) {
	attrs, inner := block.Body.Attributes, block.Body.Blocks
	if diags := checkNames(attrs, []string{"for_each", "labels", "iterator"}); diags.HasErrors() {
		return nil, diags
	}
	if attrs["for_each"] == nil || attrs["labels"] == nil || len(inner) != 1 || inner[0].Type != "content" {
		return nil, blame(block.DefRange(), "a dynamic row needs for_each, labels = [its name], and one content { … } block")
	}
	iterator := "row"
	if attr := attrs["iterator"]; attr != nil {
		if iterator = hcl.ExprAsKeyword(attr.Expr); iterator == "" {
			return nil, blame(attr.SrcRange, "iterator must be one word, without quotes")
		}
	}
	items, diags := d.iterate(attrs["for_each"].Expr)
	if diags = append(diags, checkLabels(inner[0])...); diags.HasErrors() {
		return nil, diags
	}
	var rows []*decoder
	for _, item := range items {
		s := d.with(iterator, item.object())
		value, diags := s.evaluate(attrs["labels"].Expr)
		if diags.HasErrors() {
			return nil, diags
		}
		var labels []string
		if decodeValue(value, sdk.TypeStringList, &labels) != nil || len(labels) != 1 || blank(labels[0]) {
			return nil, blame(attrs["labels"].SrcRange, "labels must be a list with the row's name, such as [%s.key]", iterator)
		}
		rows = append(rows, d.rowDecoder(s, labels[0], block.DefRange(), inner[0].Body))
	}
	return rows, nil
}
