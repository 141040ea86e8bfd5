package sqldb

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/sqlerr"
)

// Sink returns a sink that writes to the named table in one transaction, creating it if need be.
// Columns match by name. An overwrite deletes the rows and keeps the table, with its
// types, indexes and grants.
func (d Database) Sink(mode io.Mode, name ...string) io.Sink { return &sink{d, mode, name} }

type sink struct {
	Database
	mode io.Mode
	name []string
}

func (s *sink) Begin(ctx context.Context, schema columnar.Schema) (io.Transaction, error) {
	if err := checkNames(s.name...); err != nil {
		return nil, err
	}
	definitions, err := s.Dialect.define(schema)
	if err != nil {
		return nil, err
	}
	table := s.Dialect.quote(s.name...)
	t := &transaction{Database: s.Database, ctx: ctx, table: table, filled: table, schema: schema, numbers: make([]*numberColumn, len(schema))}
	// Drivers share no error for a missing table. If the cause is another, creating it fails too.
	existing, err := s.describe(ctx, table)
	switch {
	case err != nil:
		err = t.create(s.name, definitions)
	case s.mode == io.ErrorIfExists:
		return nil, sqlerr.New(sqlerr.TableAlreadyExists, "The table %s exists. Choose the mode overwrite, append or ignore.", table)
	case s.mode == io.Ignore:
		return io.Discard.Begin(ctx, schema)
	default:
		err = t.change(s.name, existing, s.mode)
	}
	if err != nil {
		return nil, errors.Join(t.failed(err), t.Abort())
	}
	return t, nil
}

// define returns the columns of a CREATE TABLE.
func (d *Dialect) define(schema columnar.Schema) (string, error) {
	if len(schema) == 0 || len(schema) > d.MaxParameters {
		return "", sqlerr.New(sqlerr.Unsupported, "A table in this database needs from 1 to %d columns.", d.MaxParameters)
	}
	definitions := make([]string, len(schema))
	for i, field := range schema {
		if err := checkNames(field.Name); err != nil {
			return "", err
		}
		typ, ok := d.Writes[field.Type.InMicros().Kind]
		if !ok {
			return "", sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "The database has no type for the column `%s`, which is %v. Cast it, or use to_json.", field.Name, field.Type)
		}
		if field.Type.Kind == columnar.KindDecimal {
			typ = fmt.Sprintf(typ, field.Type.Precision, field.Type.Scale)
		}
		definitions[i] = d.quote(field.Name) + " " + typ
	}
	return "(" + strings.Join(definitions, ", ") + ")", nil
}

type transaction struct {
	Database
	ctx    context.Context
	schema columnar.Schema
	// filled is the table that takes the rows: the target, or one that is renamed to it.
	table, filled string
	// numbers has an entry for each field, which is nil unless its column might change its values.
	numbers []*numberColumn
	tx      *sql.Tx
	// inserts are prepared for numbers of rows that are powers of two, so there are few.
	inserts map[int]*sql.Stmt
}

// begin starts the transaction with a statement, unless that is empty.
func (t *transaction) begin(first string) (err error) {
	if t.tx, err = t.DB.BeginTx(t.ctx, nil); err == nil && first != "" {
		_, err = t.tx.ExecContext(t.ctx, first)
	}
	return err
}

// create begins a write to a new table.
func (t *transaction) create(name []string, definitions string) error {
	if t.Dialect.Rename == "" {
		return t.begin("CREATE TABLE " + t.table + " " + definitions)
	}
	staged := slices.Clone(name)
	staged[len(staged)-1] = "_glint_new_" + strings.ToLower(rand.Text())
	t.filled = t.Dialect.quote(staged...)
	if _, err := t.DB.ExecContext(t.ctx, "CREATE TABLE "+t.filled+" "+definitions); err != nil {
		return err
	}
	return t.begin("")
}

// change begins a write to a table that has the given columns.
func (t *transaction) change(name []string, existing []*sql.ColumnType, mode io.Mode) error {
	if err := t.checkReversible(name); err != nil {
		return err
	}
	for _, described := range existing {
		for i, field := range t.schema {
			if strings.EqualFold(field.Name, described.Name()) {
				t.numbers[i] = t.Dialect.numberColumnOf(described, field.Type)
			}
		}
	}
	if mode == io.Overwrite {
		return t.begin("DELETE FROM " + t.table)
	}
	return t.begin("")
}

func (t *transaction) checkReversible(name []string) error {
	if t.Dialect.Irreversible == "" {
		return nil
	}
	var schema any
	if len(name) > 1 {
		schema = name[len(name)-2]
	}
	err := t.DB.QueryRowContext(t.ctx, t.Dialect.Irreversible, schema, name[len(name)-1]).Scan(new(any))
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return cmp.Or(err, errors.New("its storage engine has no transactions, so a failed write would damage it; use one that has, such as InnoDB"))
}

func (t *transaction) failed(err error) error { return failed(err, "write %s", t.table) }

func (t *transaction) NewEncoder() io.Encoder { return &encoder{transaction: t} }

func (t *transaction) Commit() error {
	err := t.tx.Commit()
	if err == nil && t.filled != t.table {
		err = t.execRegardless(fmt.Sprintf(t.Dialect.Rename, t.filled, t.table))
	}
	if err != nil {
		return errors.Join(t.failed(err), t.Abort())
	}
	return nil
}

func (t *transaction) Abort() error {
	var err error
	if t.tx != nil {
		if err = t.tx.Rollback(); errors.Is(err, sql.ErrTxDone) || t.ctx.Err() != nil {
			err = nil
		}
	}
	if t.filled != t.table {
		err = errors.Join(err, t.execRegardless("DROP TABLE IF EXISTS "+t.filled))
	}
	return t.failed(err)
}

// execRegardless runs a statement that the query's cancellation must not cut off.
func (t *transaction) execRegardless(statement string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.ctx), time.Minute)
	defer cancel()
	_, err := t.DB.ExecContext(ctx, statement)
	return err
}

// insert adds whole rows of values, as many at a time as a statement can take.
func (t *transaction) insert(values []any) error {
	const mostRows = 512
	for width := len(t.schema); len(values) > 0; {
		rows := mostRows
		for rows*width > min(len(values), t.Dialect.MaxParameters) {
			rows /= 2
		}
		statement, err := t.prepare(rows)
		if err == nil {
			_, err = statement.ExecContext(t.ctx, values[:rows*width]...)
		}
		if err != nil {
			return t.failed(err)
		}
		values = values[rows*width:]
	}
	return nil
}

func (t *transaction) prepare(rows int) (statement *sql.Stmt, err error) {
	if t.inserts == nil {
		t.inserts = map[int]*sql.Stmt{}
	}
	if t.inserts[rows] == nil {
		columns := make([]string, len(t.schema))
		for i, field := range t.schema {
			columns[i] = t.Dialect.quote(field.Name)
		}
		tuples, markers := make([]string, rows), make([]string, len(columns))
		for row := range tuples {
			for i := range markers {
				markers[i] = t.Dialect.parameter(row*len(markers) + i + 1)
			}
			tuples[row] = "(" + strings.Join(markers, ", ") + ")"
		}
		text := "INSERT INTO " + t.filled + " (" + strings.Join(columns, ", ") + ") VALUES " + strings.Join(tuples, ", ")
		t.inserts[rows], err = t.tx.PrepareContext(t.ctx, text)
	}
	return t.inserts[rows], err
}

type encoder struct {
	*transaction
	values []any
	size   int64
}

func (e *encoder) Append(a *columnar.Arena, batch *columnar.Batch) error {
	const boxedBytes = 32
	batch = batch.Dense(a)
	for _, column := range batch.Columns {
		if err := checkMicroseconds(a, column); err != nil {
			return err
		}
	}
	for row := range batch.Len {
		for i, column := range batch.Columns {
			value, err := e.Dialect.storable(column, row, e.numbers[i])
			if err != nil {
				return failed(err, "write the column `%s` of %s", e.schema[i].Name, e.table)
			}
			e.values = append(e.values, value)
			e.size += boxedBytes
			if column.Type.Storage() == columnar.StoreView {
				e.size += int64(len(column.Text(row)))
			}
		}
	}
	return nil
}

func (e *encoder) Seal(*columnar.Arena) error { return nil }

func (e *encoder) Flush() error {
	err := e.insert(e.values)
	clear(e.values)
	e.values, e.size = e.values[:0], 0
	return err
}

func (e *encoder) Size() int64 { return e.size }
