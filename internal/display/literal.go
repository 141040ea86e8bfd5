package display

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
)

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// Literal writes a row as SQL, for messages and plans: 'a', 1L, DATE '2024-02-29'. Nested values are written as by Cast.
func Literal(v *columnar.Vector, row int, zone *temporal.Zone) string {
	text := Cast.Text(v, row, zone)
	if v.IsNull(row) {
		return text
	}
	switch name := strings.ToUpper(v.Type.String()); v.Type.Kind {
	case columnar.KindTinyInt:
		return text + "Y"
	case columnar.KindSmallInt:
		return text + "S"
	case columnar.KindBigInt:
		return text + "L"
	case columnar.KindDecimal:
		return text + "BD"
	case columnar.KindFloat, columnar.KindDouble:
		if f, _ := strconv.ParseFloat(text, 64); math.IsNaN(f) || math.IsInf(f, 0) {
			return "CAST('" + text + "' AS " + name + ")"
		}
		return text + name[:1]
	case columnar.KindString:
		return "'" + quoteEscaper.Replace(text) + "'"
	case columnar.KindVariant:
		return "parse_json('" + quoteEscaper.Replace(text) + "')"
	case columnar.KindBinary:
		return fmt.Sprintf("X'%X'", text)
	case columnar.KindDate, columnar.KindTimestamp, columnar.KindTimestampNTZ:
		return name + " '" + text + "'"
	case columnar.KindTime:
		if v.Type.Precision == columnar.MicroPrecision {
			return "TIME '" + text + "'"
		}
		fallthrough
	case columnar.KindTimestampNanos, columnar.KindTimestampNTZNanos, columnar.KindCalendarInterval:
		return "CAST('" + text + "' AS " + name + ")"
	default:
		return text
	}
}
