package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/statement"
)

// DELETE, UPDATE and MERGE take two steps. One query finds the rows that change: it notes where the old ones are, and
// writes the new ones. Then the files that held an old row are copied without those rows. So a statement's
// expressions and its source are evaluated once, and only files with a changed row are rewritten.

// rowCounts are how many rows each statement.Action applied to.
type rowCounts [statement.InsertRow + 1]int64

func (c rowCounts) total() int64 {
	return c[statement.UpdateRow] + c[statement.DeleteRow] + c[statement.InsertRow]
}

// countsTable returns one row of numbers.
func countsTable(names []string, counts ...int64) *memtable.Table {
	var schema columnar.Schema
	row := &columnar.Batch{Len: 1}
	for i, name := range names {
		schema = append(schema, columnar.Field{Name: name, Type: columnar.BigInt})
		row.Columns = append(row.Columns, columnar.IntScalar(columnar.BigInt, counts[i]))
	}
	return memtable.New(schema, row)
}

// The names of the counts are Delta's.
const affectedRows, updatedRows, deletedRows, insertedRows = "num_affected_rows", "num_updated_rows", "num_deleted_rows", "num_inserted_rows"

func (s *Session) deleteRows(ctx context.Context, stmt *statement.Delete) (*memtable.Table, error) {
	return s.changeMatching(ctx, table.Delete, stmt.Target, stmt.Condition, statement.MergeClause{Action: statement.DeleteRow})
}

func (s *Session) updateRows(ctx context.Context, stmt *statement.Update) (*memtable.Table, error) {
	return s.changeMatching(ctx, table.Update, stmt.Target, stmt.Condition, statement.MergeClause{Action: statement.UpdateRow, Set: stmt.Set})
}

func (s *Session) changeMatching(ctx context.Context, operation table.Operation, target statement.Target, condition expr.Expr,
	clause statement.MergeClause,
) (*memtable.Table, error) {
	var counts rowCounts
	err := s.changeTable(ctx, target.Table, operation, func(w *tableWrite) (err error) {
		counts, err = w.changeRows(target, &analyzer.RowChanges{On: condition, Clauses: []statement.MergeClause{clause}})
		return errorUnlessChanged(counts, err)
	})
	return countsTable([]string{affectedRows}, counts.total()), err
}

func errorUnlessChanged(counts rowCounts, err error) error {
	if err == nil && counts.total() == 0 {
		return errNoChange
	}
	return err
}

func (s *Session) merge(ctx context.Context, stmt *statement.Merge) (*memtable.Table, error) {
	var counts rowCounts
	err := s.changeTable(ctx, stmt.Table, table.Merge, func(w *tableWrite) (err error) {
		if stmt.EvolveSchema {
			if err := w.evolveFor(underTables(stmt.With, stmt.Source), func(f columnar.Field) bool { return takesColumn(stmt, f.Name) }); err != nil {
				return err
			}
		}
		counts, err = w.changeRows(stmt.Target, &analyzer.RowChanges{Source: stmt.Source, On: stmt.On, Clauses: stmt.Clauses})
		return errorUnlessChanged(counts, err)
	})
	names := []string{affectedRows, updatedRows, deletedRows, insertedRows}
	return countsTable(names, counts.total(), counts[statement.UpdateRow], counts[statement.DeleteRow], counts[statement.InsertRow]), err
}

// takesColumn reports whether a clause gives the table's column of a name a value, which it may take from the source's.
func takesColumn(stmt *statement.Merge, name string) bool {
	assigns := func(item statement.SetItem) bool {
		return slices.ContainsFunc(item.Column.Parts[:min(2, len(item.Column.Parts))], func(part string) bool { return strings.EqualFold(part, name) })
	}
	return slices.ContainsFunc(stmt.Clauses, func(c statement.MergeClause) bool { return c.All || slices.ContainsFunc(c.Set, assigns) })
}

// underTables puts a plan in the scope of common tables.
func underTables(tables []*logical.With, body logical.Plan) logical.Plan {
	for _, common := range slices.Backward(tables) {
		with := *common
		with.Body = body
		body = &with
	}
	return body
}

// changeRows adds to the write's change what some clauses do to the table.
func (w *tableWrite) changeRows(target statement.Target, changes *analyzer.RowChanges) (_ rowCounts, err error) {
	if changes.Into, err = w.assignment(); err != nil {
		return rowCounts{}, err
	}
	changes.Alias, changes.Into.Exact, changes.Into.ByName = target.Alias, target.Exact, true
	changes.Rows = w.pathRows()
	q, err := w.analyze(underTables(target.With, changes))
	if err != nil {
		return rowCounts{}, err
	}
	sink := newChangeSink(w, changes)
	if err := q.write(sink); err != nil {
		return rowCounts{}, err
	}
	touched, err := sink.touchedFiles(cmp.Or(w.atPath, q.stored.rows[w.table.String()]).onlyRead())
	if err != nil {
		return rowCounts{}, err
	}
	return sink.counts, w.rewrite(inBins(touched))
}

// CountChanges is ExecuteAction for DELETE, UPDATE or MERGE. It returns the counts of the statement's result, by their
// names. Another backend's result may have none.
func (s *Session) CountChanges(ctx context.Context, sql string, stmt logical.Statement) (counts map[string]int64, err error) {
	result := s.ResultOf(stmt)
	if s.Backend != Backend(s) {
		result = &logical.Command{Statement: stmt}
	}
	q, err := s.StartAction(ctx, sql, result)
	if err != nil {
		return nil, err
	}
	batches, err := q.Collect()
	if err != nil || len(batches) == 0 || batches[0].Len == 0 {
		return nil, err
	}
	counts = map[string]int64{}
	for i, field := range q.Schema() {
		if column := batches[0].Columns[i]; field.Type.IsInteger() && !column.IsNull(0) {
			counts[field.Name] = column.Int64(0)
		}
	}
	return counts, nil
}
