package arrowconv

import (
	"math"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/rescale"
	"github.com/glintdf/glint/sqlerr"
)

// ToRecord returns a batch as a record with the schema that [ToSchema] gave, or one of [Writable] types.
//
// With a nil arena the record stays valid for as long as it is used, and shares
// memory only with frozen vectors. Otherwise it shares all that it can, and is
// valid only while the batch and the arena are.
func ToRecord(a *columnar.Arena, schema *arrow.Schema, batch *columnar.Batch) (arrow.Record, error) {
	columns := make([]arrow.Array, len(batch.Columns))
	for i := range columns {
		data, err := exportField(a, batch.Column(a, i), schema.Field(i), nil)
		if err != nil {
			return nil, err
		}
		columns[i] = array.MakeFromData(data)
	}
	return array.NewRecord(schema, columns, int64(batch.Len)), nil
}

// exportField refuses a null in a field that has none, except in the rows that are off in its struct's validity.
func exportField(a *columnar.Arena, v *columnar.Vector, field arrow.Field, inStruct columnar.Bitmap) (arrow.ArrayData, error) {
	if !field.Nullable && v.MayHaveNulls() {
		for row := range v.Len {
			if v.IsNull(row) && (inStruct == nil || inStruct.Get(row)) {
				return nil, sqlerr.New("NOT_NULL_ASSERT_VIOLATION", "The Arrow field `%s` cannot hold a null.", field.Name)
			}
		}
	}
	return export(a, v, field.Type)
}

// export gives arrays that start at offset 0 and know their null counts, as Arrow's writer and
// concurrent readers need. Their buffers belong to the garbage collector.
func export(a *columnar.Arena, v *columnar.Vector, t arrow.DataType) (arrow.ArrayData, error) {
	if v.Type.Kind == columnar.KindVoid {
		return array.NewData(t, v.Len, []*memory.Buffer{nil}, nil, v.Len, 0), nil
	}
	if v.Type.Kind == columnar.KindVariant {
		group, err := variantGroup(a, v, t)
		if err != nil {
			return nil, err
		}
		return export(a, group, t)
	}
	fresh := v.Form != columnar.Flat
	v = v.Flatten(a)
	share := func(data []byte) *memory.Buffer {
		if a == nil && !v.Frozen {
			data = slices.Clone(data)
		}
		return memory.NewBufferBytes(data)
	}
	buffers, nulls, children := []*memory.Buffer{nil}, 0, v.Children
	if valid := v.Validity(a); valid != nil {
		buffers[0], nulls = share(arrow.GetBytes(valid[:columnar.BitmapWords(v.Len)])), v.Len-valid.Count(v.Len)
	}
	var inStruct columnar.Bitmap
	counted, hasUnit := t.(arrow.TemporalWithUnit)
	switch storage := v.Type.Storage(); {
	case hasUnit && counted.TimeUnit().Multiplier() != rescale.Unit(v.Type):
		counts, err := exportCounts(a, v, counted)
		if err != nil {
			return nil, err
		}
		buffers = append(buffers, counts)
	case v.Type.Kind == columnar.KindCalendarInterval:
		intervals, err := exportCalendarIntervals(v)
		if err != nil {
			return nil, err
		}
		buffers = append(buffers, intervals)
	case storage == columnar.StoreBool:
		buffers = append(buffers, bufferOf(packBits(a, columnar.Values[bool](v))))
	case storage == columnar.StoreView:
		offsets, text, err := packStrings(a, v)
		if err != nil {
			return nil, err
		}
		buffers = append(buffers, bufferOf(offsets), bufferOf(text))
	case storage == columnar.StoreList:
		offsets := columnar.Alloc[int32](a, v.Len+1)
		for i := range offsets {
			offsets[i] = v.Offsets[i] - v.Offsets[0]
		}
		buffers, children = append(buffers, bufferOf(offsets)), []*columnar.Vector{v.Elements(a)}
	case storage == columnar.StoreStruct:
		inStruct = v.Valid
	case v.Type.Kind == columnar.KindDecimal && storage == columnar.StoreInt64:
		buffers = append(buffers, bufferOf(v.Widen(a, columnar.Decimal(columnar.MaxPrecision, v.Type.Scale)).Data))
	case fresh:
		buffers = append(buffers, bufferOf(v.Data[:v.Len*v.Type.Width()]))
	default:
		buffers = append(buffers, share(v.Data[:v.Len*v.Type.Width()]))
	}
	exported := make([]arrow.ArrayData, len(children))
	for i, child := range children {
		var err error
		if exported[i], err = exportField(a, child, t.(arrow.NestedType).Fields()[i], inStruct); err != nil {
			return nil, err
		}
	}
	return array.NewData(t, v.Len, buffers, exported, nulls, 0), nil
}

func exportCounts(a *columnar.Arena, v *columnar.Vector, t arrow.TemporalWithUnit) (*memory.Buffer, error) {
	counts, err := rescale.Counts{Unit: t.TimeUnit().Multiplier()}.Write(a, v)
	if t.ID() != arrow.TIME32 {
		return bufferOf(counts), err
	}
	narrow := columnar.Alloc[int32](a, len(counts))
	for i, count := range counts {
		narrow[i] = int32(count)
	}
	return bufferOf(narrow), err
}

func exportCalendarIntervals(v *columnar.Vector) (*memory.Buffer, error) {
	out := make([]arrow.MonthDayNanoInterval, v.Len)
	for i, bits := range columnar.Values[decimal.Int128](v) {
		interval := temporal.CalendarIntervalOf(bits)
		nanos, fits := temporal.JoinNanos(interval.Micros, 0)
		if !fits && !v.IsNull(i) {
			return nil, sqlerr.New(sqlerr.CastOverflow, "The interval %v has more hours than Arrow can hold.", interval)
		}
		out[i] = arrow.MonthDayNanoInterval{Months: interval.Months, Days: interval.Days, Nanoseconds: nanos}
	}
	return memory.NewBufferBytes(arrow.GetBytes(out)), nil
}

func bufferOf[T uint8 | int32 | int64 | uint64](values []T) *memory.Buffer {
	return memory.NewBufferBytes(arrow.GetBytes(values))
}

func packBits(a *columnar.Arena, flags []bool) []uint64 {
	bits := columnar.Zeros[uint64](a, columnar.BitmapWords(len(flags)))
	for i, flag := range flags {
		bits[i>>6] |= uint64(columnar.Bit(flag)) << (i & 63)
	}
	return bits
}

func packStrings(a *columnar.Arena, v *columnar.Vector) (offsets []int32, text []byte, err error) {
	views, size := columnar.Values[columnar.View](v), 0
	offsets = columnar.Alloc[int32](a, v.Len+1)
	offsets[0] = 0
	for i, view := range views {
		if v.Valid == nil || v.Valid.Get(i) {
			size += view.Len()
		}
		offsets[i+1] = int32(size)
	}
	if size > math.MaxInt32 {
		return nil, nil, sqlerr.New(sqlerr.Unsupported, "An Arrow record cannot hold 2 GiB of text in one column. Lower glint.batch.rows.")
	}
	text = columnar.Alloc[byte](a, size)
	for i := range views {
		copy(text[offsets[i]:offsets[i+1]], views[i].Text(v.Buffers))
	}
	return offsets, text, nil
}
