package display

import (
	"encoding/base64"
	"math"
	"strconv"

	"github.com/goccy/go-json/jsontext"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/variant"
)

// AppendVariant appends a variant as JSON. What JSON has no type for is a string, and an instant is shown in zone.
func AppendVariant(dst []byte, v variant.Value, zone *temporal.Zone) []byte {
	switch t := v.Type(); t.Kind {
	case columnar.KindVoid:
		return append(dst, "null"...)
	case columnar.KindBoolean:
		return strconv.AppendBool(dst, v.Bool())
	case columnar.KindBigInt:
		return strconv.AppendInt(dst, v.Int64(), 10)
	case columnar.KindDecimal:
		unscaled, scale := v.Decimal()
		return unscaled.Append(dst, scale)
	case columnar.KindFloat, columnar.KindDouble:
		x := v.Float64()
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return append(AppendFloat(append(dst, '"'), x, 64), '"')
		}
		return AppendFloat(dst, x, 8*t.Width())
	case columnar.KindString:
		return appendQuoted(dst, v.Text())
	case columnar.KindBinary:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), columnar.AsBytes(v.Text())), '"')
	case columnar.KindVariant:
		return appendItems(dst, v, zone)
	default:
		return append(appendMoment(append(dst, '"'), t, v.Int64(), zone), '"')
	}
}

func appendQuoted(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // its error only reports that it replaced bytes that are not UTF-8
	return dst
}

func appendItems(dst []byte, v variant.Value, zone *temporal.Zone) []byte {
	brackets, items := "[]", v.Items()
	if v.IsObject() {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for i := range items.Len {
		dst = Hive.appendComma(dst, i)
		if v.IsObject() {
			dst = append(appendQuoted(dst, items.Name(i)), ':')
		}
		dst = AppendVariant(dst, items.Value(i), zone)
	}
	return append(dst, brackets[1])
}

var offsetPattern, _ = temporal.CompilePattern("xxx")

// appendMoment appends a date, a time or a timestamp, and an instant's offset from UTC.
func appendMoment(dst []byte, t *columnar.Type, value int64, zone *temporal.Zone) []byte {
	dst = Cast.Append(dst, columnar.IntScalar(t, value), 0, zone)
	if !t.IsInstant() {
		return dst
	}
	if t.IsNanoTimestamp() {
		value, _ = temporal.SplitNanos(value)
	}
	return offsetPattern.Append(dst, value, zone)
}
