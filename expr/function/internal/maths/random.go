package maths

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/random"
	"github.com/glintdf/glint/expr/kernel"
)

var seed = function.BigInt("seed").Optional()

var randoms = []*function.Func{
	{
		Name: "rand", Aliases: []string{"random"}, Params: []function.Param{seed},
		Doc:     "A random double from 0 up to, but not including, 1.",
		Example: function.Example{SQL: "rand(42)", Want: "0.619189370225301"},
		Bind:    draws((*random.Source).Uniform, random.UniformSteps),
	},
	{
		Name: "randn", Params: []function.Param{seed},
		Doc:     "A random double from the standard normal distribution.",
		Example: function.Example{SQL: "round(randn(42), 6)", Want: "2.384479"},
		Bind:    draws((*random.Source).Normal, 0),
	},
	{
		Name: "uniform", Params: []function.Param{function.Numeric("min"), function.Numeric("max"), seed}, Bind: bindUniform,
		Doc:     "A random number between two constants; an integer if both are.",
		Example: function.Example{SQL: "uniform(0, 100, 7)", Want: "28"},
	},
	random.RowHash,
}

func draws(next func(*random.Source) float64, steps uint64) func(*function.Site) expr.Expr {
	draw := random.Draw{Type: columnar.Double, Steps: steps, Run: func(c *kernel.Call, rows *random.Rows) *columnar.Vector {
		result, out := kernel.Result[float64](c)
		for row := range out {
			out[row] = next(rows.At(row))
		}
		return result
	}}
	return func(s *function.Site) expr.Expr { return draw.Bind(s, 0) }
}

func bindUniform(s *function.Site) expr.Expr {
	low, high := &expr.Literal{Value: s.Constant(s.Args[0])}, &expr.Literal{Value: s.Constant(s.Args[1])}
	t := low.Type()
	if other := high.Type(); other.NumericRank() > t.NumericRank() || other.Kind == t.Kind && other.Precision > t.Precision {
		t = other
	}
	from, to := s.Cast(low, columnar.Double), s.Cast(high, columnar.Double)
	return s.Cast(s.Call("+", from, s.Call("*", s.Call("-", to, from), s.Call("rand", s.Args[2:]...))), t)
}
