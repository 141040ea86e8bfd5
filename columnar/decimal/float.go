package decimal

import (
	"math"
	"strconv"
	"unsafe"
)

// The largest integers and powers of ten that floats hold exactly. A quotient of two such numbers is correctly rounded.
const (
	maxExactInt64   = 1 << 53
	maxExactScale64 = 22
	maxExactInt32   = 1 << 24
	maxExactScale32 = 10
)

// Float64 returns the double nearest to x/10^scale. The scale may be negative.
func (x Int128) Float64(scale int) float64 {
	if size := x.Abs(); size.Hi == 0 && size.Lo <= maxExactInt64 && uint(scale) <= maxExactScale64 {
		return float64(x.Int64()) / math.Pow10(scale)
	}
	return x.nearestFloat(scale, 64)
}

// Float32 returns the float nearest to x/10^scale.
func (x Int128) Float32(scale int) float32 {
	if size := x.Abs(); size.Hi == 0 && size.Lo <= maxExactInt32 && uint(scale) <= maxExactScale32 {
		return float32(x.Int64()) / float32(math.Pow10(scale))
	}
	return float32(x.nearestFloat(scale, 32))
}

func (x Int128) nearestFloat(scale, bitSize int) float64 {
	var buf [64]byte
	text := strconv.AppendInt(append(x.Append(buf[:0], 0), 'e'), int64(-scale), 10)
	f, _ := strconv.ParseFloat(unsafe.String(&text[0], len(text)), bitSize) // out of range gives the infinity we want
	return f
}

// CanUseNearest reports whether Nearest can work with a unit of 10^scale and a rounding.
func CanUseNearest(scale int, rounding Rounding) bool {
	return uint(scale) <= maxExactScale64 && rounding <= HalfEven
}

// Nearest is FromFloat64 for results of up to 12 digits that are not next to a half, where the product's error might matter.
func Nearest(f, unit float64) (nearest float64, ok bool) {
	const wholeOnly = 3 << 51 // doubles of this size have no fraction, so adding it rounds, and never gives -0.0
	scaled := float64(f * unit)
	nearest = float64(scaled+wholeOnly) - wholeOnly
	return nearest, math.Abs(scaled) < mostNearest && math.Abs(scaled-nearest) < 0.499
}

const mostNearest = 1e12

// nearHalf is Nearest for any f that has such a result. The decimal halfway between two of them
// is short enough to be what its nearest double prints as, so it is enough to compare f with that double.
func nearHalf(f, unit float64, rounding Rounding) int64 {
	size := math.Abs(f)
	nearest := int64(size * unit)
	half := (float64(nearest) + 0.5) / unit
	if size > half || size == half && (rounding == HalfUp || nearest&1 == 1) {
		nearest++
	}
	if f < 0 {
		return -nearest
	}
	return nearest
}

// FromFloat64 returns f*10^scale, rounded, and whether that is a number of at most MaxPrecision digits.
// As in Java, f stands for the shortest decimal that prints it, so 1.005 rounds half up to 1.01.
func FromFloat64(f float64, scale int, rounding Rounding) (Int128, bool) {
	if CanUseNearest(scale, rounding) {
		unit := math.Pow10(scale)
		if nearest, ok := Nearest(f, unit); ok {
			return FromInt64(int64(nearest)), true
		}
		if math.Abs(f*unit) < mostNearest {
			return FromInt64(nearHalf(f, unit, rounding)), true
		}
	}
	var buf [32]byte
	n, finite := scan(strconv.AppendFloat(buf[:0], f, 'e', -1, 64))
	if !finite {
		return Int128{}, false
	}
	return n.atScale(scale, rounding)
}
