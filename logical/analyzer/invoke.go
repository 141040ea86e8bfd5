package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/sqlerr"
)

// invoke resolves a call's parts, and has the function's declaration bind them.
func (r *resolver) invoke(call *expr.Invoke) expr.Expr {
	declared, err := r.Binder.Registry.Resolve(call)
	r.refuse(err)
	isAggregate := declared.IsAggregate && call.Over == nil
	inner, firstUse := r, len(r.outerUses)
	if isAggregate {
		inner = r.withinAggregate(strings.HasPrefix(declared.Name, "grouping"))
	}
	resolved := inner.parts(call)
	r.padComparison(resolved)
	if isAggregate {
		r.checkAggregate(resolved)
	}
	bound, err := r.Binder.Bind(resolved, inner.lambda)
	r.refuse(err)
	if windowed, ok := bound.(*expr.Windowed); ok && call.Over != nil && call.Over.Frame != nil {
		r.checkFrame(windowed)
	}
	r.measure(bound)
	if call.Filter != nil {
		bound = expr.TransformUp(bound, r.guarded)
	}
	if declared.Name == inputFileName {
		return r.inputFileName()
	}
	if isAggregate && len(r.outerUses) > firstUse {
		return r.outerAggregate(bound, firstUse)
	}
	return bound
}

// measure returns the size of a bound call, and refuses one that is too large.
func (a *analyzer) measure(e expr.Expr) int {
	children := e.Children()
	if len(children) == 0 {
		return 1
	}
	size, known := a.sizes[e]
	if !known {
		for _, child := range children {
			size += a.measure(child)
		}
		if size++; size > maxSteps {
			a.tooLarge()
		}
		a.sizes[e] = size
	}
	return size
}

// withinAggregate returns the resolver of an aggregate's arguments, which see the
// rows before grouping. Those of grouping and grouping_id may also be aliases.
func (r *resolver) withinAggregate(aliases bool) *resolver {
	inner := *r
	if r.grouping != nil {
		inner.input, inner.names = r.grouping.input, []namespace{r.columnsIn(r.grouping.input)}
		if aliases {
			inner.names = append(inner.names, r.names...)
		}
	}
	if r.outer != nil && r.outer.resolver.grouping != nil {
		inner.outer = &enclosing{r.outer.resolver.withinAggregate(true), r.outer.since}
	}
	return &inner
}

// parts resolves all of a call but its lambdas, whose types the function decides.
func (r *resolver) parts(call *expr.Invoke) *expr.Invoke {
	resolved := *call
	resolved.Args = make([]expr.Expr, 0, len(call.Args))
	for _, arg := range call.Args {
		resolved.Args = r.appendArgument(resolved.Args, call, r.unfolded(arg))
	}
	resolved.WithinGroup = r.sortKeys(call.WithinGroup)
	if call.Filter != nil {
		resolved.Filter = r.predicate(r.value(call.Filter), "INVALID_AGGREGATE_FILTER.NOT_BOOLEAN")
	}
	if call.Over != nil {
		resolved.Over = r.windowSpec(call.Over)
	}
	return &resolved
}

func (r *resolver) appendArgument(args []expr.Expr, call *expr.Invoke, arg expr.Expr) []expr.Expr {
	named := func(e expr.Expr, name string) expr.Expr {
		if call.Name == "struct" && name != "" {
			return &expr.Alias{Input: e, Name: name}
		}
		return e
	}
	switch arg := arg.(type) {
	case *expr.Lambda:
		return append(args, arg)
	case *expr.Alias:
		return append(args, named(r.value(arg), arg.Name))
	case *expr.Name:
		return append(args, named(r.value(arg), arg.Parts[len(arg.Parts)-1]))
	case *expr.Star:
		if isOperator(call) {
			return append(args, r.value(arg))
		}
		if call.Name == "count" && len(call.Args) == 1 && !call.Distinct && len(arg.Except) == 0 {
			return append(args, r.countedStar(arg))
		}
		for _, item := range r.star(arg) {
			args = append(args, named(item.value, item.name))
		}
		return args
	default:
		return append(args, r.value(arg))
	}
}

func (r *resolver) countedStar(star *expr.Star) expr.Expr {
	if len(star.Qualifier) > 0 {
		r.fail("INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT", "count(%s) is not allowed. Use count(*), or list the columns.", star)
	}
	r.spellings[star] = "1"
	return expr.IntLiteral(columnar.Int, 1)
}

func (r *resolver) checkAggregate(call *expr.Invoke) {
	for _, part := range call.Children() {
		switch used := expr.References(part); {
		case part == call.Filter:
			r.requireScalar(part, "INVALID_AGGREGATE_FILTER", "FILTER")
		case aggregates(part):
			r.fail("NESTED_AGGREGATE_FUNCTION", "The argument of %s is itself an aggregate. Compute that in a subquery.", call.Name)
		case contains[*expr.Windowed](part):
			r.fail("INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC", "The argument of %s is a window function. Compute that in a subquery.", call.Name)
		case slices.ContainsFunc(r.params, func(p *expr.Attribute) bool { return used[p.ID] }):
			r.fail(sqlerr.Unsupported, "%s cannot aggregate the parameter of a lambda.", call.Name)
		}
	}
}

// guarded keeps an aggregate's arguments from failing on the rows that its FILTER rejects.
func (a *analyzer) guarded(e expr.Expr) expr.Expr {
	switch e := e.(type) {
	case *expr.Windowed:
		return &expr.Windowed{Func: a.guarded(e.Func), Over: e.Over}
	case *expr.Aggregate:
		call := *e
		call.Args, _ = tree.Map(e.Args, func(arg expr.Expr) expr.Expr {
			if e.Filter == nil || !expr.CanFail(arg) || expr.IsFoldable(arg) {
				return arg
			}
			return a.call("when", e.Filter, arg)
		})
		return &call
	default:
		return e
	}
}

// lambda is the function.LambdaResolver of this clause.
func (r *resolver) lambda(lambda *expr.Lambda, types []*columnar.Type) (*expr.Lambda, error) {
	params := make([]*expr.Attribute, len(lambda.Params))
	for i, p := range lambda.Params {
		if slices.ContainsFunc(params[:i], func(q *expr.Attribute) bool { return strings.EqualFold(p.Name, q.Name) }) {
			r.fail("INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES", "The lambda has two parameters named `%s`.", p.Name)
		}
		params[i] = expr.NewAttribute(p.Name, types[i])
	}
	inner := *r
	inner.params = slices.Concat(r.params, params)
	return &expr.Lambda{Params: params, Body: inner.value(lambda.Body)}, nil
}

func (r *resolver) sortKeys(keys []*expr.SortKey) []*expr.SortKey {
	keys, _ = tree.Map(keys, func(key *expr.SortKey) *expr.SortKey { return r.ordered(key, r.value(key.Input)) })
	return keys
}

// ordered returns a key with the direction of an unresolved one.
func (a *analyzer) ordered(key *expr.SortKey, value expr.Expr) *expr.SortKey {
	if !value.Type().IsOrderable() {
		a.enter(exprOrigin(key))
		a.fail(sqlerr.DatatypeMismatch+".INVALID_ORDERING_TYPE", "Values of type %s have no order.", value.Type())
	}
	return &expr.SortKey{Input: value, Descending: key.Descending, NullsFirst: key.NullsFirst}
}
