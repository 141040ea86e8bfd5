// Package maths declares the mathematical functions.
package maths

import (
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
)

// Family holds the mathematical functions.
var Family = function.Family{Name: "math", Funcs: slices.Concat(elementary, rounding, radix, randoms, []*function.Func{factorial, sign, widthBucket})}

var elementary = []*function.Func{
	constant("e", math.E, "Euler's number.", "2.718281828459045"),
	constant("pi", math.Pi, "The ratio of a circle's circumference to its diameter.", "3.141592653589793"),
	unary("sqrt", kernel.Unary(squareRoots), "The square root.", "2.25", "1.5"),
	unary("cbrt", loop.Map(math.Cbrt), "The cube root.", "-27", "-3.0"),
	unary("exp", kernel.Unary(naturalExponentials), "Euler's number to the power x.", "0", "1.0"),
	unary("expm1", loop.Map(math.Expm1), "exp(x) - 1, accurate for x near zero.", "0", "0.0"),
	unary("ln", logarithm(ln, 0), "The natural logarithm; null unless x is positive.", "1", "0.0"),
	unary("log10", logarithm(log10, 0), "The logarithm to base 10; null unless x is positive.", "1000", "3.0"),
	unary("log2", logarithm(log2, 0), "The logarithm to base 2; null unless x is positive.", "8", "3.0"),
	unary("log1p", logarithm(math.Log1p, -1), "ln(1 + x), accurate for x near zero; null unless x is above -1.", "0", "0.0"),
	unary("sin", loop.Map(math.Sin), "The sine of an angle in radians.", "pi() / 2", "1.0"),
	unary("cos", loop.Map(math.Cos), "The cosine of an angle in radians.", "pi()", "-1.0"),
	unary("tan", loop.Map(math.Tan), "The tangent of an angle in radians.", "0", "0.0"),
	unary("cot", reciprocal(math.Tan), "The cotangent, 1 / tan(x).", "0", "Infinity"),
	unary("sec", reciprocal(math.Cos), "The secant, 1 / cos(x).", "0", "1.0"),
	unary("csc", reciprocal(math.Sin), "The cosecant, 1 / sin(x).", "pi() / 2", "1.0"),
	unary("asin", loop.Map(math.Asin), "The angle in radians whose sine is x.", "1", "1.5707963267948966"),
	unary("acos", loop.Map(math.Acos), "The angle in radians whose cosine is x.", "1", "0.0"),
	unary("atan", loop.Map(math.Atan), "The angle in radians whose tangent is x.", "1", "0.7853981633974483"),
	unary("sinh", loop.Map(hyperbolic(math.Sinh)), "The hyperbolic sine.", "0", "0.0"),
	unary("cosh", loop.Map(hyperbolic(math.Cosh)), "The hyperbolic cosine.", "0", "1.0"),
	unary("tanh", loop.Map(math.Tanh), "The hyperbolic tangent.", "100", "1.0"),
	unary("asinh", loop.Map(math.Asinh), "The inverse hyperbolic sine.", "0", "0.0"),
	unary("acosh", loop.Map(math.Acosh), "The inverse hyperbolic cosine.", "1", "0.0"),
	unary("atanh", loop.Map(math.Atanh), "The inverse hyperbolic tangent.", "1", "Infinity"),
	unary("degrees", times(180/math.Pi), "An angle in radians, converted to degrees.", "pi()", "180.0"),
	unary("radians", times(math.Pi/180), "An angle in degrees, converted to radians.", "180", "3.141592653589793"),
	unary("rint", loop.Map(math.RoundToEven), "The nearest whole number, as a double; halves go to the even one.", "2.5", "2.0"),
	{
		Name: "log", Params: []function.Param{function.Double("base"), function.Double("x").Optional()},
		Doc:     "The logarithm of x to a base, or with one argument its natural logarithm; null unless both are positive.",
		Example: function.Example{SQL: "log(2, 8)", Want: "3.0"},
		Bind: func(s *function.Site) expr.Expr {
			if len(s.Args) == 1 {
				return s.Call("ln", s.Args...)
			}
			return s.Apply(columnar.Double, loop.Checked2(func(base, x float64) (float64, bool) {
				return ln(x) / ln(base), !(base <= 0 || x <= 0)
			}, nil), s.Args...)
		},
	},
	{
		Name: "pow", Aliases: []string{"power"}, Params: []function.Param{function.Double("x"), function.Double("y")},
		Doc:     "The value of x to the power y.",
		Example: function.Example{SQL: "pow(2, 10)", Want: "1024.0"},
		Bind:    function.Returns(columnar.Double, loop.Blocks(powers, nil)),
	},
	{
		Name: "atan2", Params: []function.Param{function.Double("y"), function.Double("x")},
		Doc:     "The angle in radians from the x axis to the point (x, y).",
		Example: function.Example{SQL: "atan2(0, -1)", Want: "3.141592653589793"},
		Bind: function.Returns(columnar.Double, loop.Map2(func(y, x float64) float64 {
			return math.Atan2(columnar.Canonical(y), columnar.Canonical(x))
		})),
	},
	{
		Name: "hypot", Params: []function.Param{function.Double("x"), function.Double("y")},
		Doc:     "The distance from the origin to the point (x, y).",
		Example: function.Example{SQL: "hypot(6, 8)", Want: "10.0"},
		Bind:    function.Returns(columnar.Double, loop.Map2(math.Hypot)),
	},
}

func constant(name string, value float64, doc, text string) *function.Func {
	return &function.Func{
		Name: name, Doc: doc, Example: function.Example{SQL: name + "()", Want: text},
		Bind: func(*function.Site) expr.Expr { return expr.DoubleLiteral(value) },
	}
}

func unary(name string, k *kernel.Scalar, doc, argument, want string) *function.Func {
	return &function.Func{
		Name: name, Params: []function.Param{function.Double("x")}, Doc: doc,
		Example: function.Example{SQL: name + "(" + argument + ")", Want: want},
		Bind:    function.Returns(columnar.Double, k),
	}
}

func squareRoots(out, values []float64) {
	for i, x := range values[:len(out)] {
		out[i] = math.Sqrt(x)
	}
}

func times(factor float64) *kernel.Scalar {
	return kernel.Unary(func(out, values []float64) {
		for i, x := range values[:len(out)] {
			out[i] = x * factor
		}
	})
}

func reciprocal(f func(float64) float64) *kernel.Scalar {
	return loop.Map(func(x float64) float64 { return 1 / f(x) })
}

// logarithm gives null at and below the asymptote.
func logarithm(f func(float64) float64, asymptote float64) *kernel.Scalar {
	return &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
		result, out := kernel.Result[float64](c)
		for row, x := range kernel.Values[float64](c, 0)[:len(out)] {
			if x <= asymptote {
				c.SetNull(row)
			}
			out[row] = f(x)
		}
		return result
	}}
}

// ln has the algorithm, and so the last digits, of Spark's. It scales a subnormal number first, which math.Log misreads on amd64.
func ln(x float64) float64 {
	if x < smallestNormal {
		return math.Log(x*0x1p54) - 54*math.Ln2
	}
	return math.Log(x)
}

func log2(x float64) float64 { return ln(x) / math.Ln2 }

// log10 is exact for powers of ten, which math.Log10 is not.
func log10(x float64) float64 {
	const high = 0x1.bcb7b1526e50ep-2 // the double nearest to Log10E
	const low = math.Log10E - high
	natural := ln(x)
	if math.IsInf(natural, 0) {
		return natural
	}
	result := math.FMA(natural, high, natural*low)
	if whole := math.Round(result); math.Abs(whole-result) < 1e-12 && math.Pow10(int(whole)) == x {
		return whole
	}
	return result
}

var factorial = &function.Func{
	Name: "factorial", Params: []function.Param{function.Int("n")},
	Doc:     "The product of the numbers from 1 to n; null unless n is from 0 to 20.",
	Example: function.Example{SQL: "factorial(5)", Want: "120"},
	Bind: function.Returns(columnar.BigInt, loop.Checked(func(n int32) (int64, bool) {
		const largest = 20
		product := int64(1)
		for i := range min(n, largest) {
			product *= int64(i + 1)
		}
		return product, uint32(n) <= largest
	}, nil)),
}

// measure accepts a number, as a double, or an interval.
func measure(name string) function.Param {
	return function.Typed(name, columnar.Double, columnar.YearMonth, columnar.DayTime)
}

// asDouble reads an interval as its months or microseconds.
func asDouble(s *function.Site, e expr.Expr) expr.Expr {
	if !e.Type().IsInterval() {
		return e
	}
	length := s.Apply(columnar.Double, &kernel.Scalar{Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
		result, out := kernel.Result[float64](c)
		for row, x := range c.Args[0].Int64s(c.Arena) {
			out[row] = float64(x)
		}
		return result
	}}, e)
	length.Name = "interval_length"
	return length
}

var sign = &function.Func{
	Name: "sign", Aliases: []string{"signum"}, Params: []function.Param{measure("x")},
	Doc:     "-1.0, 0.0 or 1.0, as a number or interval is negative, zero or positive.",
	Example: function.Example{SQL: "sign(-4)", Want: "-1.0"},
	Bind: func(s *function.Site) expr.Expr {
		return s.Apply(columnar.Double, loop.Map(func(x float64) float64 {
			if x == 0 || math.IsNaN(x) {
				return x
			}
			return math.Copysign(1, x)
		}), asDouble(s, s.Args[0]))
	},
}

var widthBucket = &function.Func{
	Name: "width_bucket", Params: []function.Param{measure("x"), measure("from"), measure("to"), function.BigInt("buckets")},
	Doc:     "Which of so many equal buckets between two bounds holds x, counting from 1; 0 or one more than the last outside them.",
	Example: function.Example{SQL: "width_bucket(5.5, 0, 10, 5)", Want: "3"},
	Bind: func(s *function.Site) expr.Expr {
		args := s.Unify(s.Args[:3]...)
		k := &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: true, Run: findBuckets}
		return s.Apply(columnar.BigInt, k, asDouble(s, args[0]), asDouble(s, args[1]), asDouble(s, args[2]), s.Args[3])
	},
}

func findBuckets(c *kernel.Call) *columnar.Vector {
	result, out := kernel.Result[int64](c)
	values, starts, ends, counts := loop.Arg[float64](c, 0), loop.Arg[float64](c, 1), loop.Arg[float64](c, 2), loop.Arg[int64](c, 3)
	for row := range out {
		x, from, to, buckets := values.At(row), starts.At(row), ends.At(row), counts.At(row)
		if from > to {
			x, from, to = -x, -from, -to
		}
		switch {
		case buckets <= 0 || buckets == math.MaxInt64 || math.IsNaN(x) || from == to || !isFinite(from) || !isFinite(to):
			c.SetNull(row)
		case x < from:
			out[row] = 0
		case x >= to:
			out[row] = buckets + 1
		default:
			out[row] = int64(float64(buckets)*(x-from)/(to-from)) + 1
		}
	}
	return result
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
