package text

import (
	"math"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

var formatNumber = &function.Func{
	Name:    "format_number",
	Params:  []function.Param{function.Numeric("number"), function.Typed("format", columnar.Int, columnar.String)},
	Doc:     "The number with commas between thousands, rounded half to even to a number of decimals; or in a pattern of Java's DecimalFormat.",
	Example: function.Example{SQL: "format_number(12345.678, 2)", Want: "12,345.68"},
	Bind:    function.Returns(columnar.String, &kernel.Scalar{Run: formatNumbers}),
}

func formatNumbers(c *kernel.Call) *columnar.Vector {
	const mostDecimals = 340 // as in Java
	w, formats := texts.NewWriter(c, 16*c.Len), c.Args[1]
	format := numberFormat{minus: affixes{prefix: "-"}, leastWhole: 1, group: 3}
	var n numeral
	for i := range c.Len {
		if formats.Type.Kind == columnar.KindInt {
			format.leastDecimals = min(int(formats.Int64(i)), mostDecimals)
			if format.mostDecimals = format.leastDecimals; format.mostDecimals < 0 {
				c.SetNull(i)
				continue
			}
		} else if pattern := formats.Text(i); (i == 0 || pattern != formats.Text(i-1)) && !format.parse(pattern) {
			c.Fail(i, sqlerr.New("INVALID_FORMAT", "%q is not a pattern of numbers such as '#,##0.00'.", pattern))
			break
		}
		n.load(c.Args[0], i)
		w.Bytes = format.append(w.Bytes, &n)
		w.End(i)
	}
	return w.Vector()
}

type affixes struct{ prefix, suffix string }

// A numberFormat is a parsed pattern of Java's DecimalFormat.
type numberFormat struct {
	plus, minus                 affixes
	leastWhole, mostWhole       int
	leastDecimals, mostDecimals int
	group                       int
	alwaysPoint                 bool
	exponentDigits              int
	shift                       int // of the point, for percent and per mille
}

func (f *numberFormat) parse(pattern string) bool {
	if pattern == "" {
		pattern = "#,##0"
	}
	*f = numberFormat{}
	var number, rest string
	f.plus, number, rest = f.cutSubpattern(pattern)
	if f.minus, _, _ = f.cutSubpattern(rest); rest == "" || f.minus == f.plus {
		f.minus = affixes{"-" + f.plus.prefix, f.plus.suffix}
	}
	number, exponent, scientific := strings.Cut(number, "E")
	whole, fraction, hasPoint := strings.Cut(number, ".")
	if comma := strings.LastIndexByte(whole, ','); comma >= 0 {
		f.group = len(whole) - comma - 1
	}
	whole = strings.ReplaceAll(whole, ",", "")
	f.leastWhole, f.mostWhole = strings.Count(whole, "0"), len(whole)
	f.leastDecimals, f.mostDecimals = strings.Count(fraction, "0"), len(fraction)
	f.alwaysPoint, f.exponentDigits = hasPoint && (whole == "" || fraction == ""), len(exponent)
	if hasPoint && f.leastWhole+f.leastDecimals == 0 { // the # next to the point counts as a 0
		f.leastWhole, f.leastDecimals = min(len(whole), 1), columnar.Bit(whole == "")
	}
	return strings.Trim(strings.TrimLeft(whole, "#"), "0") == "" && strings.Trim(strings.TrimLeft(fraction, "0"), "#") == "" &&
		strings.Trim(exponent, "0") == "" && scientific == (exponent != "")
}

// cutSubpattern parses up to a semicolon: text, the pattern of the digits, and text.
func (f *numberFormat) cutSubpattern(pattern string) (around affixes, number, rest string) {
	text, quoted := &around.prefix, false
	for i, r := range pattern {
		switch {
		case r == '\'':
			if quoted = !quoted; i > 0 && pattern[i-1] == '\'' {
				*text += "'"
			}
		case quoted:
			*text += string(r)
		case r == ';':
			return around, number, pattern[i+1:]
		case strings.ContainsRune("#0,.", r), r == 'E' && number != "" && around.suffix == "":
			number, text = number+string(r), &around.suffix
		case r == '¤':
			*text += "$"
		default:
			*text += string(r)
			f.shift = max(f.shift, 2*columnar.Bit(r == '%'), 3*columnar.Bit(r == '‰'))
		}
	}
	return around, number, ""
}

func (f *numberFormat) append(dst []byte, n *numeral) []byte {
	around := f.plus
	if n.negative {
		around = f.minus
	}
	switch {
	case math.IsNaN(n.float):
		return append(dst, "NaN"...)
	case !n.finite():
		return append(dst, around.prefix+"∞"+around.suffix...)
	case len(n.digits) > 0:
		n.point += f.shift
	}
	if dst = append(dst, around.prefix...); f.exponentDigits > 0 {
		return append(f.appendScientific(dst, n), around.suffix...)
	}
	n.roundHalfEven(n.point + f.mostDecimals)
	return append(f.appendDigits(dst, n, f.leastWhole, f.group), around.suffix...)
}

func (f *numberFormat) appendDigits(dst []byte, n *numeral, leastWhole, group int) []byte {
	decimals := max(len(n.digits)-n.point, f.leastDecimals)
	dst = n.appendWhole(dst, max(leastWhole, columnar.Bit(decimals == 0)), group)
	if decimals == 0 && f.alwaysPoint {
		return append(dst, '.')
	}
	return n.appendFraction(dst, decimals)
}

func (f *numberFormat) appendScientific(dst []byte, n *numeral) []byte {
	n.roundHalfEven(f.mostWhole + f.mostDecimals)
	whole := f.leastWhole
	if step := f.mostWhole; step > max(whole, 1) { // the exponent is a multiple of step
		whole = ((n.point-1)%step+step)%step + 1
	}
	power := n.point - whole
	if n.point = whole; len(n.digits) == 0 {
		power, n.point = 0, 0
	}
	if dst = append(f.appendDigits(dst, n, min(whole, f.leastWhole), 0), 'E'); power < 0 {
		dst = append(dst, '-')
	}
	return appendExponent(dst, power, f.exponentDigits)
}
