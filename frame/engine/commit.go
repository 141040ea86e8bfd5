package engine

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// A tableWrite is one attempt of a statement to commit to a table.
type tableWrite struct {
	session *Session
	ctx     context.Context
	access  *formats.Access
	table   *catalog.Table
	// snapshot is what the statement's queries see of the table. It is nil for a table that is being created.
	snapshot    table.Snapshot
	transaction table.Transaction
	change      table.Change

	// reads are the queries' views of the table. With readsAll, some may have come from the cache instead.
	reads    []*tableRows
	readsAll bool
	// atPath has the rows of a table that the statement names by its path, and is otherwise nil.
	atPath *tableRows
	// evolving means that the schema was made to fit the new rows.
	evolving bool
}

// retrying runs a statement again while other commits come between its reading and its own.
func retrying(ctx context.Context, attempt func() error) error {
	const attempts, firstPause, longestPause = 30, 2 * time.Millisecond, time.Second
	pause := firstPause
	for range attempts - 1 {
		if err := attempt(); !errors.Is(err, sqlerr.ConcurrentWrite) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(pause)): // at random, so that writers that met do not meet again
		}
		pause = min(2*pause, longestPause)
	}
	return attempt()
}

// changeTable commits what prepare leaves in the write's change. It calls that again, on the
// table as it then is, if another commit has made the change wrong.
func (s *Session) changeTable(ctx context.Context, name *logical.Relation, operation table.Operation, prepare func(*tableWrite) error) error {
	return retrying(ctx, func() (err error) {
		w := &tableWrite{session: s, ctx: ctx, access: s.Access()}
		var files table.Table
		if w.table, files, err = s.openTable(ctx, name); err != nil {
			return err
		}
		if w.snapshot, err = files.Snapshot(ctx, table.At{}); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, w.snapshot.Close()) }()
		w.followLog()
		if w.transaction, err = files.Begin(ctx, w.snapshot, operation); err != nil {
			return sqlerr.At(name.Origin, err)
		}
		return w.run(prepare)
	})
}

// openTable returns the table that a statement names, and its files.
func (s *Session) openTable(ctx context.Context, name *logical.Relation) (*catalog.Table, table.Table, error) {
	if t, logged := s.tableAtPath(ctx, name); logged != nil {
		return t, logged, nil
	}
	t, err := s.table(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	if t.Unreadable != nil {
		return nil, nil, t.Unreadable
	}
	store, err := s.Runtime.openStore(s.Settings())
	if err != nil {
		return nil, nil, err
	}
	return t, store.Open(t, s.Access()), nil
}

// errNoChange ends a statement that has nothing to commit.
var errNoChange = errors.New("nothing changes")

// run commits the change that prepare makes, and closes the transaction.
func (w *tableWrite) run(prepare func(*tableWrite) error) (err error) {
	defer func() { err = errors.Join(err, w.transaction.Close()) }()
	if err := prepare(w); errors.Is(err, errNoChange) {
		return nil
	} else if err != nil {
		return err
	}
	if err := w.rewriteOutdated(); err != nil {
		return err
	}
	if w.atPath != nil && len(w.atPath.reads) > 0 {
		w.reads = append(w.reads, w.atPath)
	}
	if len(w.reads) > 0 || w.readsAll {
		w.change.DependsOn = func(file table.DataFile) bool {
			return w.readsAll || slices.ContainsFunc(w.reads, func(rows *tableRows) bool { return rows.wouldRead(file) })
		}
	}
	if err := w.transaction.Commit(w.ctx, w.change); err != nil {
		return err
	}
	return errors.Join(w.session.afterTablesChange(w.table), w.session.afterWrite(nil, w.table.Location))
}

// analyze prepares one of the statement's queries.
func (w *tableWrite) analyze(plan logical.Plan) (*Query, error) {
	q, err := w.session.Analyze(w.ctx, plan)
	if err != nil {
		return nil, err
	}
	return q, w.adopt(q)
}

// adopt has a query see the statement's snapshot of the table, and the commit depend on what it reads there.
func (w *tableWrite) adopt(q *Query) error {
	q.consumer = "Write " + w.table.String()
	if w.readsByAnotherName(q) {
		w.readsAll = true
	}
	rows := q.stored.rows[w.table.String()]
	if q.stored.tables[[2]string{w.table.Database, w.table.Name}] != nil && len(q.cached) > 0 {
		w.readsAll = true
		rows = q.stored.rowsOf(w.table)
	}
	if rows == nil {
		return nil
	}
	if w.reads = append(w.reads, rows); w.snapshot == nil {
		return nil
	}
	return rows.borrow(w.snapshot)
}

// assignment returns how values are stored in the table's columns. It has no input.
func (w *tableWrite) assignment() (analyzer.Assignment, error) {
	columns, defaults := w.transaction.Schema().Columns, map[string]expr.Expr{}
	for _, column := range columns {
		if column.Default == "" {
			continue
		}
		var err error
		if defaults[column.Name], err = w.session.parseDefault(column); err != nil {
			return analyzer.Assignment{}, err
		}
	}
	return analyzer.Assignment{Table: w.table, Columns: columns, Defaults: defaults, Evolving: w.evolving}, nil
}

// A dataSink adds files to a write's change.
type dataSink struct {
	write *tableWrite
	// always is as in files.WriteOptions.
	always *table.Partition
	writer *files.DataWriter
}

func (d *dataSink) Begin(ctx context.Context, _ columnar.Schema) (_ io.Transaction, err error) {
	d.writer, err = d.write.access.DataWriter(ctx, d.write.transaction, d.always)
	return d, files.CannotWrite(d.write.table.String(), err)
}

func (d *dataSink) NewEncoder() io.Encoder {
	return files.Explaining(d.write.table.String(), d.writer.NewEncoder())
}

func (d *dataSink) Commit() error {
	added, err := d.writer.Finish()
	d.write.change.Added = append(d.write.change.Added, added...)
	return files.CannotWrite(d.write.table.String(), err)
}

// Abort leaves the files to the table's transaction.
func (*dataSink) Abort() error { return nil }
