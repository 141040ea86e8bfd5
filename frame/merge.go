package frame

import (
	"context"
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical/statement"
)

// A MergeWriter builds a MERGE. Its methods return changed copies. For each row, the first clause that applies decides.
type MergeWriter struct {
	source *DataFrame
	merge  statement.Merge
}

// MergeInto starts a MERGE of the frame into a table. The condition, as in Filter, pairs their rows. It knows the table
// by the last part of its name, and the frame by the name that As gave it:
//
//	changes, err := updates.As("u").MergeInto("shop.users", "users.id = u.id").
//		WhenMatched("u.deleted").Delete().
//		WhenMatched().UpdateAll().
//		WhenNotMatched().InsertAll().
//		Merge(ctx)
func (df *DataFrame) MergeInto(table string, condition expr.ColumnOrName) MergeWriter {
	s := df.step()
	merge := statement.Merge{Target: s.target(table), Source: df.plan, On: s.condition(condition)}
	return MergeWriter{s.frame(df.plan), merge}
}

// WithSchemaEvolution adds to the table the frame's columns and fields that the clauses write.
func (m MergeWriter) WithSchemaEvolution() MergeWriter {
	m.merge.EvolveSchema = true
	return m
}

// Merge runs the merge, as one commit.
func (m MergeWriter) Merge(ctx context.Context) (Changes, error) {
	s := m.source.step()
	if len(m.merge.Clauses) == 0 {
		s.refuse("A merge needs at least one of WhenMatched, WhenNotMatched and WhenNotMatchedBySource.")
	}
	return s.merge(ctx, &m.merge)
}

// A clause is one that still lacks its action.
type clause struct {
	writer MergeWriter
	statement.MergeClause
}

func (m MergeWriter) when(s *step, kind statement.Match, conditions []expr.ColumnOrName) clause {
	c := clause{writer: m, MergeClause: statement.MergeClause{When: kind}}
	for _, condition := range conditions {
		c.Condition = s.and(c.Condition, s.condition(condition))
	}
	c.writer.source = s.frame(m.source.plan)
	return c
}

func (c clause) then(action statement.Action) MergeWriter {
	c.Action = action
	c.writer.merge.Clauses = append(slices.Clip(c.writer.merge.Clauses), c.MergeClause)
	return c.writer
}

func (c clause) all() clause {
	c.All = true
	return c
}

func (c clause) setting(s *step, set map[string]expr.ColumnOrValue) clause {
	c.Set = s.setItems(set)
	c.writer.source = s.frame(c.writer.source.plan)
	return c
}

// WhenMatched is a clause for a row of the table that has a partner in the frame.
type WhenMatched struct{ clause clause }

// WhenMatched starts a clause for the pairs that meet all the conditions, if there are any.
func (m MergeWriter) WhenMatched(conditions ...expr.ColumnOrName) WhenMatched {
	return WhenMatched{m.when(m.source.step(), statement.Matched, conditions)}
}

// UpdateAll gives each column the value of the frame's column of the same name.
func (w WhenMatched) UpdateAll() MergeWriter { return w.clause.all().then(statement.UpdateRow) }

// Update sets columns, as StoredTable.Update does.
func (w WhenMatched) Update(set map[string]expr.ColumnOrValue) MergeWriter {
	return w.clause.setting(w.clause.writer.source.step(), set).then(statement.UpdateRow)
}

// Delete removes the row.
func (w WhenMatched) Delete() MergeWriter { return w.clause.then(statement.DeleteRow) }

// WhenNotMatched is a clause for a row of the frame that has no partner in the table.
type WhenNotMatched struct{ clause clause }

// WhenNotMatched starts a clause for those of the frame's rows without a partner that meet all the conditions.
func (m MergeWriter) WhenNotMatched(conditions ...expr.ColumnOrName) WhenNotMatched {
	return WhenNotMatched{m.when(m.source.step(), statement.NotMatched, conditions)}
}

// InsertAll adds the row, matching columns by name.
func (w WhenNotMatched) InsertAll() MergeWriter { return w.clause.all().then(statement.InsertRow) }

// Insert adds a row with these values. Other columns have their defaults.
func (w WhenNotMatched) Insert(values map[string]expr.ColumnOrValue) MergeWriter {
	return w.clause.setting(w.clause.writer.source.step(), values).then(statement.InsertRow)
}

// WhenNotMatchedBySource is a clause for a row of the table that has no partner in the frame.
type WhenNotMatchedBySource struct{ clause clause }

// WhenNotMatchedBySource starts a clause for those of the table's rows without a partner that meet all the conditions.
func (m MergeWriter) WhenNotMatchedBySource(conditions ...expr.ColumnOrName) WhenNotMatchedBySource {
	return WhenNotMatchedBySource{m.when(m.source.step(), statement.NotMatchedBySource, conditions)}
}

// Update sets columns, as StoredTable.Update does.
func (w WhenNotMatchedBySource) Update(set map[string]expr.ColumnOrValue) MergeWriter {
	return w.clause.setting(w.clause.writer.source.step(), set).then(statement.UpdateRow)
}

// Delete removes the row.
func (w WhenNotMatchedBySource) Delete() MergeWriter { return w.clause.then(statement.DeleteRow) }
