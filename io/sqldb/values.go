package sqldb

import (
	"database/sql"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
)

var byScanType = map[reflect.Type]*columnar.Type{
	reflect.TypeFor[bool](): columnar.Boolean, reflect.TypeFor[sql.NullBool](): columnar.Boolean,
	reflect.TypeFor[int8](): columnar.TinyInt, reflect.TypeFor[int16](): columnar.SmallInt, reflect.TypeFor[int32](): columnar.Int,
	reflect.TypeFor[int64](): columnar.BigInt, reflect.TypeFor[sql.NullInt64](): columnar.BigInt,
	reflect.TypeFor[float32](): columnar.Float, reflect.TypeFor[float64](): columnar.Double, reflect.TypeFor[sql.NullFloat64](): columnar.Double,
	reflect.TypeFor[time.Time](): columnar.Timestamp, reflect.TypeFor[sql.NullTime](): columnar.Timestamp,
}

// typeOf returns the type of a column, and whether the database compares its values as Glint does.
func (d *Dialect) typeOf(column *sql.ColumnType) (t *columnar.Type, compares bool) {
	name, size, _ := strings.Cut(strings.ToUpper(column.DatabaseTypeName()), "(")
	switch t = d.Reads[name]; {
	case t == nil && byScanType[column.ScanType()] != nil:
		return byScanType[column.ScanType()], false
	case t == nil:
		return columnar.String, false
	case t.Equal(anyDecimal):
		precision, scale, stated := column.DecimalSize()
		if !stated {
			_, err := fmt.Sscanf(size, "%d,%d", &precision, &scale)
			stated = err == nil
		}
		const mostStated = 1000 // PostgreSQL's drivers report more when there is no precision
		switch {
		case !stated || precision <= 0 || precision > mostStated:
			return t, false // its values may be rounded on the way
		case precision > columnar.MaxPrecision || scale < 0 || scale > precision:
			return columnar.String, false
		}
		t = columnar.Decimal(int(precision), int(scale))
	}
	return t, slices.Contains(d.Compares, name)
}

// A receiver appends the values that a driver gives for one column.
type receiver struct {
	*columnar.Builder
	text []byte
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
		r.text = strconv.AppendInt(r.text[:0], value, 10)
	case float64:
		if t.Kind == columnar.KindDouble {
			columnar.Append(r.Builder, value)
			return nil
		}
		r.text = strconv.AppendFloat(r.text[:0], value, 'g', -1, 64)
	case time.Time:
		if t.IsDatetime() {
			_, offset := value.Zone()
			r.appendTime(value.UnixMicro()+int64(offset)*temporal.MicrosPerSecond, value.UnixMicro())
			return nil
		}
		layout := time.RFC3339Nano
		if value.Year() == 0 && value.YearDay() == 1 { // a time of day
			_, layout, _ = strings.Cut(layout, "T")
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
		if t.Storage() == columnar.StoreInt64 {
			return appendIf(r.Builder, x.Int64(), err == nil)
		}
		return appendIf(r.Builder, x, err == nil)
	case t.IsDatetime():
		if x, ok := temporal.ParseDateTime(r.text); ok && x.HasDate {
			r.appendTime(x.Local, x.Instant(temporal.UTC))
			return true
		}
	}
	return false
}

// argument returns a row as a value to bind, which shares no memory with v.
func argument(v *columnar.Vector, row int) any {
	if v, row = v.Locate(row); v.IsNull(row) {
		return nil
	}
	switch v.Type.Kind {
	case columnar.KindBoolean:
		return columnar.At[bool](v, row)
	case columnar.KindFloat:
		return float64(columnar.At[float32](v, row))
	case columnar.KindDouble:
		return columnar.At[float64](v, row)
	case columnar.KindBinary:
		return []byte(v.Text(row))
	case columnar.KindString, columnar.KindDecimal, columnar.KindDate:
		return display.Cast.Text(v, row, temporal.UTC)
	case columnar.KindTimestamp, columnar.KindTimestampNTZ:
		return time.UnixMicro(v.Int64(row)).UTC()
	default:
		return v.Int64(row)
	}
}
