package sqldb

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/rescale"
	"github.com/glintdf/glint/sqlerr"
)

// argument returns a row as a value to bind, which shares no memory with v.
func (d *Dialect) argument(v *columnar.Vector, row int) any {
	v, row = v.Locate(row)
	if v.IsNull(row) {
		return nil
	}
	switch v.Type.Kind {
	case columnar.KindBoolean:
		return columnar.At[bool](v, row)
	case columnar.KindTinyInt, columnar.KindSmallInt, columnar.KindInt, columnar.KindBigInt:
		return v.Int64(row)
	case columnar.KindFloat:
		return float64(columnar.At[float32](v, row))
	case columnar.KindDouble:
		return columnar.At[float64](v, row)
	case columnar.KindBinary:
		return []byte(v.Text(row))
	case columnar.KindTimestamp, columnar.KindTimestampNTZ:
		if !d.TimesAsText {
			return time.UnixMicro(v.Int64(row)).UTC()
		}
	case columnar.KindTimestampNanos, columnar.KindTimestampNTZNanos:
		if !d.TimesAsText {
			return time.Unix(0, v.Int64(row)).UTC()
		}
	default:
	}
	return display.Cast.Text(v, row, temporal.UTC)
}

// storable returns the argument by which a column keeps a value, or an error if the database would change it unasked.
func (d *Dialect) storable(argument any, approximated bool) (any, error) {
	switch value := argument.(type) {
	case float64:
		if d.NoNaN && math.IsNaN(value) {
			return nil, errors.New("the database has no NaN; use nanvl to choose another value")
		}
	case string:
		if approximated {
			return exactNumber(value)
		}
	}
	return argument, nil
}

// checkMicroseconds refuses a time or timestamp with digits that a database's column would drop.
func checkMicroseconds(a *columnar.Arena, v *columnar.Vector) error {
	if rescale.Unit(v.Type) != time.Nanosecond {
		return nil
	}
	if _, err := (rescale.Counts{Unit: time.Microsecond}).Write(a, v.Flatten(a)); err != nil {
		return sqlerr.New(sqlerr.CastOverflow, "A database keeps only the microseconds of a %v. Cast the column to drop the rest, or to a string.", v.Type)
	}
	return nil
}

// exactNumber returns a decimal as the integer or the float that reads back as the same number.
func exactNumber(text string) (any, error) {
	number, _ := new(big.Rat).SetString(text)
	if number.IsInt() && number.Num().IsInt64() {
		return number.Num().Int64(), nil
	}
	nearest, _ := number.Float64()
	if back, _ := new(big.Rat).SetString(strconv.FormatFloat(nearest, 'g', -1, 64)); back.Cmp(number) != 0 {
		return nil, fmt.Errorf("the column would lose digits of %s; declare it as TEXT, or cast the value to double", text)
	}
	return nearest, nil
}
