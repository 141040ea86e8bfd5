package decode

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/orc/internal/meta"
)

// The versions of Java's writer that matter to statistics.
const (
	soundStrings       = 1
	soundTimestamps    = 6
	wrongShortDecimals = 6 // and no other
)

// Zone returns what statistics say for certain about one of a row's columns. The stripe that they are from may be nil.
func (n *Node) Zone(statistics meta.Statistics, file *meta.Footer, stripe *Stripe) (zone io.Zone) {
	if n.Unreadable != nil {
		return zone
	}
	values, hasNull, counted := statistics.Counts()
	zone.NoNulls, zone.AllNulls = counted && !hasNull, counted && hasNull && values == 0
	if values == 0 {
		return zone // bounds would be a writer's initial values
	}
	isSound := func(version uint64) bool { return !file.ByJava || file.WriterVersion >= version }
	t := n.Type
	switch n.Kind {
	case meta.Boolean:
		if trues, known := statistics.Trues(); known {
			zone.Min, zone.Max = columnar.Scalar(t, trues == values), columnar.Scalar(t, trues > 0)
		}
	case meta.Byte, meta.Short, meta.Int, meta.Long:
		if least, greatest, known := statistics.Integers(); known {
			zone.Min, zone.Max = integerBounds(t, least, greatest)
		}
	case meta.Date:
		if least, greatest, known := statistics.Days(); known && (least >= temporal.FirstGregorianDay || !file.Julian) {
			zone.Min, zone.Max = integerBounds(t, least, greatest)
		}
	case meta.Float:
		if least, greatest, known := statistics.Doubles(); known {
			zone.Min, zone.Max = columnar.Scalar(t, float32(least)), columnar.Scalar(t, float32(greatest))
		}
	case meta.Double:
		if least, greatest, known := statistics.Doubles(); known {
			zone.Min, zone.Max = columnar.Scalar(t, least), columnar.Scalar(t, greatest)
		}
	case meta.String, meta.Varchar: // writers differ on whether a char's bounds are padded
		if lower, upper := statistics.Strings(); isSound(soundStrings) {
			zone.Min, zone.Max = textBound(lower), textBound(upper)
		}
	case meta.Decimal:
		areWrong := file.ByJava && file.WriterVersion == wrongShortDecimals && t.Precision <= columnar.MaxNarrowPrecision
		if least, greatest := statistics.Decimals(); !areWrong {
			zone.Min, zone.Max = decimalBound(t, least), decimalBound(t, greatest)
		}
	case meta.Timestamp, meta.Instant:
		if least, greatest, known := statistics.Milliseconds(); known && isSound(soundTimestamps) {
			zone.Min, zone.Max = n.timestampBounds(least, greatest, stripe)
		}
	default:
	}
	return zone
}

func integerBounds(t *columnar.Type, least, greatest int64) (lower, upper *columnar.Vector) {
	lower, upper = columnar.IntScalar(t, least), columnar.IntScalar(t, greatest)
	if least > greatest || lower.Int64(0) != least || upper.Int64(0) != greatest {
		return nil, nil
	}
	return lower, upper
}

func textBound(text []byte) *columnar.Vector {
	if text == nil {
		return nil
	}
	return columnar.TextScalar(columnar.String, string(text))
}

func decimalBound(t *columnar.Type, text []byte) *columnar.Vector {
	x, err := decimal.Parse(text, t.Precision, t.Scale)
	switch {
	case err != nil:
		return nil
	case t.Storage() == columnar.StoreInt64:
		return columnar.IntScalar(t, x.Int64())
	default:
		return columnar.Scalar(t, x)
	}
}

// timestampBounds widens bounds by what writers round away and, unless all is in UTC, by the most that two zones differ.
func (n *Node) timestampBounds(least, greatest int64, stripe *Stripe) (lower, upper *columnar.Vector) {
	const millisPerDay = temporal.MicrosPerDay / 1000
	margin := int64(2 * millisPerDay)
	if stripe != nil {
		if writer, reader, err := stripe.zones(n.Kind); err == nil && isUTC(writer) && isUTC(reader) {
			margin = 2000
		}
	}
	perMilli := int64(1000)
	if n.Type.IsNanoTimestamp() {
		perMilli *= 1000
	}
	limit := math.MaxInt64/perMilli - margin
	if least < max(-limit, temporal.FirstGregorianDay*millisPerDay+margin) || greatest > limit || least > greatest {
		return nil, nil
	}
	return integerBounds(n.Type, (least-margin)*perMilli, (greatest+margin)*perMilli)
}

func isUTC(zone *temporal.Zone) bool {
	name := zone.String()
	return name == "UTC" || name == "GMT" || name == "Etc/UTC"
}
