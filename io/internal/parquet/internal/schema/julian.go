package schema

import (
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
)

// firstGregorianDay is 15 October 1582, in days since 1970.
const firstGregorianDay = -141_427

// rebase makes a leaf's dates before 1582 read as their writer printed them.
func (o origin) rebase(l *Leaf) {
	julian := o.julian
	if l.Physical == format.Int96 {
		julian = o.julianInt96
	}
	if !julian || l.Type.Kind != columnar.KindDate && l.Type.Kind != columnar.KindTimestamp {
		return
	}
	first := *l
	l.readOnly = true
	if first.convert == nil {
		l.Raw = l.Type
	}
	l.convert = func(a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
		v, err := first.Convert(a, raw)
		if err != nil {
			return nil, err
		}
		out := columnar.New(a, t, v.Len)
		if copy(out.Data, v.Data); t.Kind == columnar.KindDate {
			shiftDays(columnar.Values[int32](out), 1)
		} else {
			shiftDays(columnar.Values[int64](out), microsPerDay)
		}
		return out, nil
	}
}

func shiftDays[T int32 | int64](values []T, perDay int64) {
	for i, x := range values {
		if int64(x) < firstGregorianDay*perDay {
			values[i] += T(julianLag(temporal.FloorDiv(int64(x), perDay)) * perDay)
		}
	}
}

// julianLag returns the days from a day to the Gregorian date with its Julian name.
func julianLag(day int64) int64 {
	const julianMarchOfYear0 = -719_470
	year := temporal.FloorDiv(4*(day-julianMarchOfYear0)+3, 1461) // counted from March
	return 2 - temporal.FloorDiv(year, 100) + temporal.FloorDiv(year, 400)
}
