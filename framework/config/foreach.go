package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

const (
	maxForEach = 1024   // keys in one for_each
	maxBlocks  = 10_000 // made by all of them together
)

// expand decodes a top-level block, once for each key of its for_each.
// Its value is a reference, or an object with one for each key.
func (l *loader) expand(d *declaration, syntax *hclsyntax.Block) (cty.Value, hcl.Diagnostics) {
	body := *syntax.Body
	instance := func(s scope, name string) (cty.Value, hcl.Diagnostics) {
		block, diags := s.decoder(name, d.kind+"."+name, d.place, &body).topLevel(d.kind, syntax.Labels)
		d.blocks = append(d.blocks, block)
		return reference{name, block, d, len(d.blocks) - 1}.value(), diags
	}
	top := scope{loader: l}
	forEach := body.Attributes["for_each"]
	if forEach == nil || d.kind == "plugin" {
		return instance(top, d.name)
	}
	body.Attributes = maps.Clone(body.Attributes)
	delete(body.Attributes, "for_each")

	items, diags := top.iterate(forEach.Expr)
	if diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	instances := map[string]cty.Value{}
	for _, item := range items {
		if _, repeated := instances[item.key]; repeated {
			return cty.DynamicVal, blame(forEach.SrcRange, "for_each has the key %q twice", item.key)
		}
		instances[item.key], diags = instance(top.with("each", item.object()), fmt.Sprintf("%s[%q]", d.name, item.key))
		if diags.HasErrors() {
			return cty.DynamicVal, diags
		}
	}
	return cty.ObjectVal(instances), nil
}

// An item is one turn of a for_each.
type item struct {
	key   string
	value cty.Value
}

func (i item) object() cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"key": cty.StringVal(i.key), "value": i.value})
}

func (s scope) iterate(forEach hcl.Expression) ([]item, hcl.Diagnostics) {
	value, diags := s.evaluate(forEach)
	if diags.HasErrors() {
		return nil, diags
	}
	if !iterable(value) {
		return nil, blame(forEach.Range(), "for_each must be a list, a set, a map, or a block that has for_each itself")
	}
	if value.LengthInt() > maxForEach {
		return nil, blame(forEach.Range(), "for_each has %d elements, and the limit is %d", value.LengthInt(), maxForEach)
	}
	if s.blocks += value.LengthInt(); s.blocks > maxBlocks {
		return nil, blame(forEach.Range(), "with this for_each, the experiment has more than %d blocks and rows", maxBlocks)
	}
	return itemsOf(value), nil
}

func iterable(value cty.Value) bool {
	_, oneBlock := asReference(value)
	return !oneBlock && !value.IsNull() && value.CanIterateElements()
}

// itemsOf lists a collection. The blocks of one for_each come in the order in which they were
// made, so that a sweep over 4, 8 and 16 is not sorted as text; other maps are sorted by key.
func itemsOf(collection cty.Value) []item {
	var items []item
	for key, value := range collection.Elements() {
		if t := collection.Type(); t.IsMapType() || t.IsObjectType() {
			items = append(items, item{key.AsString(), value})
		} else {
			items = append(items, item{keyInList(value, len(items)), value})
		}
	}
	origin := func(i item) reference { r, _ := asReference(i.value); return r }
	oneSweep := !slices.ContainsFunc(items, func(i item) bool { return origin(i).from != origin(items[0]).from })
	if oneSweep && collection.Type().IsObjectType() {
		slices.SortStableFunc(items, func(a, b item) int { return origin(a).index - origin(b).index })
	}
	return items
}

// keyInList is a string or a number itself, the name of a block, or else the index.
func keyInList(element cty.Value, index int) string {
	if r, ok := asReference(element); ok {
		return r.name
	}
	if text, ok := asText(element); ok {
		return text
	}
	return strconv.Itoa(index)
}
