package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"ivfx/sdk"
)

// A RecordExpr is an expression over one record of a dataset. It is safe for concurrent use.
// Its errors read on from the name of its attribute, and leave the place to the caller.
type RecordExpr struct {
	expr hcl.Expression
	ctx  *hcl.EvalContext
}

// recordText is a required field whose expression must read the record.
func (d *decoder) recordText(name string, to **RecordExpr) field {
	return unevaluated(name, func(attr *hclsyntax.Attribute) (diags hcl.Diagnostics) {
		*to, diags = d.recordExpr(attr.Expr)
		isRecord := func(t hcl.Traversal) bool { return t.RootName() == "record" }
		if !diags.HasErrors() && (*to == nil || !slices.ContainsFunc(attr.Expr.Variables(), isRecord)) {
			return d.blame(name, "%s is the same for every record; name a field without quotes, as in record.%[1]s", name)
		}
		return diags
	}).required()
}

func (d *decoder) recordCondition(name string, to **RecordExpr) field {
	return unevaluated(name, func(attr *hclsyntax.Attribute) (diags hcl.Diagnostics) {
		*to, diags = d.recordExpr(attr.Expr)
		return diags
	})
}

// recordExpr checks expr as far as it can without a record. It returns nil for null.
func (s scope) recordExpr(expr hcl.Expression) (*RecordExpr, hcl.Diagnostics) {
	ctx, diags := s.with("record", cty.DynamicVal).context(expr)
	if diags.HasErrors() {
		return nil, diags
	}
	if value, diags := evaluatePartly(expr, ctx); diags.HasErrors() || value.IsNull() {
		return nil, diags
	}
	return &RecordExpr{expr, ctx}, nil
}

// Text returns a string as it is, and a number with all its digits and no exponent.
func (e *RecordExpr) Text(record cty.Value) (string, error) {
	value, err := e.value(record)
	if err != nil {
		return "", err
	}
	text, ok := asText(value)
	if !ok {
		return "", errors.New("must be a string or a number, not a list or an object; pick a part of it")
	}
	return text, nil
}

// Holds returns the value of a condition.
func (e *RecordExpr) Holds(record cty.Value) (holds bool, err error) {
	value, err := e.value(record)
	if err == nil {
		err = decodeValue(value, sdk.TypeBool, &holds)
	}
	return holds, err
}

func (e *RecordExpr) value(record cty.Value) (cty.Value, error) {
	ctx := e.ctx.NewChild()
	ctx.Variables = map[string]cty.Value{"record": record, meterName: new(meter).value()}
	value, diags := evaluate(e.expr, ctx)
	switch {
	case diags.HasErrors():
		reason := strings.TrimRight(diags[0].Summary+": "+diags[0].Detail, ".: ")
		return value, fmt.Errorf("failed (%s)", reason)
	case value.IsNull():
		return value, errors.New("is null")
	}
	return value, nil
}
