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

// NearestUnit returns 10^scale, and whether Nearest can work with that and the rounding.
func NearestUnit(scale int, rounding Rounding) (unit float64, ok bool) {
	return math.Pow10(scale), uint(scale) <= maxExactScale64 && rounding <= HalfEven
}

// Nearest is FromFloat64 without printing f, for results of up to 12 digits. The decimal halfway between two such results
// is short enough to be what its nearest double prints as, so it is enough to compare f with that double.
func Nearest(f, unit float64, rounding Rounding) (nearest int64, ok bool) {
	size := math.Abs(f)
	scaled := size * unit
	nearest = int64(scaled)
	half := (float64(nearest) + 0.5) / unit
	tieGoesUp := nearest&1 | int64(bit(rounding == HalfUp))
	nearest += int64(bit(size > half)) | int64(bit(size == half))&tieGoesUp
	sign := int64(math.Float64bits(f)) >> 63
	return nearest ^ sign - sign, scaled < 1e12
}

// FromFloat64 returns f*10^scale, rounded, and whether that is a number of at most MaxPrecision digits.
// As in Java, f stands for the shortest decimal that prints it, so 1.005 rounds half up to 1.01.
func FromFloat64(f float64, scale int, rounding Rounding) (Int128, bool) {
	if unit, ok := NearestUnit(scale, rounding); ok {
		if nearest, ok := Nearest(f, unit, rounding); ok {
			return FromInt64(nearest), true
		}
	}
	var buf [32]byte
	n, finite := scan(strconv.AppendFloat(buf[:0], f, 'e', -1, 64))
	if !finite {
		return Int128{}, false
	}
	return n.atScale(scale, rounding)
}
