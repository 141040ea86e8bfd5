package textcodec

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
)

// A Converter turns cells into vectors.
type Converter struct {
	Formats
	// Order is how to read dates for which there is no pattern.
	Order DateOrder

	text     []byte
	typ      *columnar.Type
	rejected []int32
}

// Convert returns the values of cells, which have no escapes left, as a flat
// vector. Strings point into text. It also returns the rows that are
// null for not being values of the type, valid until the next call.
func (c *Converter) Convert(a *columnar.Arena, t *columnar.Type, text *Text, cells []Cell) (*columnar.Vector, []int32) {
	c.text, c.typ, c.rejected = text.Bytes, t, c.rejected[:0]
	var v *columnar.Vector
	switch t.Kind {
	case columnar.KindString, columnar.KindBinary:
		v = c.views(a, cells)
	case columnar.KindBoolean:
		v = convert(c, a, cells, ParseBool)
	case columnar.KindTinyInt:
		v = convert(c, a, cells, parseNarrow[int8])
	case columnar.KindSmallInt:
		v = convert(c, a, cells, parseNarrow[int16])
	case columnar.KindInt:
		v = convert(c, a, cells, parseNarrow[int32])
	case columnar.KindBigInt:
		v = convert(c, a, cells, ParseInt)
	case columnar.KindFloat:
		v = convert(c, a, cells, parseFloat32)
	case columnar.KindDouble:
		v = convert(c, a, cells, parseFloat64)
	case columnar.KindDecimal:
		if t.Storage() == columnar.StoreInt64 {
			v = convert(c, a, cells, c.narrowDecimal)
		} else {
			v = convert(c, a, cells, c.wideDecimal)
		}
	case columnar.KindDate:
		v = convert(c, a, cells, c.date)
	case columnar.KindTimestamp:
		v = convert(c, a, cells, c.timestamp)
	case columnar.KindTimestampNTZ:
		v = convert(c, a, cells, c.timestampNTZ)
	case columnar.KindYearMonth:
		v = convert(c, a, cells, c.months)
	case columnar.KindDayTime:
		v = convert(c, a, cells, c.interval)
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

// convert calls parse through a pointer, which costs nothing: no parser is small enough to inline.
func convert[T columnar.Fixed](c *Converter, a *columnar.Arena, cells []Cell, parse func([]byte) (T, bool)) *columnar.Vector {
	v := columnar.New(a, c.typ, len(cells))
	out, text, anyNull := columnar.Values[T](v)[:len(cells)], c.text, false
	clear(out)
	for i, cell := range cells {
		if cell.Kind() == Null {
			anyNull = true
		} else if value, ok := parse(cell.In(text)); ok {
			out[i] = value
		} else {
			c.rejected = append(c.rejected, int32(i))
		}
	}
	if anyNull {
		v.Valid = Validity(a, cells)
	}
	for _, row := range c.rejected {
		v.SetNull(a, int(row))
	}
	return v
}

// Validity returns the bitmap of the cells that are not null, or nil if none is.
func Validity(a *columnar.Arena, cells []Cell) columnar.Bitmap {
	valid, anyNull := columnar.Alloc[uint64](a, columnar.BitmapWords(len(cells))), false
	for w := range valid {
		var nulls uint64
		for _, cell := range slices.Backward(cells[w*64 : min(w*64+64, len(cells))]) {
			nulls = nulls<<1 | (uint64(cell.Kind())-1)>>63
		}
		valid[w], anyNull = ^nulls, anyNull || nulls != 0
	}
	if !anyNull {
		return nil
	}
	return valid
}

func (c *Converter) views(a *columnar.Arena, cells []Cell) *columnar.Vector {
	v := columnar.New(a, c.typ, len(cells))
	text := c.text[:len(c.text)+Padding]
	v.Buffers = [][]byte{text}
	out, nulls := columnar.Values[columnar.View](v)[:len(cells)], uint64(0)
	for i, cell := range cells {
		nulls |= uint64(cell.Kind()) - 1
		out[i] = columnar.PaddedViewOf(text, cell.Start(), cell.End()-cell.Start())
	}
	if nulls>>63 != 0 {
		v.Valid = Validity(a, cells)
	}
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
	if local, _, _, ok := ParseISO(text); ok {
		return temporal.DateOf(local), true
	}
	if t, _, ok := ParseDateTime(text, c.Order); ok {
		return temporal.DateOf(t.Local), true
	}
	return temporal.ParseDate(text)
}

func (c *Converter) timestamp(text []byte) (int64, bool) {
	if local, _, utc, ok := ParseISO(text); ok && c.Timestamp == nil {
		if utc {
			return local, true
		}
		return c.Zone.Instant(local), true
	}
	t, ok := c.dateTime(text, c.Timestamp)
	return t.Instant(c.Zone), ok
}

func (c *Converter) timestampNTZ(text []byte) (int64, bool) {
	if local, _, utc, ok := ParseISO(text); ok && c.TimestampNTZ == nil {
		return local, !utc
	}
	t, ok := c.dateTime(text, c.TimestampNTZ)
	return t.Local, ok && !t.HasZone
}

func (c *Converter) dateTime(text []byte, pattern *temporal.Pattern) (temporal.DateTime, bool) {
	if pattern != nil {
		return pattern.Parse(text)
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
