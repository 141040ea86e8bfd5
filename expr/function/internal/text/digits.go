package text

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
)

// A numeral is a number in decimal digits, for formatting.
type numeral struct {
	negative bool
	digits   []byte // with no zero at either end
	point    int    // how many digits precede the point; may lie outside them
	// float is the magnitude of a double, whose digits are the fewest that identify it.
	float   float64
	scratch [48]byte
}

// load reads a row of a numeric vector.
func (n *numeral) load(v *columnar.Vector, row int) {
	var x decimal.Int128
	switch v.Type.Storage() {
	case columnar.StoreFloat32:
		n.loadFloat(float64(columnar.At[float32](v, row)), -1)
		return
	case columnar.StoreFloat64:
		n.loadFloat(columnar.At[float64](v, row), -1)
		return
	case columnar.StoreInt128:
		x = columnar.At[decimal.Int128](v, row)
	default:
		x = decimal.FromInt64(v.Int64(row))
	}
	n.negative, n.float, n.digits = x.Sign() < 0, 0, x.Abs().Append(n.scratch[:0], 0)
	n.point = len(n.digits) - v.Type.Scale
	n.trim()
}

func (n *numeral) loadFloat(x float64, precision int) {
	if n.negative, n.float = math.Signbit(x) && !math.IsNaN(x), math.Abs(x); !n.finite() {
		return
	}
	mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(n.scratch[:0], n.float, 'e', precision, 64), []byte("e"))
	power, _ := strconv.Atoi(columnar.AsText(exponent)) // as AppendFloat wrote it
	n.digits, n.point = slices.Delete(mantissa, 1, min(2, len(mantissa))), power+1
	n.trim()
}

func (n *numeral) finite() bool { return n.float <= math.MaxFloat64 }

func (n *numeral) trim() {
	if n.digits = bytes.TrimRight(n.digits, "0"); len(n.digits) == 0 {
		n.point = 0
	}
}

// roundHalfUp keeps the given number of digits.
func (n *numeral) roundHalfUp(keep int) { n.cut(keep, n.digit(keep) >= '5') }

// roundHalfEven keeps the given number of digits. A double that only looks like
// a tie goes the way of its exact value.
func (n *numeral) roundHalfEven(keep int) {
	isTie := func() bool { return keep == len(n.digits)-1 && n.digit(keep) == '5' }
	if isTie() && n.float != 0 {
		negative, point := n.negative, n.point
		n.loadFloat(n.float, 36)
		n.negative, n.point = negative, point
	}
	n.cut(keep, n.digit(keep) >= '5' && (!isTie() || n.digit(keep-1)&1 == 1))
}

func (n *numeral) cut(keep int, up bool) {
	if n.digits = n.digits[:min(max(keep, 0), len(n.digits))]; !up {
		n.trim()
	} else if kept := len(bytes.TrimRight(n.digits, "9")); kept > 0 {
		n.digits = n.digits[:kept]
		n.digits[kept-1]++
	} else {
		n.digits, n.point = append(n.digits[:0], '1'), n.point+1
	}
}

func (n *numeral) digit(i int) byte {
	if 0 <= i && i < len(n.digits) {
		return n.digits[i]
	}
	return '0'
}

// appendWhole writes at least the given number of digits before the point, with
// commas between groups unless their size is 0.
func (n *numeral) appendWhole(dst []byte, least, group int) []byte {
	for left := max(n.point, least); left > 0; left-- {
		if dst = append(dst, n.digit(n.point-left)); group > 0 && left > 1 && (left-1)%group == 0 {
			dst = append(dst, ',')
		}
	}
	return dst
}

// appendFraction writes the point and the given number of digits, if that is any.
func (n *numeral) appendFraction(dst []byte, count int) []byte {
	if count > 0 {
		dst = append(dst, '.')
	}
	for i := range count {
		dst = append(dst, n.digit(n.point+i))
	}
	return dst
}

// appendExponent writes the magnitude of a power in at least the given number of digits.
func appendExponent(dst []byte, power, least int) []byte {
	var scratch [8]byte
	digits := strconv.AppendInt(scratch[:0], int64(max(power, -power)), 10)
	return append(appendCycled(dst, "0", max(least-len(digits), 0)), digits...)
}
