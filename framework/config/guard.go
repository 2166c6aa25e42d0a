package config

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// guard rewrites a syntax tree so that dividing by zero is an error, where HCL gives
// infinity, and so that whatever can multiply work is charged to a [meter].
func guard(root hclsyntax.Node) {
	hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.BinaryOpExpr:
			if node.Op == hclsyntax.OpDivide || node.Op == hclsyntax.OpModulo {
				node.Op = refuseZeroDivisor(node.Op)
			}
		case *hclsyntax.ForExpr:
			node.CollExpr = metered(node.CollExpr)
		case *hclsyntax.FunctionCallExpr:
			if node.Name == "try" { // it evaluates its arguments twice
				meterAll(node.Args)
			}
		case *hclsyntax.TemplateExpr:
			if !node.IsStringLiteral() {
				meterAll(node.Parts)
			}
		}
		return nil
	})
}

func refuseZeroDivisor(op *hclsyntax.Operation) *hclsyntax.Operation {
	return &hclsyntax.Operation{Type: op.Type, Impl: withCheck(op.Impl, func(args []cty.Value) error {
		if args[1].AsBigFloat().Sign() == 0 {
			return errors.New("division by zero")
		}
		return nil
	})}
}

// withCheck returns f, but for the arguments that check refuses.
func withCheck(f function.Function, check func(args []cty.Value) error) function.Function {
	params := f.Params()
	for i := range params {
		params[i].AllowUnknown = false
	}
	return function.New(&function.Spec{
		Params:   params,
		VarParam: f.VarParam(),
		Type:     f.ReturnTypeForValues,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if err := check(args); err != nil {
				return cty.NilVal, err
			}
			return f.Call(args)
		},
	})
}

// A meteredExpr charges for its value. To a walk over the tree it is a pair of parentheses.
type meteredExpr struct{ *hclsyntax.ParenthesesExpr }

func metered(expr hclsyntax.Expression) hclsyntax.Expression {
	return meteredExpr{&hclsyntax.ParenthesesExpr{Expression: expr, SrcRange: expr.Range()}}
}

func meterAll(exprs []hclsyntax.Expression) {
	for i, expr := range exprs {
		exprs[i] = metered(expr)
	}
}

func (e meteredExpr) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	meter := meterOf(ctx)
	if diags := meter.spend(1, e.Range()); diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	value, diags := e.Expression.Value(ctx)
	if diags := meter.spend(size(value), e.Range()); diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	return value, diags
}
