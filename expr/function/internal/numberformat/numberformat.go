// Package numberformat declares to_number and to_char, which read and write numbers in formats such as $9,999.99.
package numberformat

import (
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/sqlerr"
)

var textAndFormat = []function.Param{function.String("text"), function.String("format")}

// Family holds the functions of number formats.
var Family = function.Family{Name: "number format", Funcs: []*function.Func{
	{
		Name: "to_number", Params: textAndFormat, Bind: bindToNumber,
		Doc: "Reads a decimal in a constant format: `9` or `0` for a digit, `,` or `G` between groups, `.` or `D` for the point, " +
			"`$`, `S` for a sign, `MI` for a minus, and `PR` for angle brackets around a negative number.",
		Example: function.Example{SQL: "to_number('$1,234.5', '$9,999.99')", Want: "1234.50"},
	},
	{
		Name: "try_to_number", Params: textAndFormat,
		Doc:     "Like to_number, but null for text that does not match.",
		Example: function.Example{SQL: "try_to_number('1234', '$9,999')", Want: "NULL"},
		Bind:    func(s *function.Site) expr.Expr { return loop.Try(s.Func.Name, bindToNumber(s)) },
	},
	{
		Name: "to_char", Aliases: []string{"to_varchar"}, Params: []function.Param{function.Any("x"), function.String("format")}, Bind: bindToChar,
		Doc: "Writes a number in a format of to_number, a date or timestamp in a pattern of date_format, " +
			"or a binary value as `hex`, `base64` or `utf-8`.",
		Example: function.Example{SQL: "to_char(-1234.5, '9,999.00MI')", Want: "1,234.50-"},
	},
}}

// constantFormat compiles the second argument. The format is nil if that is null or the call has failed.
func constantFormat(s *function.Site) (*format, *expr.Literal) {
	literal := &expr.Literal{Value: s.Constant(s.Args[1])}
	if literal.IsNull() {
		return nil, literal
	}
	f, err := compile(literal.Value.Text(0))
	if err != nil {
		s.Refuse(sqlerr.New("INVALID_FORMAT", "The number format %s is invalid: %w.", literal, err))
	}
	return f, literal
}

func bindToNumber(s *function.Site) expr.Expr {
	f, literal := constantFormat(s)
	if f == nil {
		return expr.Null(columnar.Decimal(10, 0))
	}
	explain := func(c *kernel.Call, row int) error {
		return sqlerr.New("INVALID_FORMAT", "%s does not match the number format %s.", loop.Text(c, 0, row), literal)
	}
	return s.Apply(columnar.Decimal(f.whole+f.scale, f.scale), loop.ShrunkWide(loop.Parse(f.parse, explain), explain), s.Args[0], literal)
}

func bindToChar(s *function.Site) expr.Expr {
	x, t := s.Args[0], s.Args[0].Type()
	switch {
	case t.IsDatetime():
		return s.Call("date_format", s.Args...)
	case t.Kind == columnar.KindBinary:
		return encodeBinary(s)
	case function.Numeric("x").Coerce(t) == nil:
		return s.Mismatch("%s cannot be formatted", t)
	}
	f, literal := constantFormat(s)
	if f == nil {
		return expr.Null(columnar.String)
	}
	t = coerce.DecimalFor(t)
	return s.Apply(columnar.String, &kernel.Scalar{Infallible: true, Narrow: true, Run: func(c *kernel.Call) *columnar.Vector {
		out, values, text := c.TextResult(), loop.Wide(c, 0), loop.Scratch(c)
		for row := range c.Len {
			text = f.write(text, values.At(row), t.Scale)
			out.SetBytes(row, text)
		}
		return out.Vector()
	}}, s.Cast(x, t), literal)
}

func encodeBinary(s *function.Site) expr.Expr {
	if value := s.Constant(s.Args[1]); !value.IsNull(0) {
		switch name := strings.ToLower(value.Text(0)); name {
		case "hex", "base64":
			return s.Call(name, s.Args[0])
		case "utf-8":
			return s.Call("decode", s.Args...)
		}
	}
	return s.Fail("INVALID_PARAMETER_VALUE", "The format of a binary value must be 'hex', 'base64' or 'utf-8', not %s.", s.Args[1])
}
