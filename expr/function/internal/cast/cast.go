// Package cast converts values between types, by Spark's ANSI rules.
package cast

import (
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/sqlerr"
)

// Family holds cast, try_cast and the functions named after types.
var Family = function.Family{Name: "conversion", Funcs: []*function.Func{
	{
		Name: "cast", Params: []function.Param{function.Any("expr"), function.Any("type")},
		Doc:     "Converts a value to a type, written `cast(expr AS type)` or `expr::type`. A value that does not fit is an error.",
		Example: function.Example{SQL: "cast('2.5' AS DECIMAL(4,2))", Want: "2.50"},
		Bind:    func(s *function.Site) expr.Expr { return bind(s, s.Args[0], s.Args[1].Type(), false) },
	},
	{
		Name: "try_cast", Params: []function.Param{function.Any("expr"), function.Any("type")},
		Doc:     "Like cast, but null for a value that does not fit.",
		Example: function.Example{SQL: "try_cast('two' AS INT)", Want: "NULL"},
		Bind:    func(s *function.Site) expr.Expr { return bind(s, s.Args[0], s.Args[1].Type(), true) },
	},
	shorthand("boolean", columnar.Boolean, "'yes'", "true"),
	shorthand("tinyint", columnar.TinyInt, "7.9", "7"),
	shorthand("smallint", columnar.SmallInt, "'300'", "300"),
	shorthand("int", columnar.Int, "-7.9", "-7"),
	shorthand("bigint", columnar.BigInt, "'12'", "12"),
	shorthand("float", columnar.Float, "3", "3.0"),
	shorthand("double", columnar.Double, "'1e2'", "100.0"),
	shorthand("decimal", columnar.Decimal(10, 0), "2.5", "3"),
	shorthand("string", columnar.String, "array(1, 2)", "[1, 2]"),
	shorthand("binary", columnar.Binary, "'tea'", "tea"),
	shorthand("date", columnar.Date, "'2024-2-9'", "2024-02-09"),
	shorthand("time", columnar.Time(columnar.MicroPrecision), "'8:30'", "08:30:00"),
	shorthand("timestamp", columnar.Timestamp, "'2024-02-09T08:30'", "2024-02-09 08:30:00"),
}}

func shorthand(name string, to *columnar.Type, argument, want string) *function.Func {
	return &function.Func{
		Name: name, Params: []function.Param{function.Any("expr")},
		Doc:     "Casts a value to `" + to.String() + "`.",
		Example: function.Example{SQL: name + "(" + argument + ")", Want: want},
		Bind:    func(s *function.Site) expr.Expr { return s.Cast(s.Args[0], to) },
	}
}

func bind(s *function.Site, e expr.Expr, to *columnar.Type, try bool) expr.Expr {
	from := e.Type()
	if from.Equal(to) {
		return e
	}
	if literal, ok := e.(*expr.Literal); ok && literal.IsNull() && from.Kind == columnar.KindVoid {
		return expr.Null(to)
	} else if ok && literal.Nanos != nil && to.IsNanoTimestamp() {
		return bind(s, &expr.Literal{Value: literal.Nanos}, to, try)
	}
	if part, ok := e.(*expr.Call); ok && part.Name == "variant_get" && from.Kind == columnar.KindVariant && !try {
		return VariantPart(s, part.Args[0], part.Args[1], to, false) // which spares copying the part
	}
	k := conversion{from: from, to: to, zone: temporal.ZoneOf(s.Zone), try: try}.kernel()
	if k == nil {
		return s.Fail(sqlerr.DatatypeMismatch, "Cannot cast %s from %s to %s.", e, sqlName(from), sqlName(to))
	}
	k.Try = try
	return s.Apply(to, k, e)
}

type conversion struct {
	from, to *columnar.Type
	zone     *temporal.Zone
	try      bool
}

// kernel returns a new kernel, or nil if Spark has no such cast.
func (v conversion) kernel() *kernel.Scalar {
	switch from, to := v.from, v.to; {
	case from.Kind == columnar.KindVoid:
		return infallible(func(c *kernel.Call) *columnar.Vector { return columnar.Nulls(c.Arena, to, c.Len) })
	case from.Equal(to):
		return loop.Relabel()
	case from.Kind == columnar.KindVariant:
		return v.fromVariant()
	case to.Kind == columnar.KindVariant:
		return ToVariant(from, false)
	case from.Storage() == columnar.StoreView && to.Storage() == columnar.StoreView:
		return loop.Relabel()
	case to.Kind == columnar.KindString:
		return v.toString()
	case from.Kind == columnar.KindString:
		return v.fromString()
	case from.IsNested():
		return v.nested()
	case from.IsNanoTimestamp() || to.IsNanoTimestamp():
		return v.nanoTimestamp()
	case from.Kind == columnar.KindTime:
		return v.fromTime()
	case from.IsDatetime() || to.IsDatetime():
		return v.datetime()
	case from.IsInterval() || to.IsInterval():
		return v.interval()
	}
	return v.number()
}

// through converts by way of a third type. Both steps must be between fixed-width types.
func (v conversion) through(middle *columnar.Type) *kernel.Scalar {
	first, second := v.inner(v.from, middle), v.inner(middle, v.to)
	if first == nil || second == nil {
		return nil
	}
	return &kernel.Scalar{
		Nulls: kernel.MaskNulls, Narrow: first.Narrow, Infallible: first.Infallible && second.Infallible,
		Run: func(c *kernel.Call) *columnar.Vector {
			c.Type = middle
			c.Args[0] = first.Run(c)
			c.Type = v.to
			return second.Run(c)
		},
	}
}

func infallible(run kernel.Func) *kernel.Scalar {
	return &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: true, Run: run}
}

func (v conversion) toString() *kernel.Scalar {
	if textcodec.SpellsAsCast(v.from) {
		return infallible(func(c *kernel.Call) *columnar.Vector {
			return textcodec.Spell(c.Arena, c.Arg(0)).As(c.Arena, c.Type)
		})
	}
	return &kernel.Scalar{Infallible: true, Narrow: true, Run: func(c *kernel.Call) *columnar.Vector {
		out, text := c.TextResult(), loop.Scratch(c)
		for row := range c.Len {
			text = display.Cast.Append(text[:0], c.Args[0], row, v.zone)
			out.SetBytes(row, text)
		}
		return out.Vector()
	}}
}

func (v conversion) failure(condition sqlerr.Condition, reason string) loop.Explainer {
	return func(c *kernel.Call, row int) error {
		return sqlerr.New(condition, "The value %s of type %s cannot be cast to %s because it is %s. Use try_cast to get NULL instead.",
			display.Literal(c.Args[0], row, v.zone), sqlName(v.from), sqlName(v.to), reason)
	}
}

func (v conversion) malformed() loop.Explainer {
	return v.failure(sqlerr.CastInvalidInput, "malformed")
}

func (v conversion) overflow() loop.Explainer {
	if v.to.Kind == columnar.KindDecimal {
		return v.failure("NUMERIC_VALUE_OUT_OF_RANGE", "out of range")
	}
	return v.failure(sqlerr.CastOverflow, "out of range")
}

func sqlName(t *columnar.Type) string { return strings.ToUpper(t.String()) }
