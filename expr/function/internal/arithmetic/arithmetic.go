// Package arithmetic declares the arithmetic operators. Overflow and division by zero are errors.
package arithmetic

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/sqlerr"
)

var (
	operands    = []function.Param{function.Any("x"), function.Any("y")}
	oneOrTwo    = []function.Param{function.Any("x"), function.Any("y").Optional()}
	signedValue = []function.Param{function.Matching("x", "a number or an interval", func(t *columnar.Type) bool {
		return t.IsNumeric() || t.IsInterval() || t.Kind == columnar.KindCalendarInterval
	}, columnar.Double)}
)

// Family holds the operators, their named forms and their try_ forms.
var Family = function.Family{Name: "arithmetic", Funcs: []*function.Func{
	{
		Name: "+", Params: oneOrTwo, Bind: bindAdd,
		Doc:     "The sum of two numbers or intervals, or a date, time or timestamp moved forward by an interval or by days.",
		Example: function.Example{SQL: "1.5 + 2", Want: "3.5"},
	},
	{
		Name: "-", Params: oneOrTwo, Bind: bindSubtract,
		Doc:     "The difference of two numbers, intervals, dates, times or timestamps, or a date, time or timestamp moved back.",
		Example: function.Example{SQL: "DATE '2024-03-01' - 1", Want: "2024-02-29"},
	},
	{
		Name: "*", Params: operands, Bind: bindMultiply,
		Doc:     "The product of two numbers, or of an interval and a number.",
		Example: function.Example{SQL: "1.5 * 1.5", Want: "2.25"},
	},
	{
		Name: "/", Params: operands, Bind: bindDivide,
		Doc:     "The quotient of two numbers, as a decimal if either is one and otherwise as a double, or a share of an interval.",
		Example: function.Example{SQL: "7 / 2", Want: "3.5"},
	},
	{
		Name: "div", Params: operands, Bind: bindDiv,
		Doc:     "The quotient of two integers, decimals or intervals, rounded toward zero to a bigint.",
		Example: function.Example{SQL: "-7 div 2", Want: "-3"},
	},
	{
		Name: "%", Aliases: []string{"mod"}, Params: operands,
		Doc:     "The remainder of x / y, with the sign of x.",
		Example: function.Example{SQL: "-7 % 3", Want: "-1"},
		Bind:    func(s *function.Site) expr.Expr { return bindRemainder(s, false) },
	},
	{
		Name: "pmod", Params: operands,
		Doc:     "The remainder of x / y, never negative when y is positive.",
		Example: function.Example{SQL: "pmod(-7, 3)", Want: "2"},
		Bind:    func(s *function.Site) expr.Expr { return bindRemainder(s, true) },
	},
	{
		Name: "negative", Params: signedValue,
		Doc:     "A number or interval with the opposite sign.",
		Example: function.Example{SQL: "negative(2)", Want: "-2"},
		Bind:    func(s *function.Site) expr.Expr { return bindSign(s, false) },
	},
	{
		Name: "abs", Params: signedValue,
		Doc:     "A number or interval without its sign.",
		Example: function.Example{SQL: "abs(-2.5)", Want: "2.5"},
		Bind:    func(s *function.Site) expr.Expr { return bindSign(s, true) },
	},
	{
		Name: "positive", Params: signedValue,
		Doc:     "A number or interval unchanged.",
		Example: function.Example{SQL: "positive(-2)", Want: "-2"},
		Bind:    func(s *function.Site) expr.Expr { return s.Args[0] },
	},
	try("try_add", "+", "2147483647, 1"),
	try("try_subtract", "-", "-2147483648, 1"),
	try("try_multiply", "*", "65536, 65536"),
	try("try_divide", "/", "1, 0"),
	try("try_mod", "%", "1, 0"),
}}

func try(name, operator, example string) *function.Func {
	return &function.Func{
		Name: name, Params: operands,
		Doc:     "Like `x " + operator + " y`, but null where that is an error.",
		Example: function.Example{SQL: name + "(" + example + ")", Want: "NULL"},
		Bind:    func(s *function.Site) expr.Expr { return loop.Try(name, lenientBelow(s, s.Call(operator, s.Args...))) },
	}
}

// lenientBelow turns into nulls the failures of the casts and other steps between the arguments and e.
func lenientBelow(s *function.Site, e expr.Expr) expr.Expr {
	return tree.MapChildren(e, func(child expr.Expr) expr.Expr {
		step, isCall := child.(*expr.Call)
		if !isCall || slices.Contains(s.Args, child) {
			return child
		}
		if child = lenientBelow(s, child); step.Kernel.Infallible {
			return child
		}
		return loop.Try("try_"+step.Name, child)
	})
}

// numbers brings both arguments to one numeric type, or to two decimal types. It reports whether they are numbers.
func numbers(s *function.Site) (x, y expr.Expr, ok bool) {
	x, y = s.Args[0], s.Args[1]
	common := coerce.Common(x.Type(), y.Type())
	switch {
	case common == nil || !common.IsNumeric() && common.Kind != columnar.KindVoid:
		return x, y, false
	case common.Kind == columnar.KindVoid:
		common = columnar.Double
	case common.Kind == columnar.KindDecimal:
		return asDecimal(s, x, common), asDecimal(s, y, common), true
	}
	return s.Cast(x, common), s.Cast(y, common), true
}

// asDecimal gives an integer literal only the digits that it needs, so that price * 2 grows by one digit and not by ten.
func asDecimal(s *function.Site, e expr.Expr, forNull *columnar.Type) expr.Expr {
	t := e.Type()
	if t.Kind == columnar.KindVoid {
		return s.Cast(e, forNull)
	}
	if literal, ok := e.(*expr.Literal); ok && !literal.Derived && t.IsInteger() && t.Kind != columnar.KindTinyInt && !literal.IsNull() {
		return s.Cast(e, columnar.Decimal(loop.Int128At(literal.Value, 0).Digits(), 0))
	}
	return s.Cast(e, coerce.AsDecimal(t))
}

func mismatch(s *function.Site) expr.Expr {
	return s.Mismatch("%s does not apply to %s and %s", s.Func.Name, s.Args[0].Type(), s.Args[1].Type())
}

func bindAdd(s *function.Site) expr.Expr {
	if len(s.Args) == 1 {
		return s.Call("positive", s.Args...)
	}
	if x, y, ok := numbers(s); ok {
		return sum(s, x, y, false)
	}
	return addTemporal(s)
}

func bindSubtract(s *function.Site) expr.Expr {
	if len(s.Args) == 1 {
		return s.Call("negative", s.Args...)
	}
	if x, y, ok := numbers(s); ok {
		return sum(s, x, y, true)
	}
	return subtractTemporal(s)
}

// sum adds or subtracts two numbers or two intervals.
func sum(s *function.Site, x, y expr.Expr, minus bool) expr.Expr {
	t := x.Type()
	if t.Kind == columnar.KindDecimal {
		return decimalSum(s, x, y, minus)
	}
	if minus {
		return s.Apply(t, kernelsOf(t).subtract(overflow(t, "-")), x, y)
	}
	return s.Apply(t, kernelsOf(t).add(overflow(t, "+")), x, y)
}

func bindMultiply(s *function.Site) expr.Expr {
	switch x, y, ok := numbers(s); {
	case isCalendar(x):
		return scaleCalendar(s, x, y, false)
	case isCalendar(y):
		return scaleCalendar(s, y, x, false)
	case x.Type().IsInterval():
		return scaleInterval(s, x, y, false)
	case y.Type().IsInterval():
		return scaleInterval(s, y, x, false)
	case !ok:
		return mismatch(s)
	case x.Type().Kind == columnar.KindDecimal:
		return decimalProduct(s, x, y)
	default:
		return s.Apply(x.Type(), kernelsOf(x.Type()).multiply(overflow(x.Type(), "*")), x, y)
	}
}

func bindDivide(s *function.Site) expr.Expr {
	left, right := s.Args[0].Type(), s.Args[1].Type()
	switch common := coerce.Common(left, right); {
	case isCalendar(s.Args[0]):
		return scaleCalendar(s, s.Args[0], s.Args[1], true)
	case left.IsInterval():
		return scaleInterval(s, s.Args[0], s.Args[1], true)
	case common == nil || !common.IsNumeric() && common.Kind != columnar.KindVoid:
		return mismatch(s)
	case common.Kind == columnar.KindDecimal && left.Kind != columnar.KindVoid:
		return decimalQuotient(s, asDecimal(s, s.Args[0], common), asDecimal(s, s.Args[1], common))
	}
	return s.Apply(columnar.Double, loop.Blocks(simd.DivideFloats[float64], divisionByZero), s.Cast(s.Args[0], columnar.Double), s.Cast(s.Args[1], columnar.Double))
}

func bindDiv(s *function.Site) expr.Expr {
	x, y := s.Args[0], s.Args[1]
	explain := unlessZero(divisionByZero, overflow(columnar.BigInt, "div"))
	switch common := coerce.Common(x.Type(), y.Type()); {
	case common == nil:
	case common.IsInteger() || common.Kind == columnar.KindVoid:
		x, y = s.Cast(x, columnar.BigInt), s.Cast(y, columnar.BigInt)
		return s.Apply(columnar.BigInt, loop.Blocks(divideIntegers, explain), x, y)
	case common.IsInterval():
		x, y = s.Cast(x, common), s.Cast(y, common)
		return s.Apply(columnar.BigInt, wholeQuotient(0, explain), x, y)
	case common.Kind == columnar.KindDecimal:
		x, y = asDecimal(s, x, common), asDecimal(s, y, common)
		return s.Apply(columnar.BigInt, wholeQuotient(y.Type().Scale-x.Type().Scale, explain), x, y)
	}
	return mismatch(s)
}

func bindRemainder(s *function.Site, positive bool) expr.Expr {
	x, y, ok := numbers(s)
	switch {
	case !ok:
		return mismatch(s)
	case x.Type().Kind == columnar.KindDecimal:
		return decimalRemainder(s, x, y, positive)
	}
	return s.Apply(x.Type(), kernelsOf(x.Type()).remainder(positive), x, y)
}

func bindSign(s *function.Site, absolute bool) expr.Expr {
	t := s.Args[0].Type()
	explain := func(c *kernel.Call, row int) error {
		return sqlerr.New(sqlerr.ArithmeticOverflow, "%s(%s) overflows %s.", s.Func.Name, loop.Text(c, 0, row), t)
	}
	switch {
	case t.Kind == columnar.KindDecimal:
		return s.Apply(t, decimalSign(absolute), s.Args...)
	case t.Kind != columnar.KindCalendarInterval:
		return s.Apply(t, kernelsOf(t).changeSign(absolute, explain), s.Args...)
	case absolute:
		return s.Mismatch("an interval that mixes months, days and time has no one sign")
	}
	negate := func(x decimal.Int128) (decimal.Int128, bool) { return addCalendars(decimal.Int128{}, x, -1) }
	return s.Apply(t, loop.Checked(negate, explain), s.Args...)
}

func overflow(t *columnar.Type, operator string) loop.Explainer {
	condition := sqlerr.ArithmeticOverflow
	switch t.Kind {
	case columnar.KindTinyInt, columnar.KindSmallInt:
		condition = "BINARY_ARITHMETIC_OVERFLOW"
	case columnar.KindDecimal:
		condition = "NUMERIC_VALUE_OUT_OF_RANGE"
	case columnar.KindYearMonth, columnar.KindDayTime:
		condition = "INTERVAL_ARITHMETIC_OVERFLOW"
	default:
	}
	return func(c *kernel.Call, row int) error {
		return sqlerr.New(condition, "%s %s %s overflows %s.", loop.Text(c, 0, row), operator, loop.Text(c, 1, row), t)
	}
}

func byZero(condition sqlerr.Condition, lenient string) loop.Explainer {
	return func(c *kernel.Call, row int) error {
		return sqlerr.New(condition, "Division of %s by zero. Use %s to get NULL instead.", loop.Text(c, 0, row), lenient)
	}
}

var (
	divisionByZero  = byZero(sqlerr.DivideByZero, "try_divide")
	remainderByZero = byZero("REMAINDER_BY_ZERO", "try_mod")
	intervalByZero  = byZero("INTERVAL_DIVIDED_BY_ZERO", "try_divide")
)

// unlessZero picks the explanation by whether the divisor is zero.
func unlessZero(zero, other loop.Explainer) loop.Explainer {
	return func(c *kernel.Call, row int) error {
		divisor := c.Args[1]
		if divisor.Type.IsFloating() && columnar.At[float64](divisor, row) == 0 ||
			!divisor.Type.IsFloating() && loop.Int128At(divisor, row).IsZero() {
			return zero(c, row)
		}
		return other(c, row)
	}
}
