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
	case columnar.KindTimestamp, columnar.KindTimestampNTZ:
		return p.appendTimestamp(dst, p.ints[row], 0)
	case columnar.KindTimestampNanos, columnar.KindTimestampNTZNanos:
		micros, rest := temporal.SplitNanos(p.ints[row])
		return p.appendTimestamp(dst, micros, rest)
	case columnar.KindTime:
		if p.Time != nil {
			return p.Time.AppendTime(dst, p.ints[row])
		}
		return temporal.AppendTime(dst, p.ints[row])
	default:
		return display.Cast.Append(dst, p.v, row, p.Zone)
	}
}

// appendTimestamp is given the microseconds, and the nanoseconds after them.
func (p *Printer) appendTimestamp(dst []byte, micros, rest int64) []byte {
	switch isInstant := p.v.Type.IsInstant(); {
	case isInstant && p.Timestamp != nil:
		return p.Timestamp.AppendNanos(dst, micros, rest, p.Zone)
	case isInstant:
		offset := p.Zone.Offset(micros)
		return p.appendOffset(p.appendLocal(dst, micros+offset, rest), offset)
	case p.TimestampNTZ != nil:
		return p.TimestampNTZ.AppendNanos(dst, micros, rest, temporal.UTC)
	default:
		return p.appendLocal(dst, micros, rest)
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

// appendLocal appends yyyy-MM-ddTHH:mm:ss.SSS, and microseconds or nanoseconds if they are wanted and there.
func (p *Printer) appendLocal(dst []byte, local, rest int64) []byte {
	micros := temporal.FloorMod(local, temporal.MicrosPerSecond)
	dst = temporal.AppendTimestamp(dst, local-micros)
	dst[len(dst)-len(" HH:mm:ss")] = 'T'
	point := len(dst)
	dst = strconv.AppendInt(dst, temporal.NanosPerSecond+micros*temporal.NanosPerMicro+rest, 10) // the leading 1 keeps the zeros
	dst[point] = '.'
	switch {
	case !p.Exact || micros%temporal.MicrosPerMilli == 0 && rest == 0:
		return dst[:point+len(".SSS")]
	case rest == 0:
		return dst[:point+len(".SSSSSS")]
	default:
		return dst
	}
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
