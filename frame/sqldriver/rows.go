package sqldriver

import (
	"cmp"
	"database/sql/driver"
	"io"
	"reflect"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/internal/govalue"
)

type rows struct {
	cursor  *frame.Cursor
	current []driver.Value
}

func (r *rows) Columns() (names []string) {
	for _, column := range r.cursor.Schema() {
		names = append(names, column.Name)
	}
	return names
}

func (r *rows) Next(values []driver.Value) error {
	if !r.cursor.Next() {
		return cmp.Or(r.cursor.Err(), io.EOF)
	}
	copy(values, r.current)
	return nil
}

func (r *rows) Close() error {
	r.cursor.Close()
	return nil
}

func (r *rows) typeOf(column int) *columnar.Type { return r.cursor.Schema()[column].Type }

// ColumnTypeDatabaseTypeName leaves out a type's parameters, as database/sql asks.
func (r *rows) ColumnTypeDatabaseTypeName(column int) string {
	name := r.typeOf(column).String()
	return strings.ToUpper(name[:strings.IndexAny(name+"(", "(<")])
}

func (r *rows) ColumnTypeScanType(column int) reflect.Type {
	return govalue.DriverType(r.typeOf(column))
}

func (r *rows) ColumnTypeNullable(int) (nullable, ok bool) { return true, true }

func (r *rows) ColumnTypePrecisionScale(column int) (precision, scale int64, ok bool) {
	t := r.typeOf(column)
	return int64(t.Precision), int64(t.Scale), t.Kind == columnar.KindDecimal
}
