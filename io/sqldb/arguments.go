package sqldb

import (
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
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

// A numberColumn is an existing column that does not keep every number that it may be given.
type numberColumn struct {
	// scale is the most decimals that it keeps, or -1 if it states none.
	scale int
	// approximates means that its type is one of the dialect's Approximates.
	approximates bool
}

// numberColumnOf returns nil unless a column might change a field's numbers.
func (d *Dialect) numberColumnOf(described *sql.ColumnType, field *columnar.Type) *numberColumn {
	c := d.columnOf(described)
	isExact := c.typ.IsInteger() || c.typ.Kind == columnar.KindDecimal
	if !isExact || !field.IsFloating() && field.Kind != columnar.KindDecimal {
		return nil
	}
	name, _ := typeName(described)
	target := &numberColumn{scale: c.typ.Scale, approximates: slices.Contains(d.Approximates, name)}
	if c.rounds {
		target.scale = -1
	}
	return target
}

// storable returns the argument by which a column keeps a row, or an error if the database would change it unasked. The target may be nil.
func (d *Dialect) storable(v *columnar.Vector, row int, target *numberColumn) (any, error) {
	argument := d.argument(v, row)
	float, isFloat := argument.(float64)
	if isFloat && d.NoNaN && math.IsNaN(float) {
		return nil, errors.New("the database has no NaN; use nanvl to choose another value")
	}
	if target == nil || argument == nil {
		return argument, nil
	}
	text, _ := argument.(string)
	if isFloat {
		text = string(appendFloatAtScale(nil, float, 8*v.Type.Width(), target.scale))
	}
	if target.scale >= 0 && !fitsScale([]byte(text), target.scale) {
		return nil, fmt.Errorf("the column would round %s to %d decimals; round or cast the value first", text, target.scale)
	}
	if target.approximates && !isFloat {
		return exactNumber(text)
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
