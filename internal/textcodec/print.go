package textcodec

import (
	"slices"
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
)

// A Printer spells the values of one flat vector, without quotes or escapes.
type Printer struct {
	Formats
	// Exact keeps microseconds and writes decimals without an exponent, as files
	// need. Otherwise the text is that of Spark's to_json and to_csv.
	Exact bool

	v    *columnar.Vector
	ints []int64
}

// Bind makes v, which must be flat, the vector to print.
func (p *Printer) Bind(a *columnar.Arena, v *columnar.Vector) {
	if p.v = v; v.Type.Storage().IsInteger() {
		p.ints = v.Int64s(a)
	}
}

// Append appends a row that is not null.
func (p *Printer) Append(dst []byte, row int) []byte {
	switch t := p.v.Type; t.Kind {
	case columnar.KindTinyInt, columnar.KindSmallInt, columnar.KindInt, columnar.KindBigInt:
		return strconv.AppendInt(dst, p.ints[row], 10)
	case columnar.KindDecimal:
		return p.appendDecimal(dst, t, row)
	case columnar.KindDate:
		if p.Date != nil {
			return p.Date.AppendDate(dst, int32(p.ints[row]))
		}
		return temporal.AppendDate(dst, int32(p.ints[row]))
	case columnar.KindTimestamp:
		if p.Timestamp != nil {
			return p.Timestamp.Append(dst, p.ints[row], p.Zone)
		}
		offset := p.Zone.Offset(p.ints[row])
		return p.appendOffset(p.appendLocal(dst, p.ints[row]+offset), offset)
	case columnar.KindTimestampNTZ:
		if p.TimestampNTZ != nil {
			return p.TimestampNTZ.Append(dst, p.ints[row], temporal.UTC)
		}
		return p.appendLocal(dst, p.ints[row])
	default:
		return display.Cast.Append(dst, p.v, row, p.Zone)
	}
}

func (p *Printer) appendDecimal(dst []byte, t *columnar.Type, row int) []byte {
	const leastPlainExponent = -6 // as in Java's BigDecimal
	var x decimal.Int128
	if t.Storage() == columnar.StoreInt64 {
		x = decimal.FromInt64(p.ints[row])
	} else {
		x = columnar.At[decimal.Int128](p.v, row)
	}
	if p.Exact || x.Digits()-1-t.Scale >= leastPlainExponent {
		return x.Append(dst, t.Scale)
	}
	return strconv.AppendInt(append(x.Append(dst, x.Digits()-1), 'E'), int64(x.Digits()-1-t.Scale), 10)
}

// appendLocal appends yyyy-MM-ddTHH:mm:ss.SSS, and microseconds if they are wanted and there.
func (p *Printer) appendLocal(dst []byte, local int64) []byte {
	micros := temporal.FloorMod(local, temporal.MicrosPerSecond)
	dst = temporal.AppendTimestamp(dst, local-micros)
	dst[len(dst)-len(" HH:mm:ss")] = 'T'
	point := len(dst)
	dst = strconv.AppendInt(dst, temporal.MicrosPerSecond+micros, 10) // the leading 1 keeps the zeros
	dst[point] = '.'
	if !p.Exact || micros%temporal.MicrosPerMilli == 0 {
		return dst[:point+len(".SSS")]
	}
	return dst
}

func (p *Printer) appendOffset(dst []byte, offset int64) []byte {
	if offset == 0 {
		return append(dst, 'Z')
	}
	sign := byte('+')
	if offset < 0 {
		sign, offset = '-', -offset
	}
	start := len(dst)
	dst = temporal.AppendTimestamp(append(dst, sign), offset)
	dst = slices.Delete(dst, start+1, len(dst)-len("HH:mm:ss"))
	if !p.Exact || offset%temporal.MicrosPerMinute == 0 {
		return dst[:start+len("+HH:mm")]
	}
	return dst
}
