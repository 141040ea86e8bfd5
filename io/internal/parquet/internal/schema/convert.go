package schema

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/rescale"
)

const microsPerDay = 86_400_000_000

// A conversion turns a flat vector without nulls into one of type t.
type conversion func(a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error)

func resize[From int32 | uint32, To columnar.Integer](a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
	out := columnar.Alloc[To](a, raw.Len)
	for i, x := range columnar.Values[From](raw)[:len(out)] {
		out[i] = To(x)
	}
	return columnar.Of(a, t, out), nil
}

func widen(a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
	return columnar.Of(a, t, raw.Int64s(a)), nil
}

func toNulls(a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
	return columnar.Nulls(a, t, raw.Len).Flatten(a), nil
}

func fromUint64(a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
	out := columnar.Alloc[decimal.Int128](a, raw.Len)
	for i, x := range columnar.Values[uint64](raw) {
		out[i] = decimal.Int128{Lo: x}
	}
	return columnar.Of(a, t, out), nil
}

// fromInt96 reads nanoseconds of the day and a Julian day. Twelve bytes always
// lie in the view itself.
func fromInt96(a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
	const julianDayOf1970 = 2_440_588
	out, inNanos := columnar.Alloc[int64](a, raw.Len), t.IsNanoTimestamp()
	for i, v := range columnar.Values[columnar.View](raw) {
		micros, rest := temporal.SplitNanos(int64(v.Head>>32 | v.Tail<<32))
		day := int64(int32(v.Tail >> 32))
		out[i] = (day-julianDayOf1970)*microsPerDay + micros
		if inNanos {
			var inRange bool
			if out[i], inRange = temporal.JoinNanos(out[i], rest); !inRange {
				return nil, fmt.Errorf("the Julian day %d is out of the range of %v", day, t)
			}
		}
	}
	return columnar.Of(a, t, out), nil
}

// fromInterval reads months, days and milliseconds.
func fromInterval(a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
	out := columnar.Alloc[int64](a, raw.Len)
	for i, v := range columnar.Values[columnar.View](raw) {
		months, days, millis := v.Head>>32, int64(int32(v.Tail)), int64(v.Tail>>32)
		if months != 0 || max(days, -days) >= math.MaxInt64/microsPerDay-50 {
			return nil, fmt.Errorf("an interval of %d months and %d days is not a day-time interval; state the column as interval", months, days)
		}
		out[i] = days*microsPerDay + millis*1000
	}
	return columnar.Of(a, t, out), nil
}

func fromCalendarInterval(a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
	out := columnar.Alloc[decimal.Int128](a, raw.Len)
	for i, v := range columnar.Values[columnar.View](raw) {
		months, days, millis := int32(v.Head>>32), int32(v.Tail), int64(v.Tail>>32)
		out[i] = temporal.CalendarInterval{Months: months, Days: days, Micros: millis * temporal.MicrosPerMilli}.Bits()
	}
	return columnar.Of(a, t, out), nil
}

func fromFloat16(a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
	out := columnar.Alloc[float32](a, raw.Len)
	for i, v := range columnar.Values[columnar.View](raw) {
		out[i] = columnar.FromFloat16(uint16(v.Head >> 32))
	}
	return columnar.Of(a, t, out), nil
}

var errDecimalRange = errors.New("a decimal has more digits than its type")

// fromBigEndian reads two's complement integers of any length.
func fromBigEndian(a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
	views, out := columnar.Values[columnar.View](raw), columnar.New(a, t, raw.Len)
	if t.Storage() == columnar.StoreInt128 {
		wide := columnar.Values[decimal.Int128](out)
		for i := range views {
			var ok bool
			if wide[i], ok = bigEndian(views[i].Text(raw.Buffers)); !ok {
				return nil, errDecimalRange
			}
		}
		return out, nil
	}
	narrow := columnar.Values[int64](out)
	for i, v := range views {
		if n := v.Len(); n <= 8 {
			narrow[i] = int64(bits.ReverseBytes64(v.Head>>32|v.Tail<<32)) >> (uint(64-8*n) & 63)
		} else if x, ok := bigEndian(views[i].Text(raw.Buffers)); ok && x.IsInt64() {
			narrow[i] = x.Int64()
		} else {
			return nil, errDecimalRange
		}
	}
	return out, nil
}

func bigEndian(digits string) (decimal.Int128, bool) {
	var sign byte
	var padded [16]byte
	if digits != "" && digits[0] >= 0x80 {
		sign = 0xff
		binary.BigEndian.PutUint64(padded[:], math.MaxUint64)
		binary.BigEndian.PutUint64(padded[8:], math.MaxUint64)
	}
	for ; len(digits) > len(padded); digits = digits[1:] {
		if digits[0] != sign || (digits[1]^sign)&0x80 != 0 {
			return decimal.Int128{}, false
		}
	}
	copy(padded[len(padded)-len(digits):], digits)
	return decimal.Int128{Hi: int64(binary.BigEndian.Uint64(padded[:])), Lo: binary.BigEndian.Uint64(padded[8:])}, true
}

// fromLongDecimals reads decimals of more digits than Spark's type has.
func fromLongDecimals(scale int) conversion {
	return func(a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
		return rescale.Decimals(a, raw.Len, func(row int) []byte { return columnar.AsBytes(raw.Text(row)) }, scale, t)
	}
}
