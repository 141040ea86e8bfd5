package text

import (
	"bytes"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/internal/display"
)

// A printer carries out the directives of format_string.
type printer struct {
	zone    *temporal.Zone
	numeral numeral
}

func (p *printer) append(dst []byte, d *directive, row int) []byte {
	start := len(dst)
	switch {
	case d.verb == 0:
		dst = append(dst, d.text...)
	case d.verb == 's' || d.verb == 'b' || d.value.IsNull(row):
		if dst = p.appendText(dst, d, row); d.precision >= 0 {
			dst = dst[:start+texts.Skip(columnar.AsText(dst[start:]), d.precision)]
		}
	case d.verb == 'c':
		dst = utf8.AppendRune(dst, rune(d.value.Int64(row)))
	case d.verb == 'o' || d.verb == 'x':
		dst = appendBits(dst, d, row)
	default:
		dst = p.appendNumber(dst, d, row)
	}
	if d.capitals {
		dst = append(dst[:start], bytes.ToUpper(dst[start:])...)
	}
	if d.width <= 0 {
		return dst
	}
	missing := d.width - texts.Count(columnar.AsText(dst[start:]))
	if d.has('-') {
		start = len(dst)
	}
	return insertRun(dst, start, " ", missing)
}

// insertRun inserts n copies of a one-byte character.
func insertRun(dst []byte, at int, char string, n int) []byte {
	if n > 0 {
		dst = appendCycled(dst, char, n)
		copy(dst[at+n:], dst[at:])
		appendCycled(dst[:at], char, n)
	}
	return dst
}

func (p *printer) appendText(dst []byte, d *directive, row int) []byte {
	switch isNull := d.value.IsNull(row); {
	case d.verb == 'b':
		return strconv.AppendBool(dst, !isNull && (d.value.Type.Kind != columnar.KindBoolean || columnar.At[bool](d.value, row)))
	case isNull:
		return append(dst, "null"...)
	default:
		return display.Cast.Append(dst, d.value, row, p.zone)
	}
}

// appendBits writes an integer in octal or hexadecimal, in two's complement.
func appendBits(dst []byte, d *directive, row int) []byte {
	start, base, prefix := len(dst), 8, "0"
	if d.verb == 'x' {
		base, prefix = 16, "0x"
	}
	if d.has('#') {
		dst = append(dst, prefix...)
	}
	unused, digitsAt := 64-8*d.value.Type.Width(), len(dst)
	return zeroFilled(strconv.AppendUint(dst, uint64(d.value.Int64(row))<<unused>>unused, base), d, start, digitsAt)
}

func zeroFilled(dst []byte, d *directive, start, digitsAt int) []byte {
	if !d.has('0') {
		return dst
	}
	return insertRun(dst, digitsAt, "0", d.width-(len(dst)-start))
}

func (p *printer) appendNumber(dst []byte, d *directive, row int) []byte {
	n, start, closer := &p.numeral, len(dst), ""
	switch n.load(d.value, row); {
	case math.IsNaN(n.float):
		return append(dst, "NaN"...)
	case n.negative && d.has('('):
		dst, closer = append(dst, '('), ")"
	case n.negative:
		dst = append(dst, '-')
	case d.has('+'):
		dst = append(dst, '+')
	case d.has(' '):
		dst = append(dst, ' ')
	}
	if !n.finite() {
		return append(dst, "Infinity"+closer...)
	}
	return zeroFilled(append(appendMagnitude(dst, d, n), closer...), d, start, len(dst))
}

func appendMagnitude(dst []byte, d *directive, n *numeral) []byte {
	decimals, scientific := d.precision, d.verb == 'e'
	if decimals < 0 {
		decimals = 6 * columnar.Bit(d.verb != 'd')
	}
	if d.verb == 'g' {
		significant := max(decimals, 1)
		n.roundHalfUp(significant)
		scientific = n.point < -3 || n.point > significant
		if decimals = significant - n.point; scientific || len(n.digits) == 0 {
			decimals = significant - 1
		}
	}
	if !scientific {
		n.roundHalfUp(n.point + decimals)
		return n.appendFraction(n.appendWhole(dst, 1, 3*columnar.Bit(d.has(','))), decimals)
	}
	n.roundHalfUp(1 + decimals)
	power := n.point - min(len(n.digits), 1)
	n.point = 1
	dst = append(n.appendFraction(n.appendWhole(dst, 1, 0), decimals), 'e', "+-"[columnar.Bit(power < 0)])
	return appendExponent(dst, power, 2)
}
