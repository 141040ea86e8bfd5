package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// A logged table is one in a format such as Delta, whose own log has its schema. A statement names it in the catalog, or as format.`path`.

// pathID is the ID of a table that is named by its path.
const pathID = "at a path"

// tableAtPath returns nil unless a name is format.`path` for a logged table. What it returns has no columns yet.
func (s *Session) tableAtPath(ctx context.Context, name *logical.Relation) (*catalog.Table, table.Table) {
	if len(name.Name) != 2 {
		return nil, nil
	}
	format, path := strings.ToLower(name.Name[0]), name.Name[1]
	logged := s.Access().TableAt(format, path)
	if logged == nil {
		return nil, nil
	}
	if stored, _ := s.findStored(ctx, name); stored != nil { // in a database that is named like the format
		return nil, nil
	}
	return &catalog.Table{Database: format, Name: path, ID: pathID, Location: path, LoadFormat: "parquet", Schema: table.Schema{Format: format}}, logged
}

// describedAtPath is tableAtPath for a statement that shows the table's definition.
func (s *Session) describedAtPath(ctx context.Context, name *logical.Relation) (*catalog.Table, error) {
	t, logged := s.tableAtPath(ctx, name)
	if logged == nil {
		return nil, nil
	}
	snapshot, err := logged.Snapshot(ctx, table.At{})
	if err != nil {
		return nil, sqlerr.At(name.Origin, err)
	}
	t.Schema, t.External = *snapshot.Schema(), true
	return t, snapshot.Close()
}

// followLog gives a logged table the schema of the write's snapshot.
func (w *tableWrite) followLog() {
	if w.access.TableAt(w.table.Format, w.table.Location) == nil {
		return
	}
	now := *w.table
	now.Schema = *w.snapshot.Schema()
	if w.table = &now; now.ID == pathID {
		w.atPath = &tableRows{schema: &now.Schema, access: w.access, snapshot: w.snapshot, borrowed: true}
	}
}

// pathRows returns the plan that reads a table which is named by its path, or nil.
func (w *tableWrite) pathRows() logical.Plan {
	if w.atPath == nil {
		return nil
	}
	return &logical.Read{Format: w.table.String(), Open: func(context.Context) (io.Table, error) { return w.atPath, nil }}
}

// readsByAnotherName reports whether a query may read a logged table other than through the write's snapshot.
func (w *tableWrite) readsByAnotherName(q *Query) bool {
	if w.access.TableAt(w.table.Format, w.table.Location) == nil {
		return false
	}
	for _, t := range q.stored.tables {
		if t != nil && t.Location != "" && t.String() != w.table.String() && overlap(t.Location, w.table.Location) {
			return true
		}
	}
	var reads func(logical.Plan) bool
	reads = func(p logical.Plan) bool {
		if scan, ok := p.(*logical.Scan); ok {
			format, path, _ := strings.Cut(scan.Name, " ")
			return strings.EqualFold(format, w.table.Format) && overlap(path, w.table.Location)
		}
		return slices.ContainsFunc(logical.Subplans(p), reads)
	}
	return len(q.cached) > 0 || reads(q.analyzed)
}

// A writeNumber is how an application marks a write that must happen only once. The zero value marks none.
type writeNumber struct {
	appID   string
	version int64
}

func writeNumberIn(options *io.Options) writeNumber {
	number := writeNumber{options.Text(appIDOption, ""), int64(options.Int(appVersionOption, -1, 0, math.MaxInt))}
	if (number.appID == "") != (number.version < 0) {
		options.Reject(appIDOption, number.appID, "given together with "+appVersionOption)
	}
	return number
}

func errUnnumbered(t *catalog.Table) error {
	return sqlerr.New(sqlerr.InvalidOptions, "The table `%v` does not remember the writes of a %s.", t, appIDOption)
}

// once returns errNoChange if the table has had a numbered write.
func (w *tableWrite) once(number writeNumber) error {
	switch idempotent, ok := w.transaction.(table.Idempotent); {
	case number.appID == "":
		return nil
	case !ok:
		return errUnnumbered(w.table)
	case idempotent.Once(number.appID, number.version):
		return errNoChange
	default:
		return nil
	}
}

// createLogged is CREATE TABLE, or a data frame's write, for a table at a path.
func (s *Session) createLogged(ctx context.Context, t *catalog.Table, logged table.Table, stmt *statement.CreateTable) (err error) {
	if stmt.Format != "" && !strings.EqualFold(stmt.Format, t.Format) {
		return sqlerr.New(sqlerr.InvalidOptions, "The table `%v` cannot be in the format %s.", t, stmt.Format)
	}
	w := &tableWrite{session: s, ctx: ctx, access: s.Access(), table: t}
	switch w.snapshot, err = logged.Snapshot(ctx, table.At{}); {
	case errors.Is(err, table.ErrNoTable) && !stmt.MustExist:
		err = s.checkNoFiles(ctx, t.Location)
	case err != nil:
	case stmt.Mode == io.Ignore:
		return nil
	case stmt.Mode == io.ErrorIfExists:
		return sqlerr.New(sqlerr.PathAlreadyExists, "There is already a table in %s.", t.Location)
	case stmt.Mode == io.Append || overwritesOnlySome(stmt.Options):
		t.PartitionBy = w.snapshot.Schema().PartitionBy
		return s.saveInto(ctx, t, stmt)
	default:
		t.Properties = w.snapshot.Schema().Properties
	}
	if err != nil {
		return err
	}
	if w.transaction, err = logged.Begin(ctx, w.snapshot, table.Replace); err != nil {
		return err
	}
	return w.run(func(w *tableWrite) error { return w.replaceLogged(stmt) })
}

// checkNoFiles keeps a new table's log from hiding other data. Files that a rival is about to commit count too.
func (s *Session) checkNoFiles(ctx context.Context, location string) error {
	access := s.Access()
	found, err := files.Located(access.Disk(), []files.Location{{Path: files.LocalPath(location)}}).List(ctx, access.Store)
	if errors.Is(err, sqlerr.Condition("INCOMPATIBLE_TABLE_FORMAT")) && strings.Contains(err.Error(), "Delta") {
		return nil // Its first commit is under way.
	}
	if len(found) > 0 {
		return sqlerr.New("LOCATION_ALREADY_EXISTS", "The folder %s already has files, but no log.", location)
	}
	return err
}

func (w *tableWrite) replaceLogged(stmt *statement.CreateTable) (err error) {
	t, options := w.table, io.NewOptions(stmt.Options)
	number := writeNumberIn(options)
	for _, name := range writeOptions {
		options.Lookup(name)
	}
	if err := cmp.Or(options.Err(), w.once(number)); err != nil {
		return err
	}
	t.Comment, t.Properties = stmt.Comment, maps.Collect(maps.All(t.Properties))
	maps.Copy(t.Properties, stmt.Properties)
	var q *Query
	if stmt.Query == nil {
		err = setColumns(t, stmt.Columns, stmt.PartitionBy)
	} else if q, err = w.analyze(stmt.Query); err == nil {
		err = takeColumns(t, q, q.columns(), stmt.PartitionBy)
	}
	if err == nil {
		err = w.transaction.SetSchema(&t.Schema)
	}
	if w.change.Clears = func(table.Partition) bool { return true }; err != nil || q == nil {
		return err
	}
	return q.write(&dataSink{write: w})
}

// nameLogged prepares a table for the catalog, after writing what the statement puts in its location.
func (s *Session) nameLogged(ctx context.Context, t *catalog.Table, logged table.Table, stmt *statement.CreateTable) error {
	if stmt.Query != nil || stmt.Columns != nil {
		atPath := *stmt
		atPath.Table, atPath.Location, atPath.MustExist = &logical.Relation{Name: []string{t.Format, t.Location}}, "", false
		if stmt.Query == nil && stmt.Mode != io.Overwrite {
			atPath.Mode = io.Ignore
		}
		if err := s.createTable(ctx, &atPath); err != nil {
			return err
		}
	}
	return takeLoggedColumns(ctx, t, logged, stmt)
}
