package sqldb

import (
	"bytes"
	"cmp"
	"database/sql"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
)

var byScanType = map[reflect.Type]*columnar.Type{
	reflect.TypeFor[bool](): columnar.Boolean, reflect.TypeFor[sql.NullBool](): columnar.Boolean,
	reflect.TypeFor[int8](): columnar.TinyInt, reflect.TypeFor[int16](): columnar.SmallInt, reflect.TypeFor[int32](): columnar.Int,
	reflect.TypeFor[int64](): columnar.BigInt, reflect.TypeFor[sql.NullInt64](): columnar.BigInt,
	reflect.TypeFor[float32](): columnar.Float, reflect.TypeFor[float64](): columnar.Double, reflect.TypeFor[sql.NullFloat64](): columnar.Double,
	reflect.TypeFor[time.Time](): columnar.Timestamp, reflect.TypeFor[sql.NullTime](): columnar.Timestamp,
}

// A column says how one of a database's columns is read.
type column struct {
	typ *columnar.Type
	// compares means that the database compares its values as Glint does.
	compares bool
	// rounds means that it has decimals of no stated scale.
	rounds bool
	// selects, unless empty, is the dialect's expression for its type.
	selects string
}

// selecting returns what a query selects to read the column's values from an expression.
func (c column) selecting(expression string) string {
	if c.selects == "" {
		return expression
	}
	return fmt.Sprintf(c.selects, expression)
}

// typeName returns the name of a column's type, and what follows its opening parenthesis.
func typeName(described *sql.ColumnType) (name, size string) {
	name, size, _ = strings.Cut(strings.ToUpper(described.DatabaseTypeName()), "(")
	return strings.TrimSpace(name), size
}

func (d *Dialect) columnOf(described *sql.ColumnType) column {
	name, size := typeName(described)
	c := column{typ: d.Reads[name], compares: slices.Contains(d.Compares, name), selects: d.Selects[name]}
	if c.typ == nil {
		return column{typ: cmp.Or(byScanType[described.ScanType()], columnar.String)}
	}
	if !c.typ.Equal(anyDecimal) {
		return c
	}
	precision, scale, stated := described.DecimalSize()
	if !stated {
		_, err := fmt.Sscanf(size, "%d,%d", &precision, &scale)
		stated = err == nil
	}
	const mostStated = 1000 // PostgreSQL's drivers report more when there is no precision
	switch {
	case !stated || precision <= 0 || precision > mostStated:
		c.compares, c.rounds = false, true
	case precision > columnar.MaxPrecision || scale < 0 || scale > precision:
		c.typ, c.compares = columnar.String, false
	default:
		c.typ = columnar.Decimal(int(precision), int(scale))
	}
	return c
}

// A receiver appends the values that a driver gives for one column.
type receiver struct {
	*columnar.Builder
	rounds bool // as in column
	text   []byte
}

// Scan implements [sql.Scanner]. What is not already of the column's type goes by way of text.
func (r *receiver) Scan(value any) error {
	t := r.Type()
	switch value := value.(type) {
	case nil:
		r.AppendNull()
		return nil
	case int64:
		if t.IsInteger() && r.appendInteger(value) {
			return nil
		}
		if t.Kind == columnar.KindBoolean {
			columnar.Append(r.Builder, value != 0)
			return nil
		}
		r.text = strconv.AppendInt(r.text[:0], value, 10)
	case float64:
		if t.Kind == columnar.KindDouble {
			columnar.Append(r.Builder, value)
			return nil
		}
		scale := -1
		if t.Kind == columnar.KindDecimal && !r.rounds {
			scale = t.Scale
		}
		r.text = appendFloatAtScale(r.text[:0], value, 64, scale)
	case time.Time:
		if t.IsDatetime() {
			_, offset := value.Zone()
			r.appendTime(value.UnixMicro()+int64(offset)*temporal.MicrosPerSecond, value.UnixMicro())
			return nil
		}
		layout := time.RFC3339Nano
		if value.Year() == 0 && value.YearDay() == 1 { // a time of day
			_, layout, _ = strings.Cut(layout, "T")
			if t.Kind == columnar.KindTime {
				layout = strings.TrimSuffix(layout, "Z07:00")
			}
		}
		r.text = value.AppendFormat(r.text[:0], layout)
	case string:
		r.text = append(r.text[:0], value...)
	case []byte:
		r.text = append(r.text[:0], value...)
	default:
		r.text = fmt.Append(r.text[:0], value)
	}
	if !r.appendParsed(columnar.AsText(r.text)) {
		return fmt.Errorf("%.60q is not a valid %v; cast the column in a query", r.text, t)
	}
	return nil
}

func appendIf[T columnar.Fixed](b *columnar.Builder, value T, ok bool) bool {
	if ok {
		columnar.Append(b, value)
	}
	return ok
}

func (r *receiver) appendInteger(x int64) bool {
	switch r.Type().Storage() {
	case columnar.StoreInt8:
		return appendIf(r.Builder, int8(x), int64(int8(x)) == x)
	case columnar.StoreInt16:
		return appendIf(r.Builder, int16(x), int64(int16(x)) == x)
	case columnar.StoreInt32:
		return appendIf(r.Builder, int32(x), int64(int32(x)) == x)
	default:
		return appendIf(r.Builder, x, true)
	}
}

func (r *receiver) appendTime(local, instant int64) {
	switch r.Type().Kind {
	case columnar.KindDate:
		columnar.Append(r.Builder, temporal.DateOf(local))
	case columnar.KindTimestampNTZ:
		columnar.Append(r.Builder, local)
	default:
		columnar.Append(r.Builder, instant)
	}
}

func (r *receiver) appendParsed(text string) bool {
	switch t := r.Type(); {
	case t.Storage() == columnar.StoreView:
		r.AppendText(text)
		return true
	case t.IsInteger():
		x, err := strconv.ParseInt(text, 10, 64)
		return err == nil && r.appendInteger(x)
	case t.Kind == columnar.KindBoolean:
		x, err := strconv.ParseBool(text)
		return appendIf(r.Builder, x, err == nil)
	case t.Kind == columnar.KindFloat:
		x, err := strconv.ParseFloat(text, 32)
		return appendIf(r.Builder, float32(x), err == nil)
	case t.Kind == columnar.KindDouble:
		x, err := strconv.ParseFloat(text, 64)
		return appendIf(r.Builder, x, err == nil)
	case t.Kind == columnar.KindDecimal:
		x, err := decimal.Parse(r.text, t.Precision, t.Scale)
		ok := err == nil && (r.rounds || fitsScale(r.text, t.Scale)) // SQLite does not see to that
		if t.Storage() == columnar.StoreInt64 {
			return appendIf(r.Builder, x.Int64(), ok)
		}
		return appendIf(r.Builder, x, ok)
	case t.Kind == columnar.KindTime:
		nanos, ok := temporal.ParseTime(r.text)
		return appendIf(r.Builder, nanos, ok && temporal.TruncateTime(nanos, t.Precision) == nanos)
	case t.IsDatetime():
		return r.appendTimeText()
	}
	return false
}

// fitsScale reports whether a number's text has at most so many decimals, besides trailing zeros.
func fitsScale(text []byte, scale int) bool {
	_, fraction, _ := bytes.Cut(text, []byte("."))
	if !bytes.ContainsAny(text, "eE") {
		return len(bytes.TrimRight(fraction, "0")) <= scale
	}
	_, _, written, err := decimal.ParseExact(text)
	return err == nil && written <= scale
}

// appendFloatAtScale adds the text of a float of so many bits to an empty dst. If that has more decimals than
// a scale that is not negative, it leaves out those that are the noise of binary arithmetic, as in 0.1 + 0.2.
func appendFloatAtScale(dst []byte, x float64, bits, scale int) []byte {
	const sureDigits = 15
	text := strconv.AppendFloat(dst, x, 'g', -1, bits)
	if scale < 0 || fitsScale(text, scale) {
		return text
	}
	return strconv.AppendFloat(dst, x, 'g', sureDigits, bits)
}

// goTimeSuffix is what follows the offset when a driver has stored a time.Time by its String method.
var goTimeSuffix = regexp.MustCompile(` ([+-]\d{4}) [\w+-]+( m=\S+)?$`)

func (r *receiver) appendTimeText() bool {
	// The parser would take "2024" for a year's first day.
	if bytes.Count(r.text, []byte("-")) < 2 {
		return false
	}
	x, ok := temporal.ParseDateTime(r.text)
	if !ok {
		x, ok = temporal.ParseDateTime(goTimeSuffix.ReplaceAll(r.text, []byte("$1")))
	}
	if !ok || !x.HasDate {
		return false
	}
	instant := x.Instant(temporal.UTC)
	if r.Type().Kind == columnar.KindDate {
		r.appendTime(x.Local, instant)
	} else {
		r.appendTime(instant, instant) // a text with an offset is its time in UTC, as in SQLite's datetime()
	}
	return true
}
