package govalue

import (
	"database/sql"
	"database/sql/driver"
	"encoding"
	"math"
	"reflect"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/sqlerr"
)

var integerDecoders = map[reflect.Kind]decodeFunc{
	reflect.Int: decodeIntegers[int], reflect.Uint: decodeIntegers[uint],
	reflect.Int8: decodeIntegers[int8], reflect.Uint8: decodeIntegers[uint8],
	reflect.Int16: decodeIntegers[int16], reflect.Uint16: decodeIntegers[uint16],
	reflect.Int32: decodeIntegers[int32], reflect.Uint32: decodeIntegers[uint32],
	reflect.Int64: decodeIntegers[int64], reflect.Uint64: decodeIntegers[uint64],
}

// scalar returns the copier of values that are not null, or nil if the types do not go together.
func (d decoding) scalar(from *columnar.Type, to reflect.Type) decodeFunc {
	exact := from.IsInteger() || from.Kind == columnar.KindDecimal
	switch kind := to.Kind(); {
	case to == timeType:
		return d.times(from)
	case to == durationType && from.Kind == columnar.KindDayTime:
		return decodeDurations
	case to == durationType && from.Kind == columnar.KindTime:
		return decodeIntegers[int64]
	case to == calendarType && from.Kind == columnar.KindCalendarInterval:
		return decodeCalendarIntervals
	case to == numberType && exact:
		return decodeNumbers
	case kind == reflect.Bool && from.Kind == columnar.KindBoolean:
		return decodeBools
	case integerDecoders[kind] != nil && (exact || from.Kind == columnar.KindYearMonth):
		return integerDecoders[kind]
	case kind == reflect.Float32 && from.IsNumeric():
		return decodeFloats[float32]
	case kind == reflect.Float64 && from.IsNumeric():
		return decodeFloats[float64]
	case implements(to, unmarshalerType) && !from.IsNested():
		return d.unmarshaler(to)
	case kind == reflect.String && !from.IsNested():
		return d.strings
	}
	return nil
}

func decodeBools(a *columnar.Arena, v *columnar.Vector, dst places) error {
	for i, b := range columnar.Values[bool](v.Flatten(a)) {
		*(*bool)(dst.at(i)) = b
	}
	return nil
}

// unscaled returns the values of an integer or decimal vector.
func unscaled(a *columnar.Arena, v *columnar.Vector) []decimal.Int128 {
	if v.Type.Storage() == columnar.StoreInt128 {
		return columnar.Values[decimal.Int128](v.Flatten(a))
	}
	return columnar.Values[decimal.Int128](columnar.Of(a, columnar.BigInt, v.Int64s(a)).Widen(a, defaultDecimal))
}

func decodeIntegers[T goInteger](a *columnar.Arena, v *columnar.Vector, dst places) error {
	overflow := func(i int) error {
		return failAt(i, sqlerr.CastOverflow, "%s does not fit a Go %T", display.Cast.Text(v, i, temporal.UTC), T(0))
	}
	if v.Type.Kind != columnar.KindDecimal {
		for i, x := range v.Int64s(a) {
			if int64(T(x)) != x || (T(x) < 0) != (x < 0) {
				return overflow(i)
			}
			*(*T)(dst.at(i)) = T(x)
		}
		return nil
	}
	for i, x := range unscaled(a, v) {
		whole, exact := rescaleExactly(x, v.Type.Scale, 0)
		n := T(whole.Lo)
		back := decimal.Int128{Lo: uint64(n)}
		if n < 0 {
			back.Hi = -1
		}
		if !exact || back != whole {
			return overflow(i)
		}
		*(*T)(dst.at(i)) = n
	}
	return nil
}

func decodeFloats[T columnar.Floating](a *columnar.Arena, v *columnar.Vector, dst places) error {
	switch v.Type.Kind {
	case columnar.KindFloat:
		convertAll[float32, T](columnar.Values[float32](v.Flatten(a)), dst)
	case columnar.KindDouble:
		for i, x := range columnar.Values[float64](v.Flatten(a)) {
			if math.Abs(float64(T(x))) > math.MaxFloat64 && !math.IsInf(x, 0) {
				return failAt(i, sqlerr.CastOverflow, "%g does not fit a Go %T", x, T(0))
			}
			*(*T)(dst.at(i)) = T(x)
		}
	case columnar.KindDecimal:
		for i, x := range unscaled(a, v) {
			*(*T)(dst.at(i)) = T(x.Float64(v.Type.Scale))
		}
	default:
		convertAll[int64, T](v.Int64s(a), dst)
	}
	return nil
}

func convertAll[From, To columnar.Number](values []From, dst places) {
	for i, x := range values {
		*(*To)(dst.at(i)) = To(x)
	}
}

func decodeNumbers(a *columnar.Arena, v *columnar.Vector, dst places) error {
	for i, x := range unscaled(a, v) {
		*(*decimal.Number)(dst.at(i)) = decimal.Number{Unscaled: x, Scale: v.Type.Scale}
	}
	return nil
}

func decodeDurations(a *columnar.Arena, v *columnar.Vector, dst places) error {
	for i, micros := range v.Int64s(a) {
		d := time.Duration(micros) * time.Microsecond
		if d.Microseconds() != micros {
			return failAt(i, sqlerr.CastOverflow, "%s does not fit a time.Duration", display.Cast.Text(v, i, temporal.UTC))
		}
		*(*time.Duration)(dst.at(i)) = d
	}
	return nil
}

func decodeCalendarIntervals(a *columnar.Arena, v *columnar.Vector, dst places) error {
	for i, bits := range columnar.Values[decimal.Int128](v.Flatten(a)) {
		*(*temporal.CalendarInterval)(dst.at(i)) = temporal.CalendarIntervalOf(bits)
	}
	return nil
}

// times gives dates and timestamps without a zone in UTC, and reads strings as CAST does. A time of day falls
// on 1 January of the year 0, as it does in time.Parse.
func (d decoding) times(from *columnar.Type) decodeFunc {
	if from.Kind == columnar.KindString {
		return d.parseTimes
	}
	if !from.IsDatetime() && from.Kind != columnar.KindTime {
		return nil
	}
	zone := time.UTC
	if from.IsInstant() {
		zone = d.zone
	}
	return func(a *columnar.Arena, v *columnar.Vector, dst places) error {
		const secondsPerDay = 24 * 60 * 60
		for i, x := range v.Int64s(a) {
			var t time.Time
			switch from.Kind {
			case columnar.KindDate:
				t = time.Unix(x*secondsPerDay, 0)
			case columnar.KindTime:
				t = firstMidnight.Add(time.Duration(x))
			case columnar.KindTimestampNanos, columnar.KindTimestampNTZNanos:
				t = time.Unix(0, x)
			default:
				t = time.UnixMicro(x)
			}
			*(*time.Time)(dst.at(i)) = t.In(zone)
		}
		return nil
	}
}

var firstMidnight = time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)

func (d decoding) parseTimes(_ *columnar.Arena, v *columnar.Vector, dst places) error {
	zone := temporal.ZoneOf(d.zone)
	for i := range v.Len {
		micros, ok := temporal.ParseTimestamp(columnar.AsBytes(v.Text(i)), zone)
		if !ok {
			return failAt(i, sqlerr.CastInvalidInput, "%q is not a timestamp", v.Text(i))
		}
		*(*time.Time)(dst.at(i)) = time.UnixMicro(micros).In(d.zone)
	}
	return nil
}

// asText returns a vector's values as CAST to string would.
func (d decoding) asText(a *columnar.Arena, v *columnar.Vector) *columnar.Vector {
	if v.Type.Storage() == columnar.StoreView {
		return v
	}
	out, zone := columnar.NewTextWriter(a, columnar.String, v.Len), temporal.ZoneOf(d.zone)
	var text []byte
	for i := range v.Len {
		text = display.Cast.Append(text[:0], v, i, zone)
		out.SetBytes(i, text)
	}
	return out.Vector()
}

// packText copies a vector's strings end to end, so that a batch costs one allocation.
func packText(a *columnar.Arena, v *columnar.Vector) ([]byte, []columnar.View) {
	v = v.Flatten(a)
	views, size := columnar.Values[columnar.View](v), 0
	for i := range views {
		size += views[i].Len()
	}
	packed := make([]byte, 0, size)
	for i := range views {
		packed = append(packed, views[i].Text(v.Buffers)...)
	}
	return packed, views
}

func (d decoding) strings(a *columnar.Arena, v *columnar.Vector, dst places) error {
	packed, views := packText(a, d.asText(a, v))
	rest := columnar.AsText(packed)
	for i := range views {
		n := views[i].Len()
		*(*string)(dst.at(i)), rest = rest[:n], rest[n:]
	}
	return nil
}

func decodeBytes(a *columnar.Arena, v *columnar.Vector, dst places) error {
	rest, views := packText(a, v)
	for i := range views {
		n := views[i].Len()
		*(*[]byte)(dst.at(i)), rest = rest[:n:n], rest[n:]
	}
	return nil
}

func (d decoding) unmarshaler(to reflect.Type) decodeFunc {
	return func(a *columnar.Arena, v *columnar.Vector, dst places) error {
		v = d.asText(a, v)
		for i := range v.Len {
			if err := reflect.NewAt(to, dst.at(i)).Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(v.Text(i))); err != nil {
				return failAt(i, sqlerr.CastInvalidInput, "%v", err)
			}
		}
		return nil
	}
}

// scanner hands each value, null or not, to a sql.Scanner.
func (d decoding) scanner(from *columnar.Type, to reflect.Type) (decodeFunc, error) {
	box, err := d.indirect(from, DriverType(from), boxAll)
	return func(a *columnar.Arena, v *columnar.Vector, dst places) error {
		values := make([]driver.Value, v.Len)
		if err := box(a, v, elements(reflect.ValueOf(values))); err != nil {
			return err
		}
		for i, value := range values {
			if err := reflect.NewAt(to, dst.at(i)).Interface().(sql.Scanner).Scan(value); err != nil {
				return failAt(i, sqlerr.CastInvalidInput, "%v", err)
			}
		}
		return nil
	}, err
}

// DriverType returns the Go type in which database/sql expects values of t. Nested values have their natural type.
func DriverType(t *columnar.Type) reflect.Type {
	switch {
	case t.IsInteger():
		return reflect.TypeFor[int64]()
	case t.Kind == columnar.KindVariant:
		return reflect.TypeFor[[]byte]()
	case t.IsFloating():
		return reflect.TypeFor[float64]()
	case t.Kind == columnar.KindDecimal, t.IsInterval(), t.Kind == columnar.KindCalendarInterval, t.Kind == columnar.KindTime:
		return reflect.TypeFor[string]()
	}
	return natural(t)
}
