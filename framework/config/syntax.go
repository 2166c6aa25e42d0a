package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// inOrder returns attributes as they were written.
func inOrder(attrs hclsyntax.Attributes) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(attrs), func(a, b *hclsyntax.Attribute) int {
		return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte
	})
}

// checkLabels requires one label, not blank, for each of names.
func checkLabels(block *hclsyntax.Block, names ...string) hcl.Diagnostics {
	if len(block.Labels) == len(names) && !slices.ContainsFunc(block.Labels, blank) {
		return nil
	}
	form := block.Type
	for _, name := range names {
		form += ` "` + name + `"`
	}
	return blame(block.DefRange(), "this block must have the form %s { … }", form)
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// checkNames refuses the attributes that are not known.
func checkNames(attrs hclsyntax.Attributes, known []string) (diags hcl.Diagnostics) {
	for _, attr := range inOrder(attrs) {
		switch {
		case len(diags) > maxDiagnostics:
			return diags
		case !slices.Contains(known, attr.Name):
			diags = append(diags, blame(attr.NameRange, "this block has no setting %q%s", attr.Name, suggest(attr.Name, known))...)
		}
	}
	return diags
}

func unknownBlock(place hcl.Range, blockType string, known []string) hcl.Diagnostics {
	return blame(place, "a block of type %q does not belong here%s", blockType, suggest(blockType, known))
}

// refuseBlocks is for a body that holds only attributes.
func refuseBlocks(body *hclsyntax.Body) (diags hcl.Diagnostics) {
	for _, block := range body.Blocks {
		diags = append(diags, blame(block.DefRange(), "no block belongs here; for a setting, write %s = …", block.Type)...)
	}
	return diags
}
