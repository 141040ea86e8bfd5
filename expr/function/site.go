package function

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/sqlerr"
)

// A Site is one call being bound. Its methods return expressions and keep the
// first error to themselves, so that a rewrite reads as a formula:
//
//	return s.Call("/", s.Call("sum", x), s.Call("count", x))
//
// After an error they return a null, and Bind's result is discarded.
type Site struct {
	*Binder
	Func *Func
	// Args have been converted as Func.Params say.
	Args []expr.Expr
	// Invocation is the call as the user wrote it, before any rewrite.
	Invocation *expr.Invoke

	lambdas LambdaResolver
	outcome *outcome
}

// Fail refuses the call.
func (s *Site) Fail(condition sqlerr.Condition, format string, args ...any) expr.Expr {
	return s.Refuse(sqlerr.New(condition, format, args...))
}

// Refuse is Fail for a ready error.
func (s *Site) Refuse(err error) expr.Expr {
	if s.outcome.err == nil {
		s.outcome.err = err
	}
	return expr.Null(columnar.Void)
}

// Failed reports whether the call has been refused.
func (s *Site) Failed() bool { return s.outcome.err != nil }

// Mismatch refuses the types of the arguments, saying why.
func (s *Site) Mismatch(format string, args ...any) expr.Expr {
	return s.Fail(sqlerr.DatatypeMismatch, "Cannot resolve %s: "+format+".", append([]any{s.Invocation}, args...)...)
}

// Call binds another function: the built-in one of that name, even if the program has replaced it. An aggregate takes
// up the invocation's DISTINCT, FILTER and OVER.
func (s *Site) Call(name string, args ...expr.Expr) expr.Expr {
	f, err := s.Registry.findBuiltin(name)
	if err != nil {
		return s.Refuse(err)
	}
	return s.bind(f, args)
}

func (s *Site) bind(f *Func, args []expr.Expr) expr.Expr {
	site := *s
	site.Func = f
	if site.Args = site.convert(args); s.Failed() {
		return expr.Null(columnar.Void)
	}
	return site.Func.Bind(&site)
}

// convert checks the number of arguments and casts each as its parameter says.
func (s *Site) convert(args []expr.Expr) []expr.Expr {
	if s.Func.IgnoresArguments {
		return nil
	}
	params := s.Func.Params
	required := 0
	for _, p := range params {
		required += columnar.Bit(!p.Omissible)
	}
	tooFew := len(args) < required
	tooMany := len(args) > len(params) && (len(params) == 0 || !params[len(params)-1].Repeated)
	if tooFew || tooMany {
		s.Fail(sqlerr.WrongNumArgs, "%s cannot take %d arguments.", s.Func.Usage(), len(args))
		return nil
	}
	converted := make([]expr.Expr, len(args))
	for i, arg := range args {
		param := params[min(i, len(params)-1)]
		_, isLambda := arg.(*expr.Lambda)
		switch {
		case isLambda && !param.IsLambda:
			s.Fail("INVALID_LAMBDA_FUNCTION_CALL", "`%s` of %s cannot be a lambda.", param.Name, s.Func.Usage())
		case param.Coerce == nil:
			converted[i] = arg
		case param.Coerce(arg.Type()) == nil:
			s.Mismatch("`%s` must be %s, but %s is %s", param.Name, param.Expects, arg, arg.Type())
		default:
			converted[i] = s.Cast(arg, param.Coerce(arg.Type()))
		}
	}
	return converted
}

// Cast converts e to a type. The function "cast" takes its target as a typed null.
func (s *Site) Cast(e expr.Expr, to *columnar.Type) expr.Expr {
	if e.Type().Equal(to) {
		return e
	}
	return s.Call("cast", e, expr.Null(to))
}

// Unify casts the expressions to their common type.
func (s *Site) Unify(list ...expr.Expr) []expr.Expr {
	common := coerce.Common(expr.Types(list)...)
	if common == nil {
		s.Mismatch("the types %v have no common type", expr.Types(list))
		return list
	}
	unified := make([]expr.Expr, len(list))
	for i, e := range list {
		unified[i] = s.Cast(e, common)
	}
	return unified
}

// Constant returns the value of an argument that must not depend on the row, as
// one row that may be null.
func (s *Site) Constant(e expr.Expr) *columnar.Vector {
	if literal, ok := e.(*expr.Literal); ok {
		return literal.Value
	}
	if !expr.IsFoldable(e) {
		s.Mismatch("%s must be a constant", e)
		return columnar.NullScalar(e.Type())
	}
	value, err := s.Evaluate(e)
	if err != nil {
		s.Refuse(err)
		return columnar.NullScalar(e.Type())
	}
	return value
}

// Lambda resolves a lambda argument. It may declare fewer parameters than there
// are types, down to required; the rest are added, unused.
func (s *Site) Lambda(arg expr.Expr, required int, params ...*columnar.Type) *expr.Lambda {
	resolved := &expr.Lambda{Body: arg} // a plain expression is a lambda that ignores its parameters
	if lambda, ok := arg.(*expr.Lambda); ok {
		resolved.Body = expr.Null(columnar.Void)
		if n := len(lambda.Params); n < required || n > len(params) {
			s.Fail("INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH", "The lambda of %s cannot take %d parameters.", s.Func.Name, n)
		} else if lambda.Params[0].DataType != nil { // a rewrite built it
			*resolved = *lambda
		} else if lambda, err := s.lambdas(lambda, params[:n]); err != nil {
			s.Refuse(err)
		} else {
			*resolved = *lambda
		}
	}
	for _, t := range params[len(resolved.Params):] {
		resolved.Params = append(resolved.Params, expr.NewAttribute("_", t))
	}
	return resolved
}

// Apply returns the call of a kernel under this function's name.
func (s *Site) Apply(t *columnar.Type, k *kernel.Scalar, args ...expr.Expr) *expr.Call {
	return &expr.Call{Name: s.Func.Name, Args: args, DataType: t, Kernel: k, Origin: s.Invocation.Origin}
}

// Aggregate returns the call of an aggregate kernel under this function's name,
// with the invocation's DISTINCT, FILTER and OVER. The variant spells whatever
// else, such as a constant argument, the kernel was built from.
func (s *Site) Aggregate(t *columnar.Type, k *kernel.Aggregate, variant string, args ...expr.Expr) expr.Expr {
	s.outcome.aggregated = true
	call := s.Invocation
	aggregate := &expr.Aggregate{
		Name: s.Func.Name, Args: args, Distinct: call.Distinct, Filter: call.Filter, DataType: t, Kernel: k, Variant: variant,
	}
	hasVariant := func(e expr.Expr) bool { return e.Type().Contains(columnar.Variant.Equal) }
	if call.Distinct && slices.ContainsFunc(args, hasVariant) {
		return s.Mismatch("equal variants may differ in their bytes, so cast them before DISTINCT")
	}
	if call.Over == nil {
		return aggregate
	}
	if call.Distinct {
		return s.Fail("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "%s: a window function cannot be DISTINCT.", call)
	}
	return &expr.Windowed{Func: aggregate, Over: call.Over}
}

// Window returns the call of the window function with this function's name.
func (s *Site) Window(t *columnar.Type, ignoreNulls bool, args ...expr.Expr) expr.Expr {
	s.outcome.windowed = true
	if s.Invocation.Over == nil {
		return s.Fail("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", "%s needs an OVER clause.", s.Invocation)
	}
	return &expr.Windowed{Func: &expr.WindowFunc{Name: s.Func.Name, Args: args, IgnoreNulls: ignoreNulls, DataType: t}, Over: s.Invocation.Over}
}

// WithinGroup returns the invocation's WITHIN GROUP clause, and so accepts it.
func (s *Site) WithinGroup() []*expr.SortKey {
	s.outcome.ordered = true
	return s.Invocation.WithinGroup
}

// IgnoreNulls returns whether the invocation says IGNORE NULLS, and so accepts it.
func (s *Site) IgnoreNulls() bool {
	s.outcome.nullsAsked = true
	return s.Invocation.IgnoreNulls
}
