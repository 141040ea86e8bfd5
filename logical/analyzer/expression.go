package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/sqlerr"
)

// A resolver resolves the expressions of one clause.
type resolver struct {
	scope
	input *relation
	// names are searched in order.
	names []namespace
	// grouping is set for the clauses that follow an aggregation.
	grouping *grouping
	// fallsBack is set for ORDER BY and HAVING; see firstThatResolves.
	fallsBack bool
	params    []*expr.Attribute // of the lambdas around the expression
	subject   expr.Expr         // the value of the With around it
}

func (s scope) resolver(input *relation) *resolver {
	return &resolver{scope: s, input: input, names: []namespace{s.columnsIn(input)}}
}

// ready wraps a resolved expression, so that it can be part of an unresolved one.
type ready struct{ expr.Expr }

// value resolves an expression that has one value for each row or group.
func (r *resolver) value(e expr.Expr) expr.Expr {
	resolved := r.expr(e)
	if _, ok := resolved.(*expr.Generator); ok {
		r.enter(exprOrigin(e))
		r.fail("UNSUPPORTED_GENERATOR", "%s makes rows, so it can only be a whole item of a select list, or a table.", r.spell(e))
	}
	return resolved
}

// values resolves a list in which a star stands for several columns.
func (r *resolver) values(list []expr.Expr) []expr.Expr {
	values := make([]expr.Expr, 0, len(list))
	for _, e := range list {
		if star, ok := r.unfolded(e).(*expr.Star); ok {
			for _, item := range r.star(star) {
				values = append(values, item.value)
			}
		} else {
			values = append(values, r.value(e))
		}
	}
	return values
}

func (r *resolver) expr(e expr.Expr) expr.Expr {
	switch e := e.(type) {
	case *expr.Literal, *expr.Attribute:
		return e
	case *expr.Subject:
		return r.subject
	case ready:
		return e.Expr
	case *expr.Alias:
		return r.expr(e.Input)
	}
	if r.fallsBack && isReference(e) {
		return r.firstThatResolves(e)
	}
	defer r.leave(r.enter(exprOrigin(e)))
	switch e := e.(type) {
	case *expr.Ordinal:
		if n := len(r.input.columns); e.Position < 1 || e.Position > n {
			r.fail("GROUP_BY_POS_OUT_OF_RANGE", "GROUP BY %d is outside the input, which has %d columns.", e.Position, n)
		}
		r.spellings[e] = r.input.columns[e.Position-1].name
		return r.input.columns[e.Position-1].attr
	case *expr.Name:
		return r.name(r.settleDots(e))
	case *expr.Invoke:
		return derived(r.callOf(e))
	case *expr.Cast:
		return derived(r.explicitCast(e))
	case *expr.Subscript:
		input := r.value(e.Input)
		if _, isField := fieldsOf(input.Type()); isField && e.Key.Type() == columnar.String {
			r.spellings[e] = "."
		}
		return r.subscript(input, r.value(e.Key))
	case *expr.Macro:
		return r.expand(e)
	case *function.Anonymous:
		return r.anonymous(e)
	case *expr.Subquery:
		return r.subquery(e)
	case *expr.With:
		inner := *r
		inner.subject = r.value(e.Value)
		return function.Once(inner.value(e.Body), inner.subject)
	case *expr.Star:
		r.fail("INVALID_USAGE_OF_STAR_OR_REGEX", "`%s` cannot be used here.", e)
	case *expr.Lambda:
		r.fail("INVALID_LAMBDA_FUNCTION_CALL", "A lambda can only be the argument of a function.")
	case *expr.NamedArgument:
		r.fail("NAMED_PARAMETERS_NOT_SUPPORTED", "`%s` cannot be given by name here.", e.Name)
	case *expr.MultiAlias:
		r.fail("MULTI_ALIAS_WITHOUT_GENERATOR", "Only a generator in a select list can have several aliases.")
	case *expr.SortKey:
		r.fail("UNSUPPORTED_EXPR_FOR_OPERATOR", "A sort order can only be used to sort.")
	}
	return tree.MapChildren(e, r.value)
}

// derived marks a literal that a call has come to, since one that was written so has the narrowest type beside a decimal.
func derived(e expr.Expr) expr.Expr {
	if literal, ok := e.(*expr.Literal); ok {
		return &expr.Literal{Value: literal.Value, Derived: true}
	}
	return e
}

func (r *resolver) explicitCast(c *expr.Cast) expr.Expr {
	input, name := r.value(c.Input), "cast"
	if input.Type().Equal(c.To) {
		return input
	}
	if c.Try {
		name = "try_cast"
	}
	return r.call(name, input, expr.Null(c.To))
}

// fieldsOf returns the fields of a struct, or of an array's structs.
func fieldsOf(t *columnar.Type) (columnar.Schema, bool) {
	if t.Kind == columnar.KindArray {
		t = t.Elem
	}
	return t.Fields, t.Kind == columnar.KindStruct
}

func (a *analyzer) subscript(input, key expr.Expr) expr.Expr {
	t := input.Type()
	fields, hasFields := fieldsOf(t)
	name, isLiteral := key.(*expr.Literal)
	switch isName := isLiteral && name.Type().Kind == columnar.KindString && !name.IsNull(); {
	case t.Kind == columnar.KindStruct && isName:
		return &expr.GetField{Input: input, Index: a.fieldIndex(fields, name.Value.Text(0))}
	case t.Kind == columnar.KindStruct:
		a.fail("INVALID_EXTRACT_FIELD_TYPE", "The name of a field must be a constant string, not %s.", key)
	case hasFields && isName:
		return a.call("array_field", input, expr.IntLiteral(columnar.Int, int64(a.fieldIndex(fields, name.Value.Text(0)))))
	case t.Kind == columnar.KindArray:
		return a.call("array_subscript", input, key)
	case t.Kind != columnar.KindMap:
		a.fail("INVALID_EXTRACT_BASE_FIELD_TYPE", "Cannot take %s out of a value of type %s, which is not a struct, array or map.", key, t)
	}
	return a.call("map_subscript", input, key)
}

// fieldIndex prefers the field that is spelled exactly so.
func (a *analyzer) fieldIndex(fields columnar.Schema, name string) int {
	var names []string
	var exact, folded []int
	for i, f := range fields {
		if names = append(names, f.Name); f.Name == name {
			exact = append(exact, i)
		} else if strings.EqualFold(f.Name, name) {
			folded = append(folded, i)
		}
	}
	if len(exact) == 0 {
		exact = folded
	}
	if len(exact) == 0 {
		a.fail("FIELD_NOT_FOUND", "The struct has no field named `%s`.%s", name, sqlerr.Suggest(name, names))
	}
	if len(exact) > 1 {
		a.fail("AMBIGUOUS_REFERENCE_TO_FIELDS", "The struct has %d fields named `%s`.", len(exact), name)
	}
	return exact[0]
}

// call binds a function to resolved arguments.
func (a *analyzer) call(name string, args ...expr.Expr) expr.Expr {
	bound, err := a.Binder.Bind(&expr.Invoke{Name: name, Args: args, Builtin: true, Origin: a.at}, nil)
	a.refuse(err)
	return bound
}

// transformed returns a resolved array with each element changed.
func (a *analyzer) transformed(array expr.Expr, change func(element expr.Expr) expr.Expr) expr.Expr {
	element := expr.NewAttribute("x", array.Type().Elem)
	return a.call("transform", array, &expr.Lambda{Params: []*expr.Attribute{element}, Body: change(element)})
}

func (a *analyzer) cast(e expr.Expr, to *columnar.Type) expr.Expr {
	if e.Type().Equal(to) {
		return e
	}
	return a.call("cast", e, expr.Null(to))
}

// constant returns the value of a resolved expression, or nil if it depends on a row.
func (a *analyzer) constant(e expr.Expr) *columnar.Vector {
	if literal, ok := e.(*expr.Literal); ok {
		return literal.Value
	}
	if !expr.IsFoldable(e) {
		return nil
	}
	value, err := a.Binder.Evaluate(e)
	a.refuse(err)
	return value
}

// contains reports whether e has a node of type N.
func contains[N expr.Expr](e expr.Expr) bool {
	return tree.Exists(e, func(e expr.Expr) bool {
		_, ok := e.(N)
		return ok
	})
}

// aggregates reports whether e needs an aggregation beneath it.
func aggregates(e expr.Expr) bool {
	return contains[*expr.Aggregate](e) || contains[*expr.GroupingBits](e)
}

// scalar resolves an expression in a clause that sees one row at a time.
func (r *resolver) scalar(e expr.Expr, clause string) expr.Expr {
	resolved := r.value(e)
	defer r.leave(r.enter(exprOrigin(e)))
	r.requireScalar(resolved, "UNSUPPORTED_EXPR_FOR_OPERATOR", clause)
	return resolved
}

func (a *analyzer) requireScalar(e expr.Expr, condition sqlerr.Condition, clause string) {
	switch {
	case contains[*expr.GroupingBits](e):
		a.noGroupingSets()
	case contains[*expr.Aggregate](e):
		a.fail(condition, "%s cannot contain an aggregate function.", clause)
	case contains[*expr.Windowed](e):
		a.fail(condition, "%s cannot contain a window function.", clause)
	}
}

// predicate checks that a resolved condition is a boolean.
func (a *analyzer) predicate(e expr.Expr, condition sqlerr.Condition) expr.Expr {
	if !slices.Contains([]columnar.Kind{columnar.KindBoolean, columnar.KindVoid}, e.Type().Kind) {
		a.fail(condition, "A condition must be a boolean, but this one is %s.", e.Type())
	}
	return a.cast(e, columnar.Boolean)
}
