package analyzer

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/coerce"
)

func invocation(name string, args ...expr.Expr) expr.Expr {
	return &expr.Invoke{Name: name, Args: args}
}

// cutsDigits returns the unresolved test that a value would lose digits as another type, or nil if none can.
func cutsDigits(value expr.Expr, from, to *columnar.Type) expr.Expr {
	switch {
	case from.Kind == columnar.KindVoid || from.Equal(to):
		return nil
	case from.Kind == columnar.KindArray:
		return anyCutsDigits(value, from.Elem, to.Elem)
	case from.Kind == columnar.KindMap:
		return either(anyCutsDigits(invocation("map_keys", value), from.Key(), to.Key()), anyCutsDigits(invocation("map_values", value), from.Value(), to.Value()))
	case from.Kind == columnar.KindStruct:
		var test expr.Expr
		for i, f := range from.Fields {
			test = either(test, cutsDigits(&expr.Subscript{Input: value, Key: expr.StringLiteral(f.Name)}, f.Type, to.Fields[i].Type))
		}
		return test
	case !mayCutDigits(from, to):
		return nil
	}
	tryCast := func(e expr.Expr, t *columnar.Type) expr.Expr { return &expr.Cast{Input: e, To: t, Try: true} }
	stored := tryCast(value, to)
	test := invocation("!=", tryCast(stored, from), value)
	if to.IsFloating() { // The float 0.1 has all the digits of the double 0.1.
		test = invocation("and", test, invocation("!=", tryCast(tryCast(stored, columnar.String), from), value))
	}
	return test
}

func mayCutDigits(from, to *columnar.Type) bool {
	switch {
	case to.Kind == columnar.KindString, from.Kind == columnar.KindDate, coerce.Holds(to, from):
		return false
	case from.IsTimestamp() && to.IsTimestamp():
		return from.IsNanoTimestamp() && !to.IsNanoTimestamp()
	case from.IsInteger():
		return to.IsFloating()
	default:
		return true
	}
}

func anyCutsDigits(array expr.Expr, from, to *columnar.Type) expr.Expr {
	const element = "element"
	test := cutsDigits(&expr.Name{Parts: []string{element}}, from, to)
	if test == nil {
		return nil
	}
	return invocation("exists", array, &expr.Lambda{Params: []*expr.Attribute{{Name: element}}, Body: test})
}

// either returns the OR of two tests, of which nil is one that never holds.
func either(a, b expr.Expr) expr.Expr {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	return invocation("or", a, b)
}
