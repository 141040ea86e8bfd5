package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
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
	name     string
	from     string
	args     []any
	schema   columnar.Schema
	compares []bool
}

func (d Database) open(ctx context.Context, t *table) (io.Table, error) {
	columns, err := d.describe(ctx, t.from, t.args...)
	if err != nil {
		return nil, failed(err, "read %s", t.name)
	}
	for _, column := range columns {
		typ, compares := d.Dialect.typeOf(column)
		t.schema, t.compares = append(t.schema, columnar.Field{Name: column.Name(), Type: typ}), append(t.compares, compares)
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

var operators = map[io.Op]string{
	io.In: " IN ", io.Less: " < ", io.LessOrEqual: " <= ", io.Greater: " > ", io.GreaterOrEqual: " >= ",
	io.IsNull: " IS NULL", io.IsNotNull: " IS NOT NULL",
}

// statement returns the query for a request. It may give more rows than the predicates keep, but never fewer.
func (t *table) statement(request io.Request) (query string, args []any) {
	const mostValues = 900
	selected := []string{"1"}
	if len(request.Positions) > 0 {
		selected = nil
	}
	for _, position := range request.Positions {
		selected = append(selected, t.column(position))
	}
	query, args = "SELECT "+strings.Join(selected, ", ")+" FROM "+t.from+" t", slices.Clip(t.args)
	predicates, keyword := request.Predicates(), " WHERE "
	for _, p := range predicates {
		position := request.Positions[p.Column]
		if p.Values != nil && (!t.compares[position] || !bindable(p) || len(args)+p.Values.Len > min(mostValues, t.Dialect.MaxParameters)) {
			continue
		}
		query, keyword = query+keyword+t.column(position)+operators[p.Op], " AND "
		if p.Values != nil {
			markers := make([]string, p.Values.Len)
			for i := range markers {
				args = append(args, argument(p.Values, i))
				markers[i] = t.Dialect.parameter(len(args))
			}
			query += "(" + strings.Join(markers, ", ") + ")"
		}
	}
	if t.Dialect.Limit && request.Limit > 0 && len(predicates) == 0 {
		query += " LIMIT " + strconv.FormatInt(request.Limit, 10)
	}
	return query, args
}

// bindable reports whether a predicate means the same in any database that takes its type.
func bindable(p io.Predicate) bool {
	for i := range p.Values.Len {
		switch t := p.Values.Type; {
		case t.Kind == columnar.KindString: // collations order text otherwise, but keep equal text equal
			if text := p.Values.Text(i); p.Op != io.In || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
				return false
			}
		case t.IsDatetime():
			date := int32(p.Values.Int64(i))
			if t.Kind != columnar.KindDate {
				date = temporal.DateOf(p.Values.Int64(i))
			}
			if year, _, _ := temporal.Civil(date); year < 1 || year > 9999 {
				return false
			}
		}
	}
	return p.Values.Len > 0
}

func (t *table) Scan(ctx context.Context, request io.Request) (io.Scan, error) {
	query, args := t.statement(request)
	ctx, cancel := context.WithCancel(ctx)
	rows, err := t.DB.QueryContext(ctx, query, args...) //nolint:rowserrcheck // the reader checks
	if err != nil {
		cancel()
		return nil, failed(err, "read %s", t.name)
	}
	return &scan{name: t.name, request: request, rows: rows, cancel: cancel}, nil
}

// A scan is one query, of whose rows each morsel is a batch.
type scan struct {
	name    string
	request io.Request
	rows    *sql.Rows
	cancel  context.CancelFunc
}

func (s *scan) Morsels() int { return 0 }

func (s *scan) NewReader() io.Reader {
	r := &reader{scan: s, batch: columnar.NewBatchBuilder(s.request.Schema.Types())}
	for _, column := range r.batch.Columns {
		r.receivers = append(r.receivers, &receiver{Builder: column})
	}
	if len(r.receivers) == 0 {
		r.receivers = []any{new(int64)}
	}
	return io.FromBatches(r)
}

// Close cancels the query first, or a driver would wait for all the rows that are left.
func (s *scan) Close() error {
	s.cancel()
	_ = s.rows.Close() // it can only report the cancellation
	return nil
}

type reader struct {
	*scan
	batch     *columnar.BatchBuilder
	receivers []any
	unread    bool
}

func (r *reader) Claim() (bool, error) {
	const batchBytes, checkEvery = 16 << 20, 32
	if r.batch.Reset(); r.Size() > batchBytes {
		r.batch.Finish() // lets go of the memory
	}
	for ; r.batch.Len < r.request.BatchRows && (r.batch.Len%checkEvery != 0 || r.Size() <= batchBytes) && r.rows.Next(); r.batch.Len++ {
		if err := r.rows.Scan(r.receivers...); err != nil {
			return false, failed(err, "read %s", r.name)
		}
	}
	r.unread = r.batch.Len > 0
	return r.unread, failed(r.rows.Err(), "read %s", r.name)
}

func (r *reader) Next(a *columnar.Arena) (*columnar.Batch, error) {
	if !r.unread {
		return nil, nil
	}
	r.unread = false
	return r.batch.Batch(a), nil
}

func (r *reader) Size() int64 { return r.batch.Size() }
