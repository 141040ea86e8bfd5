// Package rescale converts the values that a file holds in another unit, or with more digits, than a type of Glint's.
// It fails rather than round, unless the user has stated a type that asks for it.
package rescale

import (
	"fmt"
	"math"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
)

// Day is what a date counts.
const Day = 24 * time.Hour

// Unit returns what a timestamp, time or day-time interval counts. It is 0 for any other type.
func Unit(t *columnar.Type) time.Duration {
	switch {
	case t.IsNanoTimestamp() || t.Kind == columnar.KindTime:
		return time.Nanosecond
	case t.IsTimestamp() || t.Kind == columnar.KindDayTime:
		return time.Microsecond
	default:
		return 0
	}
}

// TimeType returns the type of the times of day that a file counts in a unit.
func TimeType(unit time.Duration) *columnar.Type {
	digits := 0
	for ; unit < time.Second; unit *= 10 {
		digits++
	}
	return columnar.Time(digits)
}

// CountType returns the type as which to read a file's counts of some unit: the stated one, which may be nil,
// if counts convert to that, and otherwise their own. A stated bigint takes the counts as they are.
func CountType(own, stated *columnar.Type) *columnar.Type {
	switch {
	case stated == nil:
		return own
	case stated.Kind == columnar.KindBigInt, own.IsTimestamp() && stated.IsTimestamp(),
		own.Kind == stated.Kind, own.Kind == columnar.KindTime && stated.Kind == columnar.KindDayTime:
		return stated
	default:
		return own
	}
}

// Counts describes a file's integers that count a unit of time.
type Counts struct {
	Unit time.Duration
	// Truncate allows dropping the digits that a type lacks, as a type that the user stated does.
	Truncate bool
}

// AreExactly reports whether 64-bit counts already are the values of t.
func (c Counts) AreExactly(t *columnar.Type) bool {
	return t.Kind == columnar.KindBigInt || Unit(t) == c.Unit && t.Kind != columnar.KindTime
}

// Read returns counts as a flat vector of a type from [CountType]. It skips the rows that valid, unless nil, has off.
func (c Counts) Read(a *columnar.Arena, counts []int64, valid columnar.Bitmap, t *columnar.Type) (*columnar.Vector, error) {
	if c.AreExactly(t) {
		return columnar.Of(a, t, counts), nil
	}
	values, bad := convert(a, counts, valid, c.Unit, Unit(t), c.Truncate)
	if bad >= 0 && c.Unit < Unit(t) {
		return nil, fmt.Errorf("%d nanoseconds are finer than %v holds; state the column as bigint for the count, "+
			"or as that type to drop the last three digits", counts[bad], t)
	}
	if bad < 0 && t.Kind == columnar.KindTime {
		bad = keepInDay(values, valid, t.Precision)
	}
	if bad >= 0 {
		return nil, fmt.Errorf("%d %s are out of the range of %v; state another type for the column", counts[bad], unitNames[c.Unit], t)
	}
	return columnar.Of(a, t, values), nil
}

// Write returns the counts for a flat vector of a type that has a [Unit].
func (c Counts) Write(a *columnar.Arena, v *columnar.Vector) ([]int64, error) {
	values := columnar.Values[int64](v)
	if Unit(v.Type) == c.Unit {
		return values, nil
	}
	counts, bad := convert(a, values, v.Valid, Unit(v.Type), c.Unit, c.Truncate)
	if bad >= 0 {
		return nil, fmt.Errorf("the file counts whole %s, which cannot hold %d %s", unitNames[c.Unit], values[bad], unitNames[Unit(v.Type)])
	}
	return counts, nil
}

var unitNames = map[time.Duration]string{
	Day: "days", time.Second: "seconds", time.Millisecond: "milliseconds", time.Microsecond: "microseconds", time.Nanosecond: "nanoseconds",
}

func isNull(valid columnar.Bitmap, row int) bool { return valid != nil && !valid.Get(row) }

// convert returns new counts in another unit, and the first row that has no such count or else -1.
// It truncates by rounding down, so that times before 1970 keep their digits too.
func convert(a *columnar.Arena, counts []int64, valid columnar.Bitmap, from, to time.Duration, truncate bool) (out []int64, bad int) {
	out = columnar.Alloc[int64](a, len(counts))[:len(counts)]
	if from >= to {
		factor := int64(from / to)
		least, greatest := math.MinInt64/factor, math.MaxInt64/factor
		for row, x := range counts {
			if (x < least || x > greatest) && !isNull(valid, row) {
				return nil, row
			}
			out[row] = x * factor
		}
		return out, -1
	}
	divisor := int64(to / from)
	for row, x := range counts {
		if divisor == temporal.NanosPerMicro { // the usual case, in which the compiler needs no division
			out[row] = temporal.FloorDiv(x, temporal.NanosPerMicro)
		} else {
			out[row] = temporal.FloorDiv(x, divisor)
		}
		if !truncate && out[row]*divisor != x && !isNull(valid, row) {
			return nil, row
		}
	}
	return out, -1
}

// keepInDay gives times the digits of a precision. It returns the first row that is not a time of day, or -1.
func keepInDay(times []int64, valid columnar.Bitmap, precision int) int {
	for row, nanos := range times {
		switch {
		case 0 <= nanos && nanos <= temporal.NanosPerDay: // PostgreSQL and DuckDB have 24:00:00
			times[row] = temporal.TruncateTime(nanos, precision)
		case isNull(valid, row):
			times[row] = 0
		default:
			return row
		}
	}
	return -1
}
