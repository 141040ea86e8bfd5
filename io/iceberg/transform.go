package iceberg

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/twmb/murmur3"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/rescale"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
)

// A transform makes a partition value of a column's value.
type transform struct {
	// result is the stored type of the values.
	result *columnar.Type
	// apply returns the partition value of a row that is not null, or nil if it cannot tell. It is nil for the identity.
	apply func(v *columnar.Vector, row int) *columnar.Vector
	// keepsOrder means that a greater value never has a lesser result.
	keepsOrder bool
	// countsTime means that the results are years, months, days or hours since 1970.
	countsTime bool
	// integerWidth is that of a truncation of integers.
	integerWidth int64
}

// parseTransform returns nil for void and for a transform that is unknown. Neither says anything about the rows.
func parseTransform(name string, source *columnar.Type) *transform {
	hasParameter := func(format string) (n int64) {
		if _, err := fmt.Sscanf(name, format, &n); err != nil || n > math.MaxInt32 {
			return 0
		}
		return n
	}
	isDatetime := source.Kind == columnar.KindDate || source.IsTimestamp()
	switch buckets, width := hasParameter("bucket[%d]"), hasParameter("truncate[%d]"); {
	case source.IsNested():
		return nil
	case name == "identity":
		return &transform{result: source, keepsOrder: true}
	case buckets > 0 && !source.IsFloating() && source.Kind != columnar.KindBoolean:
		return bucket(buckets, source)
	case width > 0 && source != table.UUID:
		return truncate(width, source)
	case isDatetime && (name == "year" || name == "month" || name == "day" || name == "hour"):
		return period(name)
	default:
		return nil
	}
}

func bucket(buckets int64, source *columnar.Type) *transform {
	return &transform{result: columnar.Int, apply: func(v *columnar.Vector, row int) *columnar.Vector {
		var data []byte
		switch {
		case source == table.UUID:
			id, _ := uuid.Parse(v.Text(row)) // Other text equals no row, so any bucket will do.
			data = id[:]
		case source.Kind == columnar.KindInt || source.Kind == columnar.KindDate:
			data = binary.LittleEndian.AppendUint64(nil, uint64(v.Int64(row)))
		case source.IsNanoTimestamp():
			data = binary.LittleEndian.AppendUint64(nil, uint64(temporal.FloorDiv(v.Int64(row), temporal.NanosPerMicro)))
		default:
			data = appendValue(nil, v, row)
		}
		return columnar.IntScalar(columnar.Int, int64(murmur3.Sum32(data)&math.MaxInt32)%buckets)
	}}
}

func truncate(width int64, source *columnar.Type) *transform {
	t := &transform{result: source, keepsOrder: true}
	switch source.Kind {
	case columnar.KindInt, columnar.KindBigInt:
		t.integerWidth = width
		t.apply = func(v *columnar.Vector, row int) *columnar.Vector {
			x := v.Int64(row)
			truncated := columnar.IntScalar(source, x-temporal.FloorMod(x, width))
			if truncated.Int64(0) > x { // It has wrapped around.
				return nil
			}
			return truncated
		}
	case columnar.KindDecimal:
		t.apply = func(v *columnar.Vector, row int) *columnar.Vector {
			x := unscaled(v, row)
			x.Sub(x, new(big.Int).Mod(x, big.NewInt(width)))
			return decodeValue(appendTwosComplement(nil, x), source)
		}
	case columnar.KindString:
		t.apply = func(v *columnar.Vector, row int) *columnar.Vector {
			if !utf8.ValidString(v.Text(row)) {
				return nil
			}
			letters := []rune(v.Text(row))
			return columnar.TextScalar(source, string(letters[:min(int64(len(letters)), width)]))
		}
	case columnar.KindBinary:
		t.apply = func(v *columnar.Vector, row int) *columnar.Vector {
			data := v.Text(row)
			return columnar.TextScalar(source, data[:min(int64(len(data)), width)])
		}
	default:
		return nil
	}
	return t
}

func period(name string) *transform {
	const epochYear, monthsPerYear = 1970, 12
	return &transform{result: columnar.Int, keepsOrder: true, countsTime: true, apply: func(v *columnar.Vector, row int) *columnar.Vector {
		count := v.Int64(row)
		switch unit := rescale.Unit(v.Type); {
		case v.Type.Kind == columnar.KindDate && name == "hour":
			return nil
		case name == "hour":
			count = temporal.FloorDiv(count, int64(time.Hour/unit))
		case v.Type.Kind != columnar.KindDate:
			count = temporal.FloorDiv(count, int64(rescale.Day/unit))
		}
		if count != int64(int32(count)) {
			return nil
		}
		switch year, month, _ := temporal.Civil(int32(count)); name {
		case "year":
			count = int64(year - epochYear)
		case "month":
			count = int64((year-epochYear)*monthsPerYear + month - 1)
		}
		return columnar.IntScalar(columnar.Int, count)
	}}
}

// project returns a test that the partition value of every row meets which meets p. It is false if there is none.
func (t *transform) project(p io.Predicate) (_ io.Predicate, ok bool) {
	if t.apply == nil || p.Op == io.IsNull || p.Op == io.IsNotNull {
		return p, true
	}
	if p.Op != io.In && !t.keepsOrder {
		return p, false
	}
	p = inclusive(p)
	results := columnar.NewBuilder(visible(t.result))
	for row := range p.Values.Len {
		result := t.apply(p.Values, row)
		if result == nil {
			return p, false
		}
		results.AppendRow(result, 0)
	}
	p.Values = results.Finish().SortedValues()
	return p, true
}

// inclusive turns < into <=, and > into >=. Where values are counted, the constant moves by one, so that
// `time < midnight` leaves out the day that starts then.
func inclusive(p io.Predicate) io.Predicate {
	var step int64
	switch p.Op {
	case io.Less:
		p.Op, step = io.LessOrEqual, -1
	case io.Greater:
		p.Op, step = io.GreaterOrEqual, 1
	default:
		return p
	}
	if p.Values.Type.Storage().IsInteger() {
		// Past the type's range it wraps around, but then no row meets the predicate.
		p.Values = columnar.IntScalar(p.Values.Type, p.Values.Int64(0)+step)
	}
	return p
}

// correct widens the recorded range of some partition values, to allow for the mistakes of writers.
func (t *transform) correct(zone io.Zone) io.Zone {
	switch {
	case t.countsTime && zone.Min != nil && zone.Min.Int64(0) <= 0 && zone.Min.Int64(0) > math.MinInt32:
		// Before Iceberg 0.11, times before 1970 were rounded towards zero.
		zone.Min = columnar.IntScalar(columnar.Int, zone.Min.Int64(0)-1)
	case t.integerWidth > 0 && zone.Max != nil && zone.Max.Int64(0)%t.integerWidth != 0:
		// The least integers wrap around when they are truncated.
		zone.Min = nil
	}
	return zone
}
