package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"ivfx/sdk"
)

// checkVars refuses a --var that names no variable.
func (l *loader) checkVars() (diags hcl.Diagnostics) {
	for _, name := range slices.Sorted(maps.Keys(l.vars)) {
		if l.named["var"][name] == nil {
			diags = append(diags, blame(hcl.Range{}, "--var %s: the experiment has no such variable%s", name, suggest(name, l.names("var")))...)
		}
	}
	return diags
}

func (l *loader) variable(block *hclsyntax.Block) (cty.Value, hcl.Diagnostics) {
	name := block.Labels[0]
	d := scope{loader: l}.decoder(name, "var."+name, block.DefRange(), block.Body)
	declared, value := cty.DynamicPseudoType, cty.NullVal(cty.DynamicPseudoType)
	fields := []field{
		unevaluated("type", func(attr *hclsyntax.Attribute) (diags hcl.Diagnostics) {
			declared, diags = typeexpr.TypeConstraint(attr.Expr)
			return diags
		}),
		custom("default", func(given cty.Value) (err error) {
			value, err = convertVariable(given, declared)
			return err
		}),
		bind("description", sdk.TypeString, new(string), nil),
	}
	d.report(refuseBlocks(d.body))
	d.only(fields)
	d.fill(fields)

	text, given := l.vars[name]
	switch {
	case !d.ok():
	case given && declared == cty.DynamicPseudoType:
		value = d.override(text, widen(value.Type()))
	case given:
		value = d.override(text, declared)
	case d.body.Attributes["default"] == nil:
		d.fail("", "it has no default; give it one, or pass --var %s=VALUE", name)
	}
	return value, d.diags
}

// override reads the text of a --var as a value of type t.
func (d *decoder) override(text string, t cty.Type) cty.Value {
	value := cty.StringVal(text)
	switch trimmed := strings.TrimSpace(text); {
	case t.IsPrimitiveType() || t == cty.DynamicPseudoType:
	case (t.IsListType() || t.IsSetType()) && !strings.HasPrefix(trimmed, "["):
		var elements []cty.Value
		for element := range strings.FieldsFuncSeq(trimmed, func(r rune) bool { return r == ',' }) {
			elements = append(elements, cty.StringVal(strings.TrimSpace(element)))
		}
		value = cty.TupleVal(elements)
	default:
		value = d.parseVar(trimmed)
	}
	if !d.ok() {
		return cty.DynamicVal
	}
	value, err := convertVariable(value, t)
	if err != nil {
		d.fail("", "--var %s %v", d.Name, err)
		return cty.DynamicVal
	}
	d.report(d.meter.admit(value, 0, d.header))
	return value
}

// parseVar evaluates a collection that is written as in a file.
func (d *decoder) parseVar(text string) cty.Value {
	name := "--var " + d.Name
	expr, diags := d.files.parseExpression(name, []byte(text))
	if d.report(diags); diags.HasErrors() {
		return cty.DynamicVal
	}
	value, diags := d.evaluate(expr)
	d.report(diags)
	return value
}

func convertVariable(value cty.Value, t cty.Type) (cty.Value, error) {
	if !value.IsNull() && t.IsCollectionType() && t.ElementType() == cty.DynamicPseudoType && widen(value.Type()).Equals(t) {
		return value, nil // converting would turn the number in [8, "wide"] into a string
	}
	converted, err := convert.Convert(value, t)
	if err != nil {
		return cty.DynamicVal, fmt.Errorf("must be of type %s: %w", typeexpr.TypeString(t), err)
	}
	return converted, nil
}

// widen returns the type of values like a default: [8, 32] stands for any list of numbers.
func widen(t cty.Type) cty.Type {
	switch {
	case t.IsTupleType():
		return cty.List(commonType(t.TupleElementTypes()))
	case t.IsObjectType():
		return cty.Map(commonType(slices.Collect(maps.Values(t.AttributeTypes()))))
	}
	return t
}

func commonType(types []cty.Type) cty.Type {
	if len(types) == 0 || !types[0].IsPrimitiveType() || slices.ContainsFunc(types, func(t cty.Type) bool { return !t.Equals(types[0]) }) {
		return cty.DynamicPseudoType
	}
	return types[0]
}
