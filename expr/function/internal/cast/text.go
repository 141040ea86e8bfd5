package cast

import (
	"bytes"
	"errors"
	"math"
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/simd"
)

func (v conversion) fromString() *kernel.Scalar {
	malformed := v.malformed()
	switch to := v.to; to.Kind {
	case columnar.KindBoolean:
		return loop.Parse(parseBoolean, malformed)
	case columnar.KindTinyInt, columnar.KindSmallInt, columnar.KindInt, columnar.KindBigInt:
		return loop.Shrunk(parseIntegers(malformed), malformed)
	case columnar.KindFloat:
		return loop.Parse(func(text []byte) (float32, bool) {
			f, ok := parseFloat(text, 32)
			return float32(f), ok
		}, malformed)
	case columnar.KindDouble:
		return loop.Parse(func(text []byte) (float64, bool) { return parseFloat(text, 64) }, malformed)
	case columnar.KindDecimal:
		return v.stringToDecimal()
	case columnar.KindDate:
		return loop.Parse(temporal.ParseDate, malformed)
	case columnar.KindTimestamp:
		return loop.Parse(func(text []byte) (int64, bool) { return temporal.ParseTimestamp(text, v.zone) }, malformed)
	case columnar.KindTimestampNTZ:
		return loop.Parse(temporal.ParseTimestampNTZ, malformed)
	case columnar.KindTimestampNanos, columnar.KindTimestampNTZNanos:
		return v.stringToNanos()
	case columnar.KindTime:
		return loop.Parse(func(text []byte) (int64, bool) {
			nanos, ok := temporal.ParseTime(text)
			return temporal.TruncateTime(nanos, to.Precision), ok
		}, malformed)
	case columnar.KindCalendarInterval:
		return loop.Parse(temporal.ParseCalendarInterval, nil)
	case columnar.KindYearMonth, columnar.KindDayTime:
		malformed = v.failure("INVALID_INTERVAL_FORMAT", "malformed")
		return loop.Shrunk(loop.Parse(func(text []byte) (int64, bool) {
			return temporal.ParseInterval(text, to.From, to.To)
		}, malformed), malformed)
	default:
		return nil
	}
}

func (v conversion) stringToDecimal() *kernel.Scalar {
	parse := func(text []byte, precision, scale int) (decimal.Int128, error) {
		return decimal.Parse(temporal.Trim(text), precision, scale)
	}
	explain := func(c *kernel.Call, row int) error {
		switch _, err := parse(columnar.AsBytes(c.Args[0].Text(row)), decimal.MaxPrecision, 0); {
		case errors.Is(err, decimal.ErrSyntax):
			return v.malformed()(c, row)
		case err != nil:
			return v.failure("NUMERIC_OUT_OF_SUPPORTED_RANGE", "longer than 38 digits")(c, row)
		}
		return v.overflow()(c, row)
	}
	return loop.ShrunkWide(loop.Parse(func(text []byte) (decimal.Int128, bool) {
		x, err := parse(text, v.to.Precision, v.to.Scale)
		return x, err == nil
	}, explain), explain)
}

func parseBoolean(text []byte) (value, ok bool) {
	text = temporal.Trim(text)
	value = isAnyOf(text, "true", "t", "yes", "y", "1")
	return value, value || isAnyOf(text, "false", "f", "no", "n", "0")
}

func isAnyOf(text []byte, words ...string) bool {
	for _, word := range words {
		if len(word) == len(text) && bytes.EqualFold(text, columnar.AsBytes(word)) {
			return true
		}
	}
	return false
}

func parseIntegers(malformed loop.Explainer) *kernel.Scalar {
	return &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		result, out := kernel.Result[int64](c)
		v := c.Arg(0)
		for row, view := range columnar.Values[columnar.View](v)[:len(out)] {
			x, ok := parseInlineInteger(view)
			if !ok {
				x, ok = parseInteger(columnar.AsBytes(v.Text(row)))
			}
			if out[row] = x; !ok {
				loop.Fail(c, row, malformed)
			}
		}
		return result
	}}
}

// parseInlineInteger takes only digits, perhaps after a minus sign, that a view holds by itself. It has no
// loop, whose end would be mispredicted.
func parseInlineInteger(view columnar.View) (int64, bool) {
	const ones = 0x0101010101010101
	n := uint(view.Len())
	if n > columnar.MaxInline {
		return 0, false
	}
	first, last := (view.Head>>32|view.Tail<<32)^'0'*ones, view.Tail>>32^'0'*ones
	minus := -int64(columnar.Bit(byte(first) == '-'^'0'))
	first &^= uint64(minus) & 0xff
	inFirst := min(n, 8)
	first <<= 64 - 8*inFirst // which fills up with leading zeros
	last <<= 64 - 8*(n-inFirst)
	notDigits := ((first + 0x76*ones) | first | (last + 0x76*ones) | last) & (0x80 * ones)
	size := int64(simd.EightDigits(first)*eighthDigitUnits[n] + simd.EightDigits(last))
	return (size ^ minus) - minus, notDigits == 0 && int64(n) > -minus
}

// eighthDigitUnits has, for each length, what the eighth digit counts.
var eighthDigitUnits = [columnar.MaxInline + 1]uint64{1, 1, 1, 1, 1, 1, 1, 1, 1, 1e1, 1e2, 1e3, 1e4}

// parseInteger stands in for strconv.ParseInt, which allocates for each failure.
func parseInteger(text []byte) (int64, bool) {
	digits, negative := decimal.CutSign(temporal.Trim(text))
	var size uint64
	for _, c := range digits {
		if c-'0' > 9 || size > math.MaxInt64/10 {
			return 0, false
		}
		size = size*10 + uint64(c-'0')
	}
	if negative {
		return -int64(size), len(digits) > 0 && size <= 1<<63
	}
	return int64(size), len(digits) > 0 && size < 1<<63
}

// parseFloat reads Java's syntax, which allows a suffix such as 1.5f and no underscores, and Spark's names for NaN and infinity.
func parseFloat(text []byte, bitSize int) (float64, bool) {
	text = temporal.Trim(text)
	unsigned, negative := decimal.CutSign(text)
	if len(unsigned) == 0 {
		return 0, false
	}
	if unsigned[0] > '9' {
		if isAnyOf(unsigned, "inf", "infinity") {
			return math.Inf(-columnar.Bit(negative)), true
		}
		return math.NaN(), string(unsigned) == "NaN" || isAnyOf(text, "nan")
	}
	if last := text[len(text)-1] | 0x20; last == 'f' || last == 'd' {
		text = text[:len(text)-1]
	}
	for _, c := range text { // this also spares most bad text the error that strconv allocates
		if c < '+' || c == '_' || c == ',' || c == ':' {
			return 0, false
		}
	}
	f, err := strconv.ParseFloat(columnar.AsText(text), bitSize)
	return f, err == nil || math.IsInf(f, 0)
}
