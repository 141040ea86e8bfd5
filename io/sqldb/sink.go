package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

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
	t := &transaction{ctx: ctx, dialect: s.Dialect, table: s.Dialect.quote(s.name...)}
	create, err := t.define(schema)
	if err != nil {
		return nil, err
	}
	// Drivers share no error for a missing table. If the cause is another, creating it fails too.
	first := create
	if _, err := s.describe(ctx, t.table); err == nil {
		switch s.mode {
		case io.ErrorIfExists:
			return nil, sqlerr.New(sqlerr.TableAlreadyExists, "The table %s exists. Choose the mode overwrite, append or ignore.", t.table)
		case io.Ignore:
			return io.Discard.Begin(ctx, schema)
		case io.Overwrite:
			first = "DELETE FROM " + t.table
		case io.Append:
			first = ""
		}
	}
	if t.tx, err = s.DB.BeginTx(ctx, nil); err != nil {
		return nil, t.failed(err)
	}
	if first != "" {
		if _, err := t.tx.ExecContext(ctx, first); err != nil {
			return nil, errors.Join(t.failed(err), t.Abort())
		}
	}
	return t, nil
}

type transaction struct {
	ctx     context.Context
	dialect *Dialect
	table   string
	columns []string
	tx      *sql.Tx
	// inserts are prepared for numbers of rows that are powers of two, so there are few.
	inserts map[int]*sql.Stmt
}

// define notes the columns, and returns the statement that creates a table of them.
func (t *transaction) define(schema columnar.Schema) (string, error) {
	if len(schema) == 0 || len(schema) > t.dialect.MaxParameters {
		return "", sqlerr.New(sqlerr.Unsupported, "A table in this database needs from 1 to %d columns.", t.dialect.MaxParameters)
	}
	definitions := make([]string, len(schema))
	for i, field := range schema {
		if err := checkNames(field.Name); err != nil {
			return "", err
		}
		typ, ok := t.dialect.Writes[field.Type.Kind]
		if !ok {
			return "", sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "The database has no type for the column `%s`, which is %v. Cast it, or use to_json.", field.Name, field.Type)
		}
		if field.Type.Kind == columnar.KindDecimal {
			typ = fmt.Sprintf(typ, field.Type.Precision, field.Type.Scale)
		}
		t.columns = append(t.columns, t.dialect.quote(field.Name))
		definitions[i] = t.columns[i] + " " + typ
	}
	return "CREATE TABLE " + t.table + " (" + strings.Join(definitions, ", ") + ")", nil
}

func (t *transaction) failed(err error) error { return failed(err, "write %s", t.table) }

func (t *transaction) NewEncoder() io.Encoder { return &encoder{transaction: t} }

func (t *transaction) Commit() error { return t.failed(t.tx.Commit()) }

func (t *transaction) Abort() error {
	if err := t.tx.Rollback(); !errors.Is(err, sql.ErrTxDone) && t.ctx.Err() == nil {
		return t.failed(err)
	}
	return nil
}

// insert adds whole rows of values, as many at a time as a statement can take.
func (t *transaction) insert(values []any) error {
	const mostRows = 512
	for width := len(t.columns); len(values) > 0; {
		rows := mostRows
		for rows*width > min(len(values), t.dialect.MaxParameters) {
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
		tuples, markers := make([]string, rows), make([]string, len(t.columns))
		for row := range tuples {
			for i := range markers {
				markers[i] = t.dialect.parameter(row*len(markers) + i + 1)
			}
			tuples[row] = "(" + strings.Join(markers, ", ") + ")"
		}
		text := "INSERT INTO " + t.table + " (" + strings.Join(t.columns, ", ") + ") VALUES " + strings.Join(tuples, ", ")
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
	for row := range batch.Len {
		for _, column := range batch.Columns {
			e.values, e.size = append(e.values, argument(column, row)), e.size+boxedBytes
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
