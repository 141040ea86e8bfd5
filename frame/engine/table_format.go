package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// withOwnSchema returns a table as it is now, if it is in a format whose log has its schema. The query then reads that same snapshot.
func (st *stored) withOwnSchema(ctx context.Context, t *catalog.Table) *catalog.Table {
	if t == nil || !t.Discovered || t.Unreadable != nil {
		return t
	}
	logged := st.access.TableAt(t.Format, t.Location)
	if logged == nil {
		return t
	}
	now := *t
	snapshot, err := logged.Snapshot(ctx, table.At{})
	if now.Unreadable = err; err == nil {
		own := snapshot.Schema()
		now.Columns, now.PartitionBy, now.Comment, now.Properties = own.Columns, own.PartitionBy, own.Comment, own.Properties
		now.Unreadable = st.rowsOf(&now).borrow(snapshot)
	}
	return &now
}

func (s *Session) describeHistory(ctx context.Context, stmt *statement.DescribeHistory) (*memtable.Table, error) {
	versioned, _, err := s.versioned(ctx, stmt.Table)
	if err != nil {
		return nil, err
	}
	history, err := versioned.History(ctx)
	if err != nil {
		return nil, err
	}
	schema := columnar.Schema{
		{Name: "version", Type: columnar.BigInt}, {Name: "timestamp", Type: columnar.Timestamp},
		{Name: "operation", Type: columnar.String}, {Name: "operationParameters", Type: columnar.String},
	}
	rows := columnar.NewBatchBuilder(schema.Types())
	for _, commit := range history[:min(int64(len(history)), stmt.Limit)] {
		columnar.Append(rows.Columns[0], commit.Version)
		columnar.Append(rows.Columns[1], commit.Time.UnixMicro())
		rows.Columns[2].AppendText(commit.Operation)
		rows.Columns[3].AppendText(commit.Parameters)
		rows.Len++
	}
	return memtable.New(schema, rows.Finish()), nil
}

// takeLoggedColumns gives the catalog a table's present columns. Queries go by its log instead.
func takeLoggedColumns(ctx context.Context, t *catalog.Table, logged table.Table, stmt *statement.CreateTable) error {
	snapshot, err := logged.Snapshot(ctx, table.At{})
	if err != nil {
		return err
	}
	own := snapshot.Schema()
	differs := func(stated table.Column) bool {
		i := table.Find(own.Columns, stated.Name)
		return i < 0 || stated.Type != nil && !stated.Type.Equal(own.Columns[i].Type)
	}
	if slices.ContainsFunc(stmt.Columns, differs) || len(stmt.PartitionBy) > 0 && !slices.EqualFunc(table.NamesOf(stmt.PartitionBy), own.PartitionBy, strings.EqualFold) {
		err = sqlerr.New("TABLE_SCHEMA_MISMATCH", "The table in %s has the columns (%v), and is partitioned by %q. Leave both out.", t.Location, table.FieldsOf(own.Columns), own.PartitionBy)
	}
	t.Columns = table.ColumnsOf(table.FieldsOf(own.Columns))
	return errors.Join(err, snapshot.Close())
}

// versioned returns a table that keeps its history, and its folder.
func (s *Session) versioned(ctx context.Context, name *logical.Relation) (table.Versioned, string, error) {
	t, files, err := s.openTable(ctx, name)
	if err != nil {
		return nil, "", err
	}
	if t.Discovered {
		files = s.Access().TableAt(t.Format, t.Location)
	}
	versioned, ok := files.(table.Versioned)
	if !ok {
		return nil, "", sqlerr.New(sqlerr.Unsupported+".TABLE_OPERATION", "The table `%s` keeps no history.", strings.Join(name.Name, "."))
	}
	return versioned, t.Location, nil
}

func (s *Session) restore(ctx context.Context, stmt *statement.Restore) error {
	versioned, location, err := s.versioned(ctx, stmt.Table)
	if err != nil {
		return err
	}
	at, err := s.Access().PointInHistory(stmt.At)
	if err != nil {
		return err
	}
	return s.afterWrite(retrying(ctx, func() error { return versioned.Restore(ctx, at) }), location)
}

func (s *Session) vacuum(ctx context.Context, stmt *statement.Vacuum) (*memtable.Table, error) {
	versioned, _, err := s.versioned(ctx, stmt.Table)
	if err != nil {
		return nil, err
	}
	deleted, err := versioned.Vacuum(ctx, stmt.Retain)
	return countsTable([]string{"num_files_deleted"}, int64(deleted)), err
}
