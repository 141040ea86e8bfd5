package analyzer

import (
	"context"
	"slices"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// StoredFunctions is a Stored that also has functions.
type StoredFunctions interface {
	// Function returns one with its Routine, or nil if there is none.
	Function(ctx context.Context, database, name string) (*catalog.Function, error)
}

// sqlFunction returns the function written in SQL that a call means, or nil. A temporary one hides a built-in one,
// which hides a stored one.
func (s scope) sqlFunction(call *expr.Invoke) *catalog.Function {
	if call.Builtin {
		return nil
	}
	if f := s.Catalog.SQLFunctions.Lookup(call.Name); f != nil && s.seesTemporary() {
		s.checkStorable("function", f.Name)
		return f
	}
	if s.Binder.Registry.Lookup(call.Name) != nil {
		return nil
	}
	store, hasFunctions := s.Stored.(StoredFunctions)
	database, name, ok := catalog.Qualify(strings.Split(call.Name, "."), s.database())
	if !ok || !hasFunctions {
		return nil
	}
	f, err := store.Function(s.ctx, database, name)
	s.refuse(err)
	return f
}

// within returns the scope of a function's body, which sees nothing of the query that calls it.
func (s scope) within(f *catalog.Function) scope {
	if slices.Contains(s.functions, f.String()) {
		s.fail("CYCLIC_FUNCTION_REFERENCE", "The function `%v` would call itself.", f)
	}
	s.noteDefinition(FunctionInput(f.Name))
	inner := scope{analyzer: s.analyzer, functions: append(slices.Clip(s.functions), f.String()), replay: s.replay}
	// It looks names up as a view of its kind does.
	if f.IsTemporary() {
		inner.views = append(slices.Clip(s.views), &catalog.View{Name: f.Name, Database: f.Text.Database})
	} else {
		inner.storedViews = append(slices.Clip(s.storedViews), &catalog.Table{Database: f.Database, Name: f.Name + "()", View: &f.Text})
	}
	return inner
}

// A body is the place where a function's definition is resolved, over a column for each parameter.
type body struct {
	*resolver
	f      *catalog.Function
	params []*expr.Attribute
}

func (s scope) bodyOf(f *catalog.Function) body {
	b := body{f: f}
	for _, param := range f.Routine.Params {
		b.params = append(b.params, expr.NewAttribute(param.Name, param.Type))
	}
	b.resolver = s.resolver(&relation{plan: logical.OneRow(), columns: columnsOf(f.Name, b.params)})
	return b
}

func (b body) defaultOf(param logical.Parameter) expr.Expr {
	value := b.scope.resolver(noColumns()).scalar(param.Default, "The default of a parameter")
	return b.cast(value, param.Type)
}

// result resolves a scalar function.
func (b body) result() expr.Expr {
	uses := len(b.outerUses)
	value := b.scalar(b.f.Routine.Value, "The body of a scalar function")
	b.outerUses = b.outerUses[:uses]
	if t := b.f.Routine.Type; t != nil {
		return b.cast(value, t)
	}
	return value
}

// rows resolves a table function.
func (b body) rows() *logical.Project {
	uses := len(b.outerUses)
	rows, _ := b.correlated(b.f.Routine.Query)
	b.outerUses = b.outerUses[:uses]
	declared := b.f.Routine.Columns
	if declared != nil && len(declared) != len(rows.columns) {
		b.fail("USER_DEFINED_FUNCTIONS.RETURN_COLUMN_COUNT_MISMATCH",
			"The function `%v` declares %d columns, but its query has %d.", b.f, len(declared), len(rows.columns))
	}
	items := make([]expr.Expr, len(rows.columns))
	for i, c := range rows.columns {
		if declared == nil {
			items[i] = expr.NewAlias(c.attr, c.name)
		} else {
			items[i] = expr.NewAlias(b.cast(c.attr, declared[i].Type), declared[i].Name)
		}
	}
	return &logical.Project{Items: items, Input: rows.plan}
}

// arguments resolves one for each parameter, in that one's type.
func (r *resolver) arguments(call *expr.Invoke, b body) []expr.Expr {
	if call.Distinct || call.IgnoreNulls || call.Filter != nil || call.Over != nil || call.WithinGroup != nil {
		r.fail("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", "`%v` is neither an aggregate nor a window function.", b.f)
	}
	args := r.matchArguments(call, expr.Schema(b.params).Names())
	for i, param := range b.f.Routine.Params {
		switch {
		case args[i] != nil:
			args[i] = r.cast(r.value(args[i]), param.Type)
		case param.Default != nil:
			args[i] = b.defaultOf(param)
		case slices.ContainsFunc(call.Args, isNamed):
			r.missingArgument(call, param.Name)
		default:
			r.fail(sqlerr.WrongNumArgs, "The call of `%v` needs an argument for `%s`.", b.f, param.Name)
		}
		args[i] = r.folded(args[i])
	}
	return args
}

// folded returns the value of a constant. One that fails stays as it is, since no row may ever reach it.
func (a *analyzer) folded(e expr.Expr) expr.Expr {
	if expr.IsFoldable(e) {
		if value, err := a.Binder.Evaluate(e); err == nil {
			return &expr.Literal{Value: value}
		}
	}
	return e
}

func isColumnOrLiteral(e expr.Expr) bool {
	switch e.(type) {
	case *expr.Attribute, *expr.Literal:
		return true
	default:
		return false
	}
}

// scalarFunction writes a function's body out in the place of its call.
func (r *resolver) scalarFunction(call *expr.Invoke, f *catalog.Function) expr.Expr {
	if f.Routine.Value == nil {
		r.fail("NOT_A_SCALAR_FUNCTION", "`%v` gives a table, so it belongs in FROM.", f)
	}
	b := r.within(f).bodyOf(f)
	args, value := r.arguments(call, b), b.result()
	inSubqueries := expr.References(expr.List(tree.Collect[*expr.Subquery](value))...)
	inlined := logical.Bindings{}
	for i, param := range b.params {
		inSubquery := inSubqueries[param.ID]
		if inSubquery && r.readsLambdaParameter(args[i]) {
			r.fail("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION", "`%v` has a subquery, which cannot read a lambda's parameter.", f)
		}
		if expr.IsVolatile(args[i]) || inSubquery && !isColumnOrLiteral(args[i]) {
			value = function.With(args[i], param, value)
		} else {
			inlined[param.ID] = args[i]
		}
	}
	value = function.Once(inlined.Expr(value), args...)
	r.measure(value)
	return value
}

func (r *resolver) readsLambdaParameter(e expr.Expr) bool {
	read := expr.References(e)
	return slices.ContainsFunc(r.params, func(param *expr.Attribute) bool { return read[param.ID] })
}

// tableOf writes a table function's query out in the place of its call.
func (s scope) tableOf(call *expr.Invoke, f *catalog.Function) *relation {
	defer s.leave(s.enter(call.Origin))
	if f.Routine.Query == nil {
		s.fail("NOT_A_TABLE_FUNCTION", "`%v` gives one value, so it cannot be a table.", f)
	}
	b := s.within(f).bodyOf(f)
	args, rows := s.resolver(noColumns()).arguments(call, b), b.rows()
	inlined := logical.Bindings{}
	var computed []expr.Expr
	for i, param := range b.params {
		s.requireScalar(args[i], "UNSUPPORTED_EXPR_FOR_OPERATOR", "The argument of a table function")
		if isColumnOrLiteral(args[i]) {
			inlined[param.ID] = args[i]
		} else {
			computed = append(computed, &expr.Alias{Input: args[i], Name: param.Name, ID: param.ID})
		}
	}
	plan := inlined.Plan(rows)
	if computed != nil {
		plan = &logical.Join{Left: &logical.Project{Items: computed, Input: logical.OneRow()}, Right: plan, Lateral: true}
	}
	return &relation{plan: plan, columns: columnsOf(f.Name, rows.Output())}
}

// A FunctionCheck is a plan without columns, which resolves only if a function that is about to be made is valid.
type FunctionCheck struct {
	*logical.Values
	Function *catalog.Function
}

// CheckFunction returns the FunctionCheck of a function.
func CheckFunction(f *catalog.Function) *FunctionCheck { return &FunctionCheck{logical.OneRow(), f} }

func (s scope) functionCheck(f *catalog.Function) *relation {
	inner := s.within(f)
	if !f.IsTemporary() {
		inner.defining = inner.storedViews[0]
	}
	b := inner.bodyOf(f)
	for _, param := range f.Routine.Params {
		if param.Default != nil {
			b.defaultOf(param)
		}
	}
	if f.Routine.Value != nil {
		b.result()
	} else {
		s.refuse(CheckDistinct(expr.Schema(b.rows().Output()).Names()))
	}
	return noColumns()
}
