// Package predicate declares comparisons and logic.
//
// Comparisons order values as columnar.Compare does: NaN is above every number and equal to itself.
package predicate

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/internal/simd"
)

var (
	operands = []function.Param{function.Orderable("x"), function.Orderable("y")}
	terms    = []function.Param{function.Boolean("x"), function.Boolean("y").Variadic()}
	anyValue = []function.Param{function.Any("x")}
)

// Family holds the predicates.
var Family = function.Family{Name: "predicate", Funcs: []*function.Func{
	compares("=", comparison{equality: true}, "Whether x equals y.", "false", "=="),
	compares("<", comparison{}, "Whether x is below y.", "true"),
	compares(">", comparison{swapped: true}, "Whether x is above y.", "false"),
	compares("<=", comparison{swapped: true, negated: true}, "Whether x is at most y.", "true"),
	compares(">=", comparison{negated: true}, "Whether x is at least y.", "false"),
	{
		Name: "!=", Aliases: []string{"<>"}, Params: operands,
		Doc:     "Whether x differs from y.",
		Example: function.Example{SQL: "1 != 2", Want: "true"},
		Bind:    func(s *function.Site) expr.Expr { return s.Call("not", s.Call("=", s.Args...)) },
	},
	{
		Name: "<=>", Aliases: []string{"equal_null"}, Params: operands,
		Doc:     "Whether x equals y, where null equals null and nothing else.",
		Example: function.Example{SQL: "NULL <=> NULL", Want: "true"},
		Bind: func(s *function.Site) expr.Expr {
			k := &kernel.Scalar{Nulls: kernel.SeeNulls, Infallible: true, Narrow: true, Run: nullSafeEqual}
			return s.Apply(columnar.Boolean, k, unify(s, s.Args)...)
		},
	},
	{
		Name: "in", Params: []function.Param{function.Orderable("x"), function.Orderable("item").Variadic()}, Bind: bindIn,
		Doc:     "Whether x equals any item; null if it equals none and an item is null.",
		Example: function.Example{SQL: "2 IN (1, 2, 3)", Want: "true"},
	},
	{
		Name: "and", Params: terms,
		Doc:     "False if any term is false, else null if any is null, else true.",
		Example: function.Example{SQL: "NULL AND false", Want: "false"},
		Bind:    func(s *function.Site) expr.Expr { return expr.Conjunction(s.Args...) },
	},
	{
		Name: "or", Params: terms,
		Doc:     "True if any term is true, else null if any is null, else false.",
		Example: function.Example{SQL: "NULL OR true", Want: "true"},
		Bind:    func(s *function.Site) expr.Expr { return expr.Disjunction(s.Args...) },
	},
	{
		Name: "not", Aliases: []string{"!"}, Params: []function.Param{function.Boolean("x")},
		Doc:     "The opposite of a boolean.",
		Example: function.Example{SQL: "NOT true", Want: "false"},
		Bind:    function.Returns(columnar.Boolean, kernel.Unary(simd.Not)),
	},
	{
		Name: "isnull", Params: anyValue,
		Doc:     "Whether x is null.",
		Example: function.Example{SQL: "isnull(NULL)", Want: "true"},
		Bind:    function.Returns(columnar.Boolean, nullTest(true)),
	},
	{
		Name: "isnotnull", Params: anyValue,
		Doc:     "Whether x is not null.",
		Example: function.Example{SQL: "isnotnull(NULL)", Want: "false"},
		Bind:    function.Returns(columnar.Boolean, nullTest(false)),
	},
	{
		Name: "isnan", Params: []function.Param{function.Double("x")},
		Doc:     "Whether x is NaN; false for null.",
		Example: function.Example{SQL: "isnan(sqrt(-1))", Want: "true"},
		Bind: func(s *function.Site) expr.Expr {
			return &expr.FirstNonNull{Args: []expr.Expr{s.Apply(columnar.Boolean, loop.Map(math.IsNaN), s.Args...), expr.BoolLiteral(false)}}
		},
	},
	extreme("greatest", comparison{}, "3"),
	extreme("least", comparison{swapped: true}, "1"),
}}

func compares(operator string, how comparison, doc, oneAndTwo string, aliases ...string) *function.Func {
	k := &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: true, Narrow: true, Run: how.run}
	return &function.Func{
		Name: operator, Aliases: aliases, Params: operands, Doc: doc,
		Example: function.Example{SQL: "1 " + operator + " 2", Want: oneAndTwo},
		Bind:    func(s *function.Site) expr.Expr { return s.Apply(columnar.Boolean, k, unify(s, s.Args)...) },
	}
}

// unify casts values to one type. Structs match by position, and integer literals do not widen a decimal needlessly.
func unify(s *function.Site, values []expr.Expr) []expr.Expr {
	types := expr.Types(values)
	common := coerce.Common(types...)
	for i, value := range values {
		literal, isLiteral := value.(*expr.Literal)
		if common == nil {
			types[i] = coerce.WithNamesOf(types[0], types[i])
		} else if common.Kind == columnar.KindDecimal && isLiteral && !literal.Derived && types[i].IsInteger() && !literal.IsNull() {
			types[i] = columnar.Decimal(loop.Int128At(literal.Value, 0).Digits(), 0)
		}
	}
	if common = coerce.Common(types...); common == nil {
		return s.Unify(values...)
	}
	if common.IsNanoTimestamp() {
		return unifyNanos(s, values, common)
	}
	unified := make([]expr.Expr, len(values))
	for i, value := range values {
		unified[i] = s.Cast(value, common)
	}
	return unified
}

func nullTest(wantNull bool) *kernel.Scalar {
	return &kernel.Scalar{Nulls: kernel.SeeNulls, Infallible: true, Narrow: true, Run: func(c *kernel.Call) *columnar.Vector {
		valid := c.Args[0].Validity(c.Arena)
		if valid == nil {
			result := columnar.New(c.Arena, c.Type, 1)
			columnar.Values[bool](result)[0] = !wantNull
			return result.Repeat(c.Arena, 0, c.Len)
		}
		result, out := kernel.Result[bool](c)
		for row := range out {
			out[row] = valid.Get(row) != wantNull
		}
		return result
	}}
}

func nullSafeEqual(c *kernel.Call) *columnar.Vector {
	result := comparison{equality: true}.run(c)
	if x, y := c.Args[0], c.Args[1]; x.MayHaveNulls() || y.MayHaveNulls() {
		xValid, yValid := validity(c, x), validity(c, y)
		out := columnar.Values[bool](result)
		for _, row := range xValid.And(c.Arena, yValid, c.Len).Indices(c.Arena, c.Len, false) {
			out[row] = xValid.Get(int(row)) == yValid.Get(int(row))
		}
	}
	return result
}

// validity is Vector.Validity, but never nil.
func validity(c *kernel.Call, v *columnar.Vector) columnar.Bitmap {
	if valid := v.Validity(c.Arena); valid != nil {
		return valid
	}
	return c.Arena.AllValid(v.Len)
}
