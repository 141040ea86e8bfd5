package arrowconv

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/bitutil"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/rescale"
)

// A window is n rows of an array's buffers, from the one numbered first.
type window struct {
	a        *columnar.Arena
	data     arrow.ArrayData
	first, n int
	valid    columnar.Bitmap
	truncate bool
}

func (w window) isNull(i int) bool { return w.valid != nil && !w.valid.Get(i) }

func (w window) buffer(i int) []byte {
	if buffers := w.data.Buffers(); i < len(buffers) && buffers[i] != nil {
		return buffers[i].Bytes()
	}
	return nil
}

// bytes returns count values of the given width from a buffer.
func (w window) bytes(buffer, width, count int) ([]byte, error) {
	all := w.buffer(buffer)
	if count == 0 || width == 0 {
		return nil, nil
	}
	if width < 0 || w.first+count > len(all)/width {
		return nil, errDamaged
	}
	return all[w.first*width : (w.first+count)*width], nil
}

func (w window) bits(buffer int) (columnar.Bitmap, error) {
	if w.n > 0 && (w.first+w.n-1)/8 >= len(w.buffer(buffer)) {
		return nil, errDamaged
	}
	bits := columnar.Zeros[uint64](w.a, columnar.BitmapWords(w.n))
	bitutil.CopyBitmap(w.buffer(buffer), w.first, w.n, arrow.GetBytes(bits), 0)
	return bits, nil
}

func (w window) validity() (columnar.Bitmap, error) {
	if len(w.buffer(0)) == 0 || w.data.NullN() == 0 {
		return nil, nil
	}
	return w.bits(0)
}

func widened[T int8 | int16 | int32 | uint8 | uint16 | uint32](w window, buffer, count int) ([]int64, error) {
	data, err := w.bytes(buffer, binary.Size(T(0)), count)
	out := columnar.Alloc[int64](w.a, count)
	for i, x := range arrow.GetData[T](data) {
		out[i] = int64(x)
	}
	return out, err
}

// integers returns count values from a buffer, which the caller must not change.
func (w window) integers(buffer int, kind arrow.Type, count int) ([]int64, error) {
	switch kind {
	case arrow.INT8:
		return widened[int8](w, buffer, count)
	case arrow.INT16:
		return widened[int16](w, buffer, count)
	case arrow.INT32, arrow.TIME32:
		return widened[int32](w, buffer, count)
	case arrow.UINT8:
		return widened[uint8](w, buffer, count)
	case arrow.UINT16, arrow.FLOAT16:
		return widened[uint16](w, buffer, count)
	case arrow.UINT32:
		return widened[uint32](w, buffer, count)
	default:
		data, err := w.bytes(buffer, 8, count)
		return arrow.GetData[int64](data), err
	}
}

// ranges returns where each list or string starts and ends, unchecked.
func (w window) ranges(kind arrow.DataType) (starts, ends []int64, err error) {
	width, size := arrow.INT32, -1
	switch kind := kind.(type) {
	case *arrow.LargeListType, *arrow.LargeListViewType, *arrow.LargeStringType, *arrow.LargeBinaryType:
		width = arrow.INT64
	case *arrow.FixedSizeListType:
		size = int(kind.Len())
	case *arrow.FixedSizeBinaryType:
		size = kind.ByteWidth
	}
	var offsets []int64
	switch id := kind.ID(); {
	case w.n == 0:
		return nil, nil, nil
	case id == arrow.LIST_VIEW || id == arrow.LARGE_LIST_VIEW:
		starts, err = w.integers(1, width, w.n)
		sizes, sizesErr := w.integers(2, width, w.n)
		ends = columnar.Alloc[int64](w.a, w.n)
		for i := range min(len(starts), len(sizes)) {
			ends[i] = starts[i] + sizes[i]
		}
		return starts, ends, errors.Join(err, sizesErr)
	case size >= 0:
		offsets = columnar.Alloc[int64](w.a, w.n+1)
		for i := range offsets {
			offsets[i] = int64(w.first+i) * int64(size)
		}
	default:
		if offsets, err = w.integers(1, width, w.n+1); err != nil {
			return nil, nil, err
		}
	}
	return offsets[:w.n], offsets[1:], nil
}

// scalars converts any array that has no children, leaving out its validity.
func (w window) scalars(t *columnar.Type, kind arrow.DataType) (*columnar.Vector, error) {
	switch kind := kind.(type) {
	case *arrow.BooleanType:
		return w.booleans()
	case arrow.BinaryViewDataType:
		return w.views(t)
	case arrow.BinaryDataType:
		return w.strings(t, kind, w.buffer(2))
	case *arrow.FixedSizeBinaryType:
		if t.Kind == columnar.KindDecimal { // how a decimal32 or decimal64 gets past Arrow's reader
			return w.shortDecimals(t, kind.ByteWidth)
		}
		return w.strings(t, kind, w.buffer(1))
	case arrow.DecimalType:
		width := kind.(arrow.FixedWidthDataType).Bytes()
		if !isPlainDecimal(kind) {
			return w.longDecimals(t, width, int(kind.GetScale()))
		}
		return w.decimals(t, width)
	case *arrow.MonthDayNanoIntervalType:
		return w.calendarIntervals()
	case *arrow.DayTimeIntervalType:
		return mapped(w, t, kind, func(x int64) (int64, bool) {
			return temporal.LocalTime(int32(x), x>>32*temporal.MicrosPerMilli)
		})
	case *arrow.Date64Type:
		return mapped(w, t, kind, func(x int64) (int32, bool) {
			days := temporal.FloorDiv(x, temporal.MicrosPerDay/temporal.MicrosPerMilli)
			return int32(days), int64(int32(days)) == days
		})
	case arrow.TemporalWithUnit:
		counts, err := w.integers(1, kind.ID(), w.n)
		if err != nil {
			return nil, err
		}
		return rescale.Counts{Unit: kind.TimeUnit().Multiplier(), Truncate: w.truncate}.Read(w.a, counts, w.valid, t)
	case *arrow.Uint8Type:
		return mapped(w, t, kind, func(x int64) (int16, bool) { return int16(x), true })
	case *arrow.Uint16Type:
		return mapped(w, t, kind, func(x int64) (int32, bool) { return int32(x), true })
	case *arrow.Uint32Type:
		return mapped(w, t, kind, func(x int64) (int64, bool) { return x, true })
	case *arrow.Uint64Type:
		return mapped(w, t, kind, func(x int64) (decimal.Int128, bool) { return decimal.Int128{Lo: uint64(x)}, true })
	case *arrow.Float16Type:
		return mapped(w, t, kind, func(x int64) (float32, bool) { return columnar.FromFloat16(uint16(x)), true })
	}
	data, err := w.bytes(1, t.Width(), w.n)
	return w.a.Vector(columnar.Vector{Type: t, Len: w.n, Data: data}), err
}

// mapped converts the types that Arrow stores otherwise than a vector does.
func mapped[T columnar.Fixed](w window, t *columnar.Type, kind arrow.DataType, convert func(int64) (T, bool)) (*columnar.Vector, error) {
	values, err := w.integers(1, kind.ID(), w.n)
	out := columnar.Alloc[T](w.a, w.n)
	for i, x := range values {
		var ok bool
		if out[i], ok = convert(x); !ok && err == nil && !w.isNull(i) {
			err = fmt.Errorf("the value %d of Arrow's %v is out of the range of %v", x, kind, t)
		}
	}
	return columnar.Of(w.a, t, out), err
}

func (w window) booleans() (*columnar.Vector, error) {
	bits, err := w.bits(1)
	if err != nil {
		return nil, err
	}
	flags := columnar.Alloc[bool](w.a, w.n)
	for i := range flags {
		flags[i] = bits.Get(i)
	}
	return columnar.Of(w.a, columnar.Boolean, flags), nil
}

func (w window) strings(t *columnar.Type, kind arrow.DataType, text []byte) (*columnar.Vector, error) {
	starts, ends, err := w.ranges(kind)
	if err != nil || w.n == 0 {
		return columnar.New(w.a, t, 0), err
	}
	base, last := starts[0], ends[w.n-1]
	if base < 0 || last < base || last > int64(len(text)) || last-base > math.MaxInt32 {
		return nil, errDamaged
	}
	text = text[base:last]
	views := columnar.Alloc[columnar.View](w.a, w.n)
	for i, start := range starts {
		if ends[i] < start || ends[i] > last {
			return nil, errDamaged
		}
		views[i] = columnar.ViewOf(text, 0, int(start-base), int(ends[i]-start))
	}
	v := columnar.Of(w.a, t, views)
	v.Buffers = [][]byte{text}
	return v, nil
}

// views makes each view anew, since null ones may hold anything and the others are not trusted.
func (w window) views(t *columnar.Type) (*columnar.Vector, error) {
	const size, firstBuffer = 16, 2
	data, err := w.bytes(1, size, w.n)
	if err != nil {
		return nil, err
	}
	views := columnar.Zeros[columnar.View](w.a, w.n)
	v := columnar.Of(w.a, t, views)
	for i := firstBuffer; i < len(w.data.Buffers()); i++ {
		v.Buffers = append(v.Buffers, w.buffer(i))
	}
	for i := range views {
		view := data[i*size:][:size]
		n, index, offset := int(binary.LittleEndian.Uint32(view)), int(binary.LittleEndian.Uint32(view[8:])), int(binary.LittleEndian.Uint32(view[12:]))
		switch {
		case w.isNull(i):
		case n <= columnar.MaxInline:
			views[i] = columnar.ViewOf(view, 0, 4, n)
		case index < len(v.Buffers) && offset+n <= len(v.Buffers[index]):
			views[i] = columnar.ViewOf(v.Buffers[index], index, offset, n)
		default:
			return nil, errDamaged
		}
	}
	return v, nil
}

func (w window) decimals(t *columnar.Type, width int) (*columnar.Vector, error) {
	data, err := w.bytes(1, width, w.n)
	if err != nil {
		return nil, err
	}
	words, stride := arrow.GetData[int64](data), width/8
	v := columnar.New(w.a, t, w.n)
	out, outStride := arrow.GetData[int64](v.Data), t.Width()/8
	clear(out)
	for i := range w.n {
		if w.isNull(i) {
			continue
		}
		x := words[i*stride:][:stride]
		value := decimal.Int128{Lo: uint64(x[0]), Hi: x[1]}
		if !value.Fits(t.Precision) || stride > 2 && (x[2] != x[1]>>63 || x[3] != x[2]) {
			return nil, tooManyDigits(t)
		}
		copy(out[i*outStride:][:outStride], x)
	}
	return v, nil
}

func tooManyDigits(t *columnar.Type) error {
	return fmt.Errorf("a value has too many digits for its type, %v", t)
}

func (w window) shortDecimals(t *columnar.Type, width int) (*columnar.Vector, error) {
	integer := arrow.INT64
	if width == arrow.Int32SizeBytes {
		integer = arrow.INT32
	}
	values, err := w.integers(1, integer, w.n)
	if err != nil {
		return nil, err
	}
	out := columnar.Zeros[int64](w.a, w.n)
	for i, x := range values {
		if w.isNull(i) {
			continue
		}
		if !decimal.FromInt64(x).Fits(t.Precision) {
			return nil, tooManyDigits(t)
		}
		out[i] = x
	}
	return columnar.Of(w.a, t, out), nil
}

// longDecimals converts those whose precision or scale no decimal type has.
func (w window) longDecimals(t *columnar.Type, width, scale int) (*columnar.Vector, error) {
	data, err := w.bytes(1, width, w.n)
	if err != nil {
		return nil, err
	}
	digits := make([]byte, width)
	return rescale.Decimals(w.a, w.n, func(row int) []byte {
		if w.isNull(row) {
			return nil
		}
		copy(digits, data[row*width:])
		slices.Reverse(digits)
		return digits
	}, scale, t)
}

func (w window) calendarIntervals() (*columnar.Vector, error) {
	data, err := w.bytes(1, arrow.MonthDayNanoIntervalSizeBytes, w.n)
	if err != nil {
		return nil, err
	}
	out := columnar.Alloc[decimal.Int128](w.a, w.n)
	for i, x := range arrow.GetData[arrow.MonthDayNanoInterval](data) {
		micros, rest := temporal.SplitNanos(x.Nanoseconds)
		if rest != 0 && !w.truncate && !w.isNull(i) {
			return nil, fmt.Errorf("%d nanoseconds are finer than an interval holds; state the column as interval to drop the last three digits", x.Nanoseconds)
		}
		out[i] = temporal.CalendarInterval{Months: x.Months, Days: x.Days, Micros: micros}.Bits()
	}
	return columnar.Of(w.a, columnar.CalendarInterval, out), nil
}
