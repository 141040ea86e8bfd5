package frame

import (
	"context"
	"maps"
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
)

// Changes count the rows that a call changed in a table.
type Changes struct{ Updated, Deleted, Inserted int64 }

// A StoredTable is a table of the warehouse whose rows are to be changed. Each call is one commit.
type StoredTable struct {
	session *Session
	name    string
}

// ForName is Session.ForName in the default session.
func ForName(name string) StoredTable { return Default().ForName(name) }

// ForName returns the table of a name, as Delta's DeltaTable.forName does:
//
//	changes, err := session.ForName("users").Delete(ctx, expr.Col("id").Eq(7))
func (s *Session) ForName(name string) StoredTable { return StoredTable{s, name} }

// Delete removes the rows that meet a condition, which is as in DataFrame.Filter.
func (t StoredTable) Delete(ctx context.Context, condition expr.ColumnOrName) (Changes, error) {
	s := t.session.step()
	counts, err := s.change(ctx, &statement.Delete{Target: s.target(t.name), Condition: s.condition(condition)})
	return Changes{Deleted: counts["num_affected_rows"]}, err
}

// Update gives new values to the rows that meet a condition. Set has a value or an expr.Column for each column,
// or field of a struct, that changes.
func (t StoredTable) Update(ctx context.Context, condition expr.ColumnOrName, set map[string]expr.ColumnOrValue) (Changes, error) {
	s := t.session.step()
	counts, err := s.change(ctx, &statement.Update{Target: s.target(t.name), Condition: s.condition(condition), Set: s.setItems(set)})
	return Changes{Updated: counts["num_affected_rows"]}, err
}

// Optimize merges the table's small files, and changes no row.
func (t StoredTable) Optimize(ctx context.Context) error {
	s := t.session.step()
	_, err := s.change(ctx, &statement.Optimize{Table: s.relation(t.name)})
	return err
}

func (s *step) target(name string) statement.Target {
	return statement.Target{Table: s.relation(name), Exact: true}
}

func (s *step) condition(arg expr.ColumnOrName) expr.Expr { return expr.Unaliased(s.selected(arg)) }

func (s *step) setItems(set map[string]expr.ColumnOrValue) (items []statement.SetItem) {
	if len(set) == 0 {
		s.refuse("There is no column to set.")
	}
	for _, name := range slices.Sorted(maps.Keys(set)) {
		items = append(items, statement.SetItem{Column: s.name(name), Value: s.value(set[name])})
	}
	return items
}

// change runs a statement, unless building it has failed.
func (s *step) change(ctx context.Context, stmt logical.Statement) (map[string]int64, error) {
	if err := s.frame(nil).err; err != nil {
		return nil, s.session.engine.FailAction(ctx, s.text, err)
	}
	return s.session.engine.CountChanges(ctx, s.text, stmt)
}

// Upsert updates the table's rows that have the keys of one of the frame's, and inserts the frame's other rows.
// Columns match by name, and a null key equals a null. With the option "mergeSchema", the table gains the columns
// that it lacks. Two rows of the frame for one of the table are an error.
func (w Writer) Upsert(ctx context.Context, table string, keys ...string) (Changes, error) {
	const target, source = "target", "source"
	s := w.df.step()
	options := io.NewOptions(w.to.Options)
	merge := statement.Merge{
		Target: s.target(table), Source: &logical.Alias{Name: source, Input: w.df.plan}, EvolveSchema: options.Bool("mergeSchema", false),
		Clauses: []statement.MergeClause{
			{When: statement.Matched, Action: statement.UpdateRow, All: true},
			{When: statement.NotMatched, Action: statement.InsertRow, All: true},
		},
	}
	merge.Alias = target
	if s.check(options.Err()); len(keys) == 0 || len(w.to.Target.PartitionBy) > 0 || w.to.Target.Mode == Overwrite {
		s.refuse("Upsert needs at least one key, and takes neither PartitionBy nor the mode Overwrite.")
	}
	for _, key := range keys {
		in := func(side string) expr.Expr {
			return &expr.Name{Parts: append([]string{side}, s.name(key).Parts...), Origin: s.origin}
		}
		merge.On = s.and(merge.On, &expr.Invoke{Name: "<=>", Args: []expr.Expr{in(target), in(source)}, Origin: s.origin})
	}
	return s.merge(ctx, &merge)
}

// and joins two conditions, of which the first may be nil.
func (s *step) and(a, b expr.Expr) expr.Expr {
	if a == nil {
		return b
	}
	return &expr.Invoke{Name: "and", Args: []expr.Expr{a, b}, Origin: s.origin}
}

func (s *step) merge(ctx context.Context, stmt *statement.Merge) (Changes, error) {
	counts, err := s.change(ctx, stmt)
	return Changes{Updated: counts["num_updated_rows"], Deleted: counts["num_deleted_rows"], Inserted: counts["num_inserted_rows"]}, err
}
