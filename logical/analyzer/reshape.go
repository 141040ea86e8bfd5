package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/coerce"
)

// This file builds unresolved expressions that reach into nested values, whose lambdas the resolver then binds.

func builtinCall(name string, args ...expr.Expr) expr.Expr {
	return &expr.Invoke{Name: name, Args: args, Builtin: true}
}

func fieldOf(record expr.Expr, name string) expr.Expr {
	return &expr.Subscript{Input: record, Key: expr.StringLiteral(name)}
}

// lambdaItem is the parameter of the lambdas here. An inner one hides the outer, which its body never needs.
var lambdaItem = &expr.Name{Parts: []string{"item"}}

func lambdaOf(body expr.Expr, leadingParams ...string) expr.Expr {
	lambda := &expr.Lambda{Body: body}
	for _, name := range append(leadingParams, lambdaItem.Parts[0]) {
		lambda.Params = append(lambda.Params, &expr.Attribute{Name: name})
	}
	return lambda
}

// A leafTest returns a test of a value that is to be stored as another type, or nil if that would never hold.
type leafTest func(value expr.Expr, from, to *columnar.Type) expr.Expr

// anyLeaf returns the test that a leafTest holds anywhere in a value, or nil. Fields pair off by name or by position.
func anyLeaf(value expr.Expr, from, to *columnar.Type, byName bool, test leafTest) expr.Expr {
	inArray := func(array expr.Expr, from, to *columnar.Type) expr.Expr {
		if body := anyLeaf(lambdaItem, from, to, byName, test); body != nil {
			return builtinCall("exists", array, lambdaOf(body))
		}
		return nil
	}
	switch {
	case from.Kind == columnar.KindVoid || from.Equal(to):
		return nil
	case from.Kind != to.Kind || !from.IsNested():
		return test(value, from, to)
	case from.Kind == columnar.KindArray:
		return inArray(value, from.Elem, to.Elem)
	case from.Kind == columnar.KindMap:
		return either(inArray(builtinCall("map_keys", value), from.Key(), to.Key()), inArray(builtinCall("map_values", value), from.Value(), to.Value()))
	}
	var found expr.Expr
	for place, f := range from.Fields {
		if byName {
			place = fieldNamed(to.Fields, f.Name)
		}
		if 0 <= place && place < len(to.Fields) {
			found = either(found, anyLeaf(fieldOf(value, f.Name), f.Type, to.Fields[place].Type, byName, test))
		}
	}
	return found
}

func fieldNamed(fields columnar.Schema, name string) int {
	return slices.IndexFunc(fields, func(f columnar.Field) bool { return strings.EqualFold(f.Name, name) })
}

// either returns the OR of two tests, of which nil is one that never holds.
func either(a, b expr.Expr) expr.Expr {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	return builtinCall("or", a, b)
}

// losesDigits is the leafTest for a number or a time that the other type cannot hold exactly.
func losesDigits(value expr.Expr, from, to *columnar.Type) expr.Expr {
	switch {
	case from.IsTimestamp() && to.IsTimestamp():
		if !from.IsNanoTimestamp() || to.IsNanoTimestamp() {
			return nil
		}
	case to.Kind == columnar.KindString, from.Kind == columnar.KindDate, coerce.Holds(to, from), from.IsInteger() && !to.IsFloating():
		return nil
	}
	tryCast := func(e expr.Expr, t *columnar.Type) expr.Expr { return &expr.Cast{Input: e, To: t, Try: true} }
	stored := tryCast(value, to)
	test := builtinCall("!=", tryCast(stored, from), value)
	if to.IsFloating() && !from.IsInteger() { // The float 0.1 has all the digits of the double 0.1.
		test = builtinCall("and", test, builtinCall("!=", tryCast(tryCast(stored, columnar.String), from), value))
	}
	return test
}

// isMisplacedText is the leafTest for text where another type belongs.
func isMisplacedText(value expr.Expr, from, _ *columnar.Type) expr.Expr {
	if from.Kind != columnar.KindString {
		return nil
	}
	return builtinCall("isnotnull", value)
}

// A reshaper gives nested values the shape of a column's type, so that a cast can do the rest.
type reshaper struct {
	// byName puts a struct's fields in the order of the column's, with nulls for those that it lacks.
	byName bool
	// dropsText makes null of text where another type belongs.
	dropsText bool
}

// reshape returns nil if the value has the shape already, or cannot be given it.
func (r reshaper) reshape(value expr.Expr, from, to *columnar.Type) expr.Expr {
	switch {
	case r.dropsText && from.Kind == columnar.KindString && to.Kind != columnar.KindString:
		return expr.Null(to)
	case from.Kind != to.Kind:
	case from.Kind == columnar.KindArray:
		if body := r.reshape(lambdaItem, from.Elem, to.Elem); body != nil {
			return builtinCall("transform", value, lambdaOf(body))
		}
	case from.Kind == columnar.KindMap:
		if body := r.reshape(lambdaItem, from.Value(), to.Value()); body != nil {
			return builtinCall("transform_values", value, lambdaOf(body, "key"))
		}
	case from.Kind == columnar.KindStruct:
		return r.reshapeStruct(value, from.Fields, to.Fields)
	}
	return nil
}

func (r reshaper) reshapeStruct(value expr.Expr, from, to columnar.Schema) expr.Expr {
	isExtra := func(f columnar.Field) bool { return fieldNamed(to, f.Name) < 0 }
	if r.byName && slices.ContainsFunc(from, isExtra) || !r.byName && len(from) != len(to) {
		return nil
	}
	var args []expr.Expr
	changed := false
	for i, f := range to {
		place := i
		if r.byName {
			place = fieldNamed(from, f.Name)
		}
		field := expr.Expr(expr.Null(f.Type))
		if place >= 0 {
			field = fieldOf(value, from[place].Name)
			if reshaped := r.reshape(field, from[place].Type, f.Type); reshaped != nil {
				field, changed = reshaped, true
			}
		}
		args, changed = append(args, expr.StringLiteral(f.Name), field), changed || place != i
	}
	if !changed {
		return nil
	}
	return builtinCall("when", builtinCall("isnotnull", value), builtinCall("named_struct", args...))
}
