package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// Table returns the table or view with the given name, whose parts are taken exactly
// as they are spelled: Table(ctx, "sales", "orders"). It reads the columns now, and the
// rows at each scan.
func (d Database) Table(ctx context.Context, name ...string) (io.Table, error) {
	if err := checkNames(name...); err != nil {
		return nil, err
	}
	return d.open(ctx, &table{Database: d, from: d.Dialect.quote(name...), name: d.Dialect.quote(name...)})
}

// Query returns the result of a SELECT in the database's own SQL, which runs at each
// scan with args bound to its parameters.
func (d Database) Query(ctx context.Context, query string, args ...any) (io.Table, error) {
	query = strings.TrimRight(query, "; \t\r\n")
	return d.open(ctx, &table{Database: d, from: "(" + query + "\n)", args: slices.Clone(args), name: "the database query"})
}

type table struct {
	Database
	name    string
	from    string
	args    []any
	schema  columnar.Schema
	columns []column
	// rangeCount, if above 1, is how many queries share a scan, by the column at rangeColumn.
	rangeCount, rangeColumn int
}

func (d Database) open(ctx context.Context, t *table) (io.Table, error) {
	columns, err := d.describe(ctx, t.from, t.args...)
	if err != nil {
		return nil, failed(err, "read %s", t.name)
	}
	for _, described := range columns {
		c := d.Dialect.columnOf(described)
		t.schema = append(t.schema, columnar.Field{Name: described.Name(), Type: c.typ})
		t.columns = append(t.columns, c)
	}
	return t, nil
}

func (d Database) describe(ctx context.Context, from string, args ...any) ([]*sql.ColumnType, error) {
	rows, err := d.DB.QueryContext(ctx, "SELECT * FROM "+from+" t WHERE 1 = 0", args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	return columns, errors.Join(err, rows.Err())
}

func (t *table) Schema() columnar.Schema { return t.schema }

func (t *table) String() string { return t.name }

// column qualifies the name, which keeps SQLite from taking an unknown one for a string.
func (t *table) column(position int) string { return "t." + t.Dialect.quote(t.schema[position].Name) }
