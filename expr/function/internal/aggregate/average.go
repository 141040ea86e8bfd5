package aggregate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

var avg = &function.Func{
	Name:    "avg",
	Aliases: []string{"mean"},
	Params:  summable,
	Doc:     "The mean of the values that are not null, or null if there are none.",
	Example: function.Example{SQL: "avg(x) FROM VALUES 1, NULL, 2 AS t(x)", Want: "1.5"},
	Bind:    func(s *function.Site) expr.Expr { return bindAverage(s, "sum") },
}

var tryAvg = &function.Func{
	Name:    "try_avg",
	Params:  summable,
	Doc:     "As avg, but null where the sum overflows.",
	Example: function.Example{SQL: "try_avg(x) FROM VALUES INTERVAL '2147483647' MONTH, INTERVAL '1' MONTH AS t(x)", Want: "NULL"},
	Bind:    func(s *function.Site) expr.Expr { return bindAverage(s, "try_sum") },
}

// bindAverage rewrites a mean as a sum and a count, which other aggregates of the
// query can share.
func bindAverage(s *function.Site, sum string) expr.Expr {
	x := s.Args[0]
	n := s.Call("count", x)
	if call := s.Invocation; !call.Distinct && call.Over == nil {
		n = s.Call("-", s.Call("count"), s.Call("count_nulls", x))
	}
	switch t := x.Type(); t.Kind {
	case columnar.KindDecimal:
		result := columnar.Decimal(min(t.Precision+4, columnar.MaxPrecision), min(t.Scale+4, columnar.MaxPrecision))
		return s.Call("average_of", s.Call(sum, x), n, expr.Null(result))
	case columnar.KindBigInt:
		x = s.Cast(x, columnar.Decimal(20, 0)) // whose sum cannot overflow
	default:
	}
	total := s.Call(sum, x)
	if total.Type().IsNumeric() {
		total = s.Cast(total, columnar.Double)
	}
	return s.Call("/", total, n)
}

// averageOf divides a decimal sum by a count, rounding once, to the type of its
// third argument.
var averageOf = &function.Func{
	Name:   "average_of",
	Params: []function.Param{function.Any("sum"), function.BigInt("count"), function.Any("type")},
	Bind: func(s *function.Site) expr.Expr {
		divide := &kernel.Scalar{Run: divideByCounts, Try: s.Invocation.Name == "try_avg"}
		return s.Apply(s.Args[2].Type(), divide, s.Args[:2]...)
	},
}

func divideByCounts(c *kernel.Call) *columnar.Vector {
	scale, counts := c.Args[0].Type.Scale, kernel.Values[int64](c, 1)
	sums := c.Arg(0).Widen(c.Arena, columnar.Decimal(columnar.MaxPrecision, scale))
	wide, narrow := columnar.Alloc[decimal.Int128](c.Arena, c.Len), columnar.Alloc[int64](c.Arena, c.Len)
	for i, sum := range columnar.Values[decimal.Int128](sums) {
		mean, ok := decimal.Quotient(sum, decimal.FromInt64(counts[i]), c.Type.Scale-scale, decimal.HalfUp)
		if !ok || !mean.Fits(c.Type.Precision) {
			c.Fail(i, sqlerr.New("NUMERIC_VALUE_OUT_OF_RANGE", "An average overflows %s. Use try_avg to get null instead.", c.Type))
		}
		wide[i], narrow[i] = mean, mean.Int64()
	}
	if c.Type.Storage() == columnar.StoreInt64 {
		return columnar.Of(c.Arena, c.Type, narrow)
	}
	return columnar.Of(c.Arena, c.Type, wide)
}
