package cast

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
)

// nanosAsSeconds is the decimal type whose unscaled values are nanoseconds.
var nanosAsSeconds = columnar.Decimal(19, columnar.NanoPrecision)

// nanoTimestamp converts from or to a timestamp of nanoseconds. A type that cannot hold them goes by way of microseconds.
func (v conversion) nanoTimestamp() *kernel.Scalar {
	switch from, to := v.from, v.to; {
	case from.IsNanoTimestamp() && to.IsNanoTimestamp():
		move := v.zone.Local
		if to.IsInstant() {
			move = v.zone.Instant
		}
		return loop.Checked(func(nanos int64) (int64, bool) {
			micros, rest := temporal.SplitNanos(nanos)
			return temporal.JoinNanos(move(micros), rest)
		}, v.overflow())
	case from.InMicros().Equal(to):
		return kernel.Unary(func(out, nanos []int64) {
			for row, x := range nanos[:len(out)] {
				out[row] = temporal.FloorDiv(x, temporal.NanosPerMicro)
			}
		})
	case to.InMicros().Equal(from):
		return loop.Checked(func(micros int64) (int64, bool) { return temporal.JoinNanos(micros, 0) }, v.overflow())
	case from.IsInstant() && to.Kind == columnar.KindDecimal:
		return v.rescale(nanosAsSeconds, decimal.HalfUp)
	case to.IsInstant() && from.Kind == columnar.KindDecimal:
		shift := nanosAsSeconds.Scale - from.Scale
		return loop.Exact(func(x decimal.Int128) (decimal.Int128, bool) { return x.Shift(shift, decimal.TowardZero) }, v.overflow())
	case from.IsNanoTimestamp():
		return v.through(from.InMicros())
	default:
		return v.through(to.InMicros())
	}
}

func (v conversion) stringToNanos() *kernel.Scalar {
	var zone *temporal.Zone
	if v.to.IsInstant() {
		zone = v.zone
	}
	parse := func(text []byte) (int64, bool) { return temporal.ParseTimestampNanos(text, zone) }
	return loop.Parse(parse, func(c *kernel.Call, row int) error {
		if t, ok := temporal.ParseDateTime(columnar.AsBytes(c.Args[0].Text(row))); ok && t.HasDate {
			return v.overflow()(c, row)
		}
		return v.malformed()(c, row)
	})
}

// fromTime converts to a time of another precision, or to the seconds since midnight.
func (v conversion) fromTime() *kernel.Scalar {
	switch to := v.to; {
	case to.Kind == columnar.KindTime:
		return loop.Map(func(nanos int64) int64 { return temporal.TruncateTime(nanos, to.Precision) })
	case to.Kind == columnar.KindDecimal:
		return v.rescale(nanosAsSeconds, decimal.HalfUp)
	case to.IsInteger():
		return v.rescale(nanosAsSeconds, decimal.Floor)
	default:
		return nil
	}
}
