package textcodec

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/simd"
)

// A Converter turns cells into vectors.
type Converter struct {
	Formats
	// Order is how to read dates for which there is no pattern.
	Order DateOrder
	// Exact refuses a time whose zone is an abbreviation with several meanings, where Spark picks one.
	Exact bool

	text *Text
	typ  *columnar.Type
	// rest are the rows that are left to a parser, and rejected those that it refused.
	rest, rejected   []int32
	iso              ISOReader
	unscaled, scales []int64
}

// Convert returns the values of cells, which have no escapes left, as a flat
// vector. Strings point into text. It also returns the rows that are
// null for not being values of the type, valid until the next call.
func (c *Converter) Convert(a *columnar.Arena, t *columnar.Type, text *Text, cells []Cell) (*columnar.Vector, []int32) {
	c.text, c.typ, c.rest, c.rejected = text, t, c.rest[:0], c.rejected[:0]
	var v *columnar.Vector
	switch t.Kind {
	case columnar.KindString, columnar.KindBinary:
		v = c.views(a, cells)
	case columnar.KindVariant:
		v = c.variants(a, cells)
	case columnar.KindBoolean:
		v = convert(c, a, cells, noneQuickly, ParseBool)
	case columnar.KindTinyInt:
		v = convert(c, a, cells, quickIntegers, parseNarrow[int8])
	case columnar.KindSmallInt:
		v = convert(c, a, cells, quickIntegers, parseNarrow[int16])
	case columnar.KindInt:
		v = convert(c, a, cells, quickIntegers, parseNarrow[int32])
	case columnar.KindBigInt:
		v = convert(c, a, cells, quickIntegers, ParseInt)
	case columnar.KindFloat:
		v = convert(c, a, cells, noneQuickly, parseFloat32)
	case columnar.KindDouble:
		v = convert(c, a, cells, quickDoubles, parseFloat64)
	case columnar.KindDecimal:
		if t.Storage() == columnar.StoreInt64 {
			v = convert(c, a, cells, quickDecimals, c.narrowDecimal)
		} else {
			v = convert(c, a, cells, noneQuickly, c.wideDecimal)
		}
	case columnar.KindDate:
		v = convert(c, a, cells, quickDates, c.date)
	case columnar.KindTimestamp:
		v = convert(c, a, cells, quickTimestamps, c.timestamp)
	case columnar.KindTimestampNTZ:
		v = convert(c, a, cells, quickLocalTimes, c.timestampNTZ)
	case columnar.KindTimestampNanos, columnar.KindTimestampNTZNanos:
		v = convert(c, a, cells, noneQuickly, c.timestampNanos)
	case columnar.KindTime:
		v = convert(c, a, cells, noneQuickly, c.time)
	case columnar.KindCalendarInterval:
		v = convert(c, a, cells, noneQuickly, temporal.ParseCalendarInterval)
	case columnar.KindYearMonth:
		v = convert(c, a, cells, noneQuickly, c.months)
	case columnar.KindDayTime:
		v = convert(c, a, cells, noneQuickly, c.interval)
	default:
		for row, cell := range cells {
			if cell.Kind() != Null {
				c.rejected = append(c.rejected, int32(row))
			}
		}
		v = columnar.Nulls(a, t, len(cells)).Flatten(a)
	}
	return v, c.rejected
}

// convert has quick read the usual values in one loop, and parse read those that it leaves.
func convert[T columnar.Fixed](c *Converter, a *columnar.Arena, cells []Cell, quick func(*Converter, []T, []Cell), parse func([]byte) (T, bool)) *columnar.Vector {
	v := columnar.New(a, c.typ, len(cells))
	out, text := columnar.Values[T](v)[:len(cells)], c.text.Bytes
	quick(c, out, cells)
	v.Valid = Validity(a, cells)
	for _, row := range c.rest {
		var ok bool
		if out[row], ok = parse(cells[row].In(text)); !ok {
			clear(out[row : row+1])
			v.SetNull(a, int(row))
			c.rejected = append(c.rejected, row)
		}
	}
	return v
}

// Validity returns the bitmap of the cells that are not null, or nil if none is.
func Validity(a *columnar.Arena, cells []Cell) columnar.Bitmap {
	first := 0
	for ; first+4 <= len(cells); first += 4 {
		if c := (*[4]Cell)(cells[first:]); (c[0]&15-1|(c[1]&15-1)|(c[2]&15-1)|(c[3]&15-1))>>63 != 0 {
			break
		}
	}
	for first < len(cells) && cells[first].Kind() != Null {
		first++
	}
	if first == len(cells) {
		return nil
	}
	valid := a.AllValid(len(cells))
	for w := first / 64; w < len(valid); w++ {
		var nulls uint64
		run := cells[w*64 : min(w*64+64, len(cells))]
		for _, cell := range run {
			nulls = nulls>>1 | (uint64(cell.Kind())-1)&(1<<63)
		}
		valid[w] = ^(nulls >> (64 - len(run)))
	}
	return valid
}

func (c *Converter) views(a *columnar.Arena, cells []Cell) *columnar.Vector {
	v := columnar.New(a, c.typ, len(cells))
	text := c.text.Bytes[:len(c.text.Bytes)+Padding]
	v.Buffers = [][]byte{text}
	out := columnar.Values[columnar.View](v)[:len(cells)]
	for i := simd.Views(out, text, cells); i < len(cells); i++ {
		out[i] = columnar.PaddedViewOf(text, cells[i].Start(), cells[i].End()-cells[i].Start())
	}
	v.Valid = Validity(a, cells)
	return v
}

func parseNarrow[T columnar.Integer](text []byte) (T, bool) {
	n, ok := ParseInt(text)
	return T(n), ok && int64(T(n)) == n
}

func parseFloat64(text []byte) (float64, bool) { return ParseFloat(text, 64) }

func parseFloat32(text []byte) (float32, bool) {
	f, ok := ParseFloat(text, 32)
	return float32(f), ok
}

func (c *Converter) narrowDecimal(text []byte) (int64, bool) {
	if unscaled, minus, scale, ok := shortDecimal(text); ok && scale == c.typ.Scale {
		return int64(unscaled ^ minus - minus), unscaled < decimal.Pow10(c.typ.Precision).Lo
	}
	x, ok := c.wideDecimal(text)
	return x.Int64(), ok
}

func (c *Converter) wideDecimal(text []byte) (decimal.Int128, bool) {
	x, err := decimal.Parse(text, c.typ.Precision, c.typ.Scale)
	return x, err == nil
}

func (c *Converter) date(text []byte) (int32, bool) {
	if c.Date != nil {
		return c.Date.ParseDate(text)
	}
	if t, _, ok := ParseDateTime(text, c.Order); ok {
		return temporal.DateOf(t.Local), true
	}
	return temporal.ParseDate(text)
}

func (c *Converter) timestamp(text []byte) (int64, bool) {
	t, ok := c.dateTime(text, c.Timestamp)
	return t.Instant(c.Zone), ok
}

func (c *Converter) timestampNTZ(text []byte) (int64, bool) {
	t, ok := c.dateTime(text, c.TimestampNTZ)
	return t.Local, ok && !t.HasZone
}

func (c *Converter) timestampNanos(text []byte) (int64, bool) {
	if c.typ.IsInstant() {
		t, ok := c.dateTime(text, c.Timestamp)
		nanos, inRange := temporal.JoinNanos(t.Instant(c.Zone), int64(t.Nanos))
		return nanos, ok && inRange
	}
	t, ok := c.dateTime(text, c.TimestampNTZ)
	nanos, inRange := temporal.JoinNanos(t.Local, int64(t.Nanos))
	return nanos, ok && inRange && !t.HasZone
}

func (c *Converter) time(text []byte) (int64, bool) {
	if c.Time != nil {
		t, ok := c.Time.Parse(text)
		return temporal.TruncateTime(t.Time(), c.typ.Precision), ok
	}
	nanos, ok := temporal.ParseTime(text)
	return temporal.TruncateTime(nanos, c.typ.Precision), ok
}

func (c *Converter) dateTime(text []byte, pattern *temporal.Pattern) (temporal.DateTime, bool) {
	if pattern != nil {
		return pattern.Parse(text)
	}
	if c.Exact && sharedAbbreviations[string(ZoneAbbreviation(text))] {
		return temporal.DateTime{}, false
	}
	if t, _, ok := ParseDateTime(text, c.Order); ok {
		return t, true
	}
	t, ok := temporal.ParseDateTime(text)
	return t, ok && t.HasDate
}

func (c *Converter) months(text []byte) (int32, bool) {
	months, ok := c.interval(text)
	return int32(months), ok
}

func (c *Converter) interval(text []byte) (int64, bool) {
	return temporal.ParseInterval(text, c.typ.From, c.typ.To)
}
