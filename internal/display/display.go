// Package display writes values as text, in the styles that Spark uses.
package display

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/variant"
)

// A Style is one of Spark's ways of writing values. All write a null as NULL, unless it is inside a nested value.
type Style struct {
	layout layout
	binary BinaryStyle
}

type layout uint8

const (
	castLayout layout = iota
	showLayout
	hiveLayout
)

// The styles.
var (
	Cast = Style{castLayout, BinaryAsText}        // as CAST to string: [a, null], {k -> 1}, INTERVAL '1' DAY
	Show = Style{showLayout, BinaryAsDiscreteHex} // as DataFrame.show: like Cast, but [a, NULL], and binary as [61 62]
	Hive = Style{hiveLayout, BinaryAsText}        // as spark-sql: ["a",null], {"k":1}, 1 00:00:00.000000000
)

// Text returns what Append appends.
func (s Style) Text(v *columnar.Vector, row int, zone *temporal.Zone) string {
	return string(s.Append(nil, v, row, zone))
}

// Append appends a row of a vector in any form. Timestamps show the local time in zone.
func (s Style) Append(dst []byte, v *columnar.Vector, row int, zone *temporal.Zone) []byte {
	v, row = v.Locate(row)
	if v.IsNull(row) {
		return append(dst, "NULL"...)
	}
	switch t := v.Type; t.Kind {
	case columnar.KindBoolean:
		return strconv.AppendBool(dst, columnar.At[bool](v, row))
	case columnar.KindDecimal:
		if t.Storage() == columnar.StoreInt64 {
			return decimal.FromInt64(v.Int64(row)).Append(dst, t.Scale)
		}
		return columnar.At[decimal.Int128](v, row).Append(dst, t.Scale)
	case columnar.KindFloat:
		return AppendFloat(dst, float64(columnar.At[float32](v, row)), 32)
	case columnar.KindDouble:
		return AppendFloat(dst, columnar.At[float64](v, row), 64)
	case columnar.KindBinary:
		return s.binary.append(dst, v.Text(row))
	case columnar.KindString:
		return append(dst, v.Text(row)...)
	case columnar.KindDate:
		return temporal.AppendDate(dst, columnar.At[int32](v, row))
	case columnar.KindTimestamp:
		return temporal.AppendTimestamp(dst, zone.Local(v.Int64(row)))
	case columnar.KindTimestampNTZ:
		return temporal.AppendTimestamp(dst, v.Int64(row))
	case columnar.KindTimestampNanos, columnar.KindTimestampNTZNanos:
		local, rest := temporal.SplitNanos(v.Int64(row))
		if t.IsInstant() {
			local = zone.Local(local)
		}
		return temporal.AppendTimestampNanos(dst, local, rest)
	case columnar.KindVariant:
		return AppendVariant(dst, variant.At(v, row), zone)
	case columnar.KindTime:
		return temporal.AppendTime(dst, v.Int64(row))
	case columnar.KindCalendarInterval:
		return temporal.CalendarIntervalOf(columnar.At[decimal.Int128](v, row)).Append(dst)
	case columnar.KindYearMonth, columnar.KindDayTime:
		return s.appendInterval(dst, t, v.Int64(row))
	case columnar.KindArray:
		return s.appendArray(dst, v, row, zone)
	case columnar.KindMap:
		return s.appendMap(dst, v, row, zone)
	case columnar.KindStruct:
		return s.appendStruct(dst, v, row, zone)
	default:
		return strconv.AppendInt(dst, v.Int64(row), 10)
	}
}

func (s Style) appendInterval(dst []byte, t *columnar.Type, value int64) []byte {
	if t.To != temporal.Second {
		value -= value % t.To.Size()
	}
	switch {
	case s.layout != hiveLayout:
		return temporal.AppendInterval(dst, value, t.From, t.To)
	case t.Kind == columnar.KindYearMonth:
		return temporal.AppendHiveYearMonth(dst, int32(value))
	}
	return temporal.AppendHiveDayTime(dst, value)
}

func (s Style) appendInner(dst []byte, v *columnar.Vector, row int, zone *temporal.Zone) []byte {
	switch {
	case s.layout != showLayout && v.IsNull(row):
		return append(dst, "null"...)
	case s.layout == hiveLayout && v.Type.Kind == columnar.KindString:
		return append(append(append(dst, '"'), v.Text(row)...), '"')
	}
	return s.Append(dst, v, row, zone)
}

func (s Style) appendComma(dst []byte, position int) []byte {
	switch {
	case position == 0:
		return dst
	case s.layout == hiveLayout:
		return append(dst, ',')
	}
	return append(dst, ", "...)
}

func (s Style) appendArray(dst []byte, v *columnar.Vector, row int, zone *temporal.Zone) []byte {
	dst = append(dst, '[')
	elements, from, to := v.List(row)
	for i := from; i < to; i++ {
		dst = s.appendInner(s.appendComma(dst, i-from), elements, i, zone)
	}
	return append(dst, ']')
}

func (s Style) appendMap(dst []byte, v *columnar.Vector, row int, zone *temporal.Zone) []byte {
	entries, from, to := v.List(row)
	appendEntry := func(dst []byte, i int, arrow string) []byte {
		entry, i := entries.Locate(i)
		return s.appendInner(append(s.appendInner(dst, entry.Children[0], i, zone), arrow...), entry.Children[1], i, zone)
	}
	dst = append(dst, '{')
	if s.layout == hiveLayout { // spark-sql sorts the entries by their text
		texts := make([][]byte, to-from)
		for i := range texts {
			texts[i] = appendEntry(nil, from+i, ":")
		}
		slices.SortFunc(texts, bytes.Compare)
		return append(append(dst, bytes.Join(texts, []byte{','})...), '}')
	}
	for i := from; i < to; i++ {
		dst = appendEntry(s.appendComma(dst, i-from), i, " -> ")
	}
	return append(dst, '}')
}

func (s Style) appendStruct(dst []byte, v *columnar.Vector, row int, zone *temporal.Zone) []byte {
	dst = append(dst, '{')
	for i, field := range v.Children {
		dst = s.appendComma(dst, i)
		if s.layout == hiveLayout {
			dst = append(append(append(dst, '"'), v.Type.Fields[i].Name...), `":`...)
		}
		dst = s.appendInner(dst, field, row, zone)
	}
	return append(dst, '}')
}

// AppendFloat appends a float of 32 or 64 bits as Java does: 1.0, 0.001, 1.0E7, NaN, -Infinity.
func AppendFloat(dst []byte, f float64, bitSize int) []byte {
	size, start := math.Abs(f), len(dst)
	switch {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size == 0 || size >= 1e-3 && size < 1e7:
		if dst = strconv.AppendFloat(dst, f, 'f', -1, bitSize); f == math.Trunc(f) {
			dst = append(dst, ".0"...)
		}
		return dst
	}
	if dst = strconv.AppendFloat(dst, f, 'e', -1, bitSize); bytes.IndexByte(dst[start:], '.') < 0 {
		dst = strconv.AppendFloat(dst[:start], f, 'e', 1, bitSize)
	}
	e := bytes.LastIndexByte(dst, 'e')
	exponent, _ := strconv.Atoi(columnar.AsText(dst[e+1:]))
	return strconv.AppendInt(append(dst[:e], 'E'), int64(exponent), 10)
}
