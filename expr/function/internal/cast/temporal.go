package cast

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
)

// microsAsSeconds is the decimal type whose unscaled values are microseconds.
var microsAsSeconds = columnar.Decimal(19, 6)

func (v conversion) datetime() *kernel.Scalar {
	from, to := v.from, v.to
	zone := v.zone
	if from.Kind != columnar.KindTimestamp && to.Kind != columnar.KindTimestamp {
		zone = temporal.UTC
	}
	switch {
	case from.Kind == columnar.KindTimestamp && to.IsNumeric():
		return v.timestampToNumber()
	case from.IsNumeric() && to.Kind == columnar.KindTimestamp:
		return v.numberToTimestamp()
	case !from.IsDatetime() || !to.IsDatetime():
		return nil
	case from.Kind == columnar.KindDate:
		return loop.Checked(func(date int32) (int64, bool) {
			midnight, ok := temporal.LocalTime(date, 0)
			return zone.Instant(midnight), ok
		}, v.overflow())
	case to.Kind == columnar.KindDate:
		return kernel.Unary(func(out []int32, instants []int64) {
			for row, instant := range instants[:len(out)] {
				out[row] = temporal.DateOf(zone.Local(instant))
			}
		})
	case zone == temporal.UTC:
		return loop.Relabel()
	case to.Kind == columnar.KindTimestamp:
		return loop.Map(zone.Instant)
	}
	return loop.Map(zone.Local)
}

func (v conversion) timestampToNumber() *kernel.Scalar {
	switch v.to.Kind {
	case columnar.KindFloat:
		return loop.Map(func(micros int64) float32 { return float32(float64(micros) / temporal.MicrosPerSecond) })
	case columnar.KindDouble:
		return loop.Map(func(micros int64) float64 { return float64(micros) / temporal.MicrosPerSecond })
	case columnar.KindDecimal:
		return v.rescale(microsAsSeconds, decimal.HalfUp)
	default:
		k := v.rescale(microsAsSeconds, decimal.Floor)
		k.Infallible = v.to.Kind == columnar.KindBigInt
		return k
	}
}

func (v conversion) numberToTimestamp() *kernel.Scalar {
	switch v.from.Kind {
	case columnar.KindFloat:
		return floatToTimestamp[float32](v)
	case columnar.KindDouble:
		return floatToTimestamp[float64](v)
	default:
		shift := microsAsSeconds.Scale - v.from.Scale
		return loop.Exact(func(x decimal.Int128) (decimal.Int128, bool) { return x.Shift(shift, decimal.TowardZero) }, v.overflow())
	}
}

func floatToTimestamp[T columnar.Floating](v conversion) *kernel.Scalar {
	micros := func(seconds T) (int64, bool) { return Truncate(float64(seconds) * temporal.MicrosPerSecond) }
	return loop.Checked(micros, func(c *kernel.Call, row int) error {
		if x := float64(columnar.At[T](c.Args[0], row)); math.IsNaN(x) || math.IsInf(x, 0) {
			return v.malformed()(c, row)
		}
		return v.overflow()(c, row)
	})
}

// interval converts between intervals, and between an interval and a count of its smallest unit.
func (v conversion) interval() *kernel.Scalar {
	from, to := v.from, v.to
	isExact := func(t *columnar.Type) bool { return t.IsNumeric() && !t.IsFloating() }
	fromUnit, toUnit := decimal.FromInt64(from.To.Size()), decimal.FromInt64(to.To.Size())
	truncate := func(x decimal.Int128) decimal.Int128 {
		if to.To == columnar.Second {
			return x
		}
		return x.Sub(decimal.Remainder(x, 0, toUnit, 0))
	}
	switch {
	case from.Kind == to.Kind && to.To >= from.To:
		return loop.Relabel()
	case from.Kind == to.Kind:
		return loop.Exact(func(x decimal.Int128) (decimal.Int128, bool) { return truncate(x), true }, v.overflow())
	case from.IsInterval() && !isExact(to), to.IsInterval() && !isExact(from):
		return nil
	case to.Kind == columnar.KindDecimal && from.To == columnar.Second:
		return v.rescale(microsAsSeconds, decimal.HalfUp)
	case to.IsInteger():
		return wholeUnits(from.To.Size(), v.overflow())
	case isExact(to):
		return loop.Exact(func(x decimal.Int128) (decimal.Int128, bool) {
			return decimal.FromInt64(x.Int64()/fromUnit.Int64()).Rescale(0, to.Scale)
		}, v.overflow())
	}
	return loop.Exact(func(x decimal.Int128) (decimal.Int128, bool) { return decimal.Product(x, toUnit, -from.Scale) }, v.overflow())
}

// wholeUnits counts an interval's units of a size, toward zero.
func wholeUnits(size int64, overflow loop.Explainer) *kernel.Scalar {
	return &kernel.Scalar{Nulls: kernel.MaskNulls, Run: func(c *kernel.Call) *columnar.Vector {
		counts := columnar.Alloc[int64](c.Arena, c.Len)
		for row, x := range c.Args[0].Int64s(c.Arena)[:len(counts)] {
			counts[row] = x / size
		}
		return loop.IntegerResult(c, counts, overflow)
	}}
}
