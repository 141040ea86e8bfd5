// Package vectortest makes random types and vectors for property tests, and
// turns rows into text that tests can compare.
package vectortest

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/variant"
)

// Scalars has a type of each kind that is not nested, each storage of decimals, and each unit of times.
var Scalars = []*columnar.Type{
	columnar.Void, columnar.Boolean, columnar.TinyInt, columnar.SmallInt, columnar.Int, columnar.BigInt,
	columnar.Decimal(7, 2), columnar.Decimal(18, 4), columnar.Decimal(38, 10), columnar.Float, columnar.Double,
	columnar.String, columnar.Binary, columnar.Date, columnar.Timestamp, columnar.TimestampNTZ,
	columnar.YearMonth, columnar.DayTime, columnar.TimestampNanos, columnar.TimestampNTZNanos,
	columnar.Time(columnar.MicroPrecision), columnar.Time(columnar.NanoPrecision), columnar.CalendarInterval, columnar.Variant,
}

// Type returns a type nested at most depth deep.
func Type(r *rand.Rand, depth int) *columnar.Type {
	switch choice := r.IntN(6); {
	case depth == 0 || choice >= 3:
		return Scalars[r.IntN(len(Scalars))]
	case choice == 0:
		return columnar.Array(Type(r, depth-1))
	case choice == 1:
		return columnar.Map([]*columnar.Type{columnar.String, columnar.Int}[r.IntN(2)], Type(r, depth-1))
	default:
		return columnar.Struct(Schema(r, 1+r.IntN(3), depth-1)...)
	}
}

// Schema returns columns named c0, c1 and so on, nested at most depth deep.
func Schema(r *rand.Rand, columns, depth int) columnar.Schema {
	schema := make(columnar.Schema, columns)
	for i := range schema {
		schema[i] = columnar.Field{Name: "c" + strconv.Itoa(i), Type: Type(r, depth)}
	}
	return schema
}

// Batch returns n rows, whose columns are in any form.
func Batch(r *rand.Rand, schema columnar.Schema, n int) *columnar.Batch {
	batch := &columnar.Batch{Len: n}
	for _, f := range schema {
		batch.Columns = append(batch.Columns, Vector(r, f.Type, n))
	}
	return batch
}

// Vector returns n values in any form. Vectors differ in how often their values
// repeat and are null.
func Vector(r *rand.Rand, t *columnar.Type, n int) *columnar.Vector {
	nulls := []float64{0, 0, 0.05, 0.5, 0.95}[r.IntN(5)]
	flat := func(n int) *columnar.Vector {
		b := columnar.NewBuilder(t)
		for range n {
			appendValue(r, b, nulls)
		}
		return b.Finish()
	}
	switch form := r.IntN(10); {
	case form == 0:
		return flat(1).Repeat(nil, 0, n)
	case form < 5:
		return flat(n)
	default:
		base, codes := flat(1+r.IntN(20)), make([]int32, n)
		for i := range codes {
			codes[i] = r.Int32N(int32(base.Len))
		}
		if form < 8 {
			return base.Take(nil, codes)
		}
		return columnar.NewDictionary(nil, base, codes)
	}
}

// integer returns a small number, one of the two given ends, or any between them.
func integer(r *rand.Rand, greatest int64) int64 {
	return []int64{r.Int64N(11) - 5, r.Int64N(greatest), -r.Int64N(greatest), greatest, -greatest}[r.IntN(5)]
}

func float(r *rand.Rand) float64 {
	if r.IntN(20) == 0 {
		return []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1)}[r.IntN(5)]
	}
	return r.NormFloat64() * 1000
}

func appendValue(r *rand.Rand, b *columnar.Builder, nulls float64) {
	const daysTo1800, microsPerDay = 62_000, 86_400_000_000
	t := b.Type()
	if t.Kind == columnar.KindVoid || r.Float64() < nulls {
		b.AppendNull()
		return
	}
	switch t.Kind {
	case columnar.KindBoolean:
		columnar.Append(b, r.IntN(2) == 0)
	case columnar.KindFloat:
		columnar.Append(b, float32(float(r)))
	case columnar.KindDouble:
		columnar.Append(b, float(r))
	case columnar.KindString, columnar.KindBinary:
		b.AppendText(strings.Repeat([]string{"a", "ab", "é", "long text "}[r.IntN(4)], r.IntN(5)) + strconv.Itoa(r.IntN(99))[r.IntN(2):])
	case columnar.KindDate:
		columnar.Append(b, int32(integer(r, daysTo1800)))
	case columnar.KindTimestamp, columnar.KindTimestampNTZ, columnar.KindDayTime:
		columnar.Append(b, integer(r, daysTo1800*microsPerDay))
	case columnar.KindTimestampNanos, columnar.KindTimestampNTZNanos:
		columnar.Append(b, integer(r, daysTo1800*temporal.NanosPerDay))
	case columnar.KindVariant:
		texts := []string{`1`, `-2.5`, `"a long text, with a \"quote\""`, `true`, `[]`, `{"b":[1,null,{"c":"é"}],"a":1e100}`, `{"n":` + strconv.Itoa(r.IntN(99)) + `}`}
		encoded, _ := variant.NewBuilder().FromJSON([]byte(texts[r.IntN(len(texts))])) // they are all valid
		b.AppendText(string(encoded))
	case columnar.KindTime:
		columnar.Append(b, temporal.TruncateTime(temporal.FloorMod(integer(r, temporal.NanosPerDay), temporal.NanosPerDay), t.Precision))
	case columnar.KindCalendarInterval:
		const most = 1000
		interval := temporal.CalendarInterval{Months: int32(integer(r, most)), Days: int32(integer(r, most)), Micros: integer(r, most*microsPerDay)}
		columnar.Append(b, interval.Bits())
	case columnar.KindDecimal:
		x := integer(r, decimal.Pow10(min(t.Precision, columnar.MaxNarrowPrecision)).Int64()-1)
		if t.Storage() == columnar.StoreInt64 {
			columnar.Append(b, x)
		} else {
			columnar.Append(b, decimal.FromInt64(x).Mul(decimal.Pow10(r.IntN(t.Precision-columnar.MaxNarrowPrecision+1))))
		}
	case columnar.KindArray, columnar.KindMap, columnar.KindStruct:
		appendNested(r, b, min(nulls, 0.3))
	default:
		b.AppendRow(columnar.IntScalar(t, integer(r, 1<<(8*t.Width()-1)-1)), 0)
	}
}

func appendNested(r *rand.Rand, b *columnar.Builder, nulls float64) {
	t := b.Type()
	for i := range t.Fields {
		appendValue(r, b.Child(i), nulls)
	}
	for i := range r.IntN(4) * columnar.Bit(t.Elem != nil) {
		element := b.Child(0)
		if t.Kind == columnar.KindArray {
			appendValue(r, element, nulls)
			continue
		}
		if key := element.Child(0); t.Key().Kind == columnar.KindString {
			key.AppendText("key " + strconv.Itoa(i))
		} else {
			key.AppendRow(columnar.IntScalar(t.Key(), int64(i)), 0)
		}
		appendValue(r, element.Child(1), nulls)
		element.EndRow()
	}
	b.EndRow()
}

// Texts returns each value as spark-sql prints it, in UTC.
func Texts(v *columnar.Vector) []string {
	texts := make([]string, v.Len)
	for i := range texts {
		texts[i] = display.Hive.Text(v, i, temporal.UTC)
	}
	return texts
}

// Rows returns each row's Texts, separated by "|".
func Rows(batch *columnar.Batch) []string {
	rows := make([]string, batch.Len)
	for c := range batch.Columns {
		for i, text := range Texts(batch.Column(nil, c)) {
			rows[i] += "|"[:min(c, 1)] + text
		}
	}
	return rows
}
