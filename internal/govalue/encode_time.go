package govalue

import (
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
)

// encodeTime makes a date, time or timestamp of a time.Time. All but an instant take it as its own zone shows it.
func encodeTime(to *columnar.Type) *Encoder {
	isInstant := to.IsInstant()
	switch {
	case to.Kind == columnar.KindDate:
		return encodeEach(to, func(t *time.Time) (int32, error) {
			local, err := micros(t, false)
			return temporal.DateOf(local), err
		})
	case to.Kind == columnar.KindTime:
		return encodeEach(to, func(t *time.Time) (int64, error) {
			hour, minute, second := t.Clock()
			nanos := int64((hour*60+minute)*60+second)*temporal.NanosPerSecond + int64(t.Nanosecond())
			return temporal.TruncateTime(nanos, to.Precision), nil
		})
	case to.IsNanoTimestamp():
		return encodeEach(to, func(t *time.Time) (int64, error) {
			whole, err := micros(t, isInstant)
			nanos, inRange := temporal.JoinNanos(whole, int64(t.Nanosecond()%temporal.NanosPerMicro))
			if err != nil || !inRange {
				return 0, fmt.Errorf("%s is out of the range of %v", t, to)
			}
			return nanos, nil
		})
	default:
		return encodeEach(to, func(t *time.Time) (int64, error) { return micros(t, isInstant) })
	}
}

// micros counts from 1970 in UTC, or else on the time's own wall clock.
func micros(t *time.Time, inUTC bool) (int64, error) {
	const most = math.MaxInt64/temporal.MicrosPerSecond - 1
	seconds := t.Unix()
	if !inUTC {
		_, offset := t.Zone()
		seconds += int64(offset)
	}
	if seconds > most || seconds < -most {
		return 0, fmt.Errorf("%s is out of a timestamp's range", t)
	}
	return seconds*temporal.MicrosPerSecond + int64(t.Nanosecond()/temporal.NanosPerMicro), nil
}

func encodeSinceMidnight(to *columnar.Type) *Encoder {
	return encodeEach(to, func(d *time.Duration) (int64, error) {
		if *d < 0 || *d >= temporal.NanosPerDay {
			return 0, fmt.Errorf("%s is not a time of day", d)
		}
		return temporal.TruncateTime(d.Nanoseconds(), to.Precision), nil
	})
}

// Nanos returns a time.Time as a timestamp(9), if that has digits which [Scalar] drops. Otherwise it returns nil.
func Nanos(value any) *columnar.Vector {
	if pointer, ok := value.(*time.Time); ok && pointer != nil {
		value = *pointer
	}
	t, ok := value.(time.Time)
	if !ok || t.Nanosecond()%temporal.NanosPerMicro == 0 {
		return nil
	}
	v, _ := encodeTime(columnar.TimestampNanos).one(reflect.ValueOf(t)) // nil if it is out of range
	return v
}
