package config

import (
	"fmt"
	"reflect"

	"github.com/zclconf/go-cty/cty"
)

// A reference is a block as the value of an expression.
type reference struct {
	name   string
	target any // such as a *Generator, or a testProblems
	from   *declaration
	index  int // among the blocks of from
}

// testProblems is the target of labels.NAME.test.
type testProblems struct{ labels *Labels }

var referenceType = cty.Capsule("block", reflect.TypeFor[reference]())

// value returns an object, so that expressions can read a block's name and the test of labels.
func (r reference) value() cty.Value {
	attrs := map[string]cty.Value{"name": cty.StringVal(r.name), "block": cty.CapsuleVal(referenceType, &r)}
	if labels, ok := r.target.(*Labels); ok {
		attrs["test"] = reference{r.name + ".test", testProblems{labels}, r.from, r.index}.value()
	}
	return cty.ObjectVal(attrs)
}

// asReference returns the zero reference, and false, for a value that is not a block.
func asReference(value cty.Value) (reference, bool) {
	t := value.Type()
	if value.IsNull() || !t.IsObjectType() || !t.HasAttribute("block") || !t.AttributeType("block").Equals(referenceType) {
		return reference{}, false
	}
	return *value.GetAttr("block").EncapsulatedValue().(*reference), true
}

// notReference explains why value is not the block that was wanted.
func notReference(value cty.Value, want string) error {
	if r, ok := asReference(value); ok {
		return fmt.Errorf("must be %s, not %s.%s", want, r.from.kind, r.name)
	}
	if !value.IsNull() && value.Type().IsObjectType() {
		for key, element := range value.Elements() {
			if r, ok := asReference(element); ok {
				return fmt.Errorf("must be one block, not several; choose one, as in %s[%q]", r.from.address(), key.AsString())
			}
		}
	}
	return fmt.Errorf("must be a reference, without quotes, such as %s", want)
}
