package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// RowChanges is the unresolved plan of what DELETE, UPDATE or MERGE does to a table. It has a row for each
// row of the table that a clause applies to or that the source matches, and for each row to insert.
type RowChanges struct {
	// Into says how values are stored. It has no Input.
	Into  Assignment
	Alias string
	// Rows reads the table, unless it is nil and the catalog has that.
	Rows logical.Plan
	// Source is nil for DELETE and UPDATE, whose rows are those that meet On, or all if that is nil too.
	Source  logical.Plan
	On      expr.Expr
	Clauses []statement.MergeClause
}

// The columns of RowChanges. Those of the new row follow, unless every clause deletes.
const (
	ChangedFile   = iota // the io.FileKey of the table's row, or null for a row to insert
	ChangedRow           // its io.RowIndex
	ChangeClause         // the place of the clause that applies, or null
	ChangeColumns        // how many these are
)

// Output implements logical.Plan.
func (n *RowChanges) Output() []*expr.Attribute { return nil }

// Children implements logical.Plan.
func (n *RowChanges) Children() []logical.Plan {
	if n.Source == nil {
		return nil
	}
	return []logical.Plan{n.Source}
}

// MapExprs implements logical.Plan.
func (n *RowChanges) MapExprs(func(expr.Expr) expr.Expr) logical.Plan { return n }

// WithChildren implements logical.Plan.
func (n *RowChanges) WithChildren(c []logical.Plan) logical.Plan {
	changed := *n
	if len(c) > 0 {
		changed.Source = c[0]
	}
	return &changed
}

func (n *RowChanges) String() string { return "RowChanges " + n.Into.Table.String() }

func (n *RowChanges) has(kind statement.Match) bool {
	return slices.ContainsFunc(n.Clauses, func(c statement.MergeClause) bool { return c.When == kind })
}

// WritesRows reports whether the plan has the columns of new rows.
func (n *RowChanges) WritesRows() bool {
	return slices.ContainsFunc(n.Clauses, func(c statement.MergeClause) bool { return c.Action != statement.DeleteRow })
}

// NeedsSingleMatch reports whether a row of the table that several of the source match is an error.
// As in Spark it is, unless matching rows are left alone or all deleted.
func (n *RowChanges) NeedsSingleMatch() bool {
	return n.Source != nil && slices.ContainsFunc(n.Clauses, func(c statement.MergeClause) bool {
		return c.When == statement.Matched && (c.Action != statement.DeleteRow || c.Condition != nil)
	})
}

// A merging is the state of resolving RowChanges.
type merging struct {
	scope
	*RowChanges
	target, source *relation
	// rows are those of the join. Each of the three kinds of clause sees them through another relation, and is for those that meet its test.
	rows  logical.Plan
	sees  [3]*relation
	tests [3]expr.Expr
	// file and index say where the table's row is.
	file, index expr.Expr
}

func (s scope) rowChanges(n *RowChanges) *relation {
	m := &merging{scope: s, RowChanges: n}
	m.checkReachable()
	if n.Rows != nil {
		m.target = s.node(n.Rows)
	} else if m.target = s.storedNamed(n.Into.Table.FullName()); m.target == nil {
		s.refuse(s.notFound(n.Into.Table.FullName(), nil))
	}
	m.target = s.qualified(m.target, cmp.Or(n.Alias, n.Into.Table.Name))
	m.file = s.metadataColumn(metadataKey{plan: m.target.plan, column: io.FileKey})
	m.index = s.metadataColumn(metadataKey{plan: m.target.plan, column: io.RowIndex})
	if n.Source == nil {
		m.filterTarget()
	} else {
		m.joinSource()
	}

	chosen := expr.NewAlias(m.chosenClause(), "clause")
	clause := expr.Output(chosen)
	wanted := s.call("isnotnull", clause)
	if n.NeedsSingleMatch() {
		wanted = s.call("or", wanted, m.tests[statement.Matched])
	}
	items := []expr.Expr{ChangedFile: expr.NewAlias(m.file, "file"), ChangedRow: expr.NewAlias(m.index, "row"), ChangeClause: clause}
	if n.WritesRows() {
		items = append(items, m.newRow(clause)...)
	}
	return newRelation(&logical.Project{Items: items, Input: &logical.Filter{Condition: wanted, Input: extended(m.rows, chosen)}})
}

// checkReachable refuses a clause that follows one of its kind without a condition.
func (m *merging) checkReachable() {
	conditions := [...]sqlerr.Condition{
		statement.Matched:            "NON_LAST_MATCHED_CLAUSE_OMIT_CONDITION",
		statement.NotMatched:         "NON_LAST_NOT_MATCHED_BY_TARGET_CLAUSE_OMIT_CONDITION",
		statement.NotMatchedBySource: "NON_LAST_NOT_MATCHED_BY_SOURCE_CLAUSE_OMIT_CONDITION",
	}
	var covered [len(conditions)]bool
	for _, c := range m.Clauses {
		if covered[c.When] {
			m.fail(conditions[c.When], "Of several clauses for the same kind of row, only the last can be without a condition.")
		}
		covered[c.When] = c.Condition == nil
	}
}

func (m *merging) condition(input *relation, e expr.Expr) expr.Expr {
	defer m.leave(m.enter(exprOrigin(e)))
	return m.predicate(m.resolver(input).scalar(e, "The condition of a change"), sqlerr.DatatypeMismatch+".FILTER_NOT_BOOLEAN")
}

func (m *merging) filterTarget() {
	m.sees[statement.Matched], m.tests[statement.Matched] = m.target, expr.BoolLiteral(true)
	if m.rows = m.target.plan; m.On != nil {
		m.rows = &logical.Filter{Condition: m.condition(m.target, m.On), Input: m.rows}
	}
}

func (m *merging) joinSource() {
	m.source = m.plan(m.Source)
	marker := expr.NewAlias(expr.BoolLiteral(true), "in_source")
	join := &logical.Join{Type: logical.InnerJoin, Left: m.target.plan, Right: extended(m.source.plan, marker), RightHint: m.source.hint}
	both := &relation{plan: join, columns: slices.Concat(m.target.columns, m.source.columns), hidden: m.source.hidden}
	join.Condition = m.joinCondition(both, m.On)
	m.rows, m.sees = join, [...]*relation{statement.Matched: both, statement.NotMatched: m.source, statement.NotMatchedBySource: m.target}

	switch matched, inserts, bySource := m.has(statement.Matched), m.has(statement.NotMatched), m.has(statement.NotMatchedBySource); {
	case !matched && !bySource:
		join.Type, join.Left, join.Right, join.LeftHint, join.RightHint = logical.AntiJoin, join.Right, join.Left, join.RightHint, join.LeftHint
		m.file, m.index = expr.Null(columnar.String), expr.Null(columnar.BigInt)
	case inserts && bySource:
		join.Type = logical.FullJoin
	case inserts:
		join.Type = logical.RightJoin
	case bySource:
		join.Type = logical.LeftJoin
	}
	m.tests[statement.Matched] = m.call("and", m.call("isnotnull", m.index), m.call("isnotnull", expr.Output(marker)))
	m.tests[statement.NotMatched] = m.call("isnull", m.index)
	m.tests[statement.NotMatchedBySource] = m.call("isnull", expr.Output(marker))
}

func clauseNumber(i int) expr.Expr { return expr.IntLiteral(columnar.Int, int64(i)) }

// chosenClause returns the place of the first clause that applies to a row. A condition sees only rows of its clause's kind.
func (m *merging) chosenClause() expr.Expr {
	var branches [len(m.tests)][]expr.Expr
	for i, c := range m.Clauses {
		condition := expr.Expr(expr.BoolLiteral(true))
		if c.Condition != nil {
			condition = m.condition(m.sees[c.When], c.Condition)
		}
		branches[c.When] = append(branches[c.When], condition, clauseNumber(i))
	}
	var byKind []expr.Expr
	for kind, own := range branches {
		if own != nil {
			byKind = append(byKind, m.tests[kind], m.call("when", own...))
		}
	}
	return m.call("when", byKind...)
}

// newRow returns each column's value under the clause that applies.
func (m *merging) newRow(clause expr.Expr) []expr.Expr {
	branches := make([][]expr.Expr, len(m.Into.Columns))
	for i, c := range m.Clauses {
		if c.Action == statement.DeleteRow {
			continue
		}
		for position, value := range m.valuesOf(c) {
			branches[position] = append(branches[position], m.call("=", clause, clauseNumber(i)), value)
		}
	}
	row := make([]expr.Expr, len(branches))
	for position, own := range branches {
		column := &m.Into.Columns[position]
		value := own[1]
		if m.Source != nil {
			value = m.cast(m.call("when", own...), column.Type)
		}
		row[position] = expr.NewAlias(value, column.Name)
	}
	return row
}

// valuesOf returns the row that a clause writes.
func (m *merging) valuesOf(c statement.MergeClause) []expr.Expr {
	values := make([]expr.Expr, len(m.Into.Columns))
	for position := range values {
		column := &m.Into.Columns[position]
		switch from := withName(m.sourceColumns(), column.Name); {
		case c.All && len(from) > 0:
			values[position] = m.assigned(m.only(from, column.Name).attr, &m.Into, column)
		case c.All && !m.Into.Evolving:
			m.fail(sqlerr.UnresolvedColumn+".WITH_SUGGESTION", "The source has no column `%s` for * to take.%s", column.Name, sqlerr.Suggest(column.Name, m.source.names()))
		}
	}
	var paths [][]string
	for _, item := range c.Set {
		outer := m.enter(item.Column.Origin)
		position, path := m.assignee(item.Column)
		paths = m.checkDisjoint(paths, append([]string{m.Into.Columns[position].Name}, path...))
		values[position] = m.set(c, position, values[position], path, item.Value)
		m.leave(outer)
	}
	for position, value := range values {
		if value == nil {
			values[position] = m.unassigned(c, position)
		}
	}
	return values
}

func (m *merging) sourceColumns() []*column {
	if m.source == nil {
		return nil
	}
	return m.source.columns
}

// unassigned returns the value of a column that a clause does not mention.
func (m *merging) unassigned(c statement.MergeClause, position int) expr.Expr {
	column := &m.Into.Columns[position]
	old := withName(m.target.columns, column.Name)
	switch {
	case c.Action == statement.InsertRow || len(old) == 0:
		return m.defaultOf(&m.Into, column)
	case old[0].attr.DataType.Equal(column.Type):
		return old[0].attr
	default: // The statement has added fields.
		return m.assigned(old[0].attr, &m.Into, column)
	}
}

// assignee returns the column that the left side of an assignment names, and the path of fields inside it.
func (m *merging) assignee(name *expr.Name) (position int, path []string) {
	columns, parts := m.Into.Columns, name.Parts
	if len(parts) > 1 && strings.EqualFold(parts[0], cmp.Or(m.Alias, m.Into.Table.Name)) && table.Find(columns, parts[1]) >= 0 {
		parts = parts[1:]
	}
	if position = table.Find(columns, parts[0]); position < 0 {
		m.fail(sqlerr.UnresolvedColumn+".WITH_SUGGESTION", "The table `%v` has no column `%s`.%s", m.Into.Table, name, sqlerr.Suggest(parts[len(parts)-1], table.NamesOf(columns)))
	}
	return position, parts[1:]
}

// checkDisjoint adds a path to those that a clause assigns.
func (m *merging) checkDisjoint(paths [][]string, path []string) [][]string {
	for _, other := range paths {
		if n := min(len(other), len(path)); slices.EqualFunc(other[:n], path[:n], strings.EqualFold) {
			m.fail(sqlerr.DatatypeMismatch+".INVALID_ROW_LEVEL_OPERATION_ASSIGNMENTS", "`%s` is given two values.", strings.Join(path[:n], "."))
		}
	}
	return append(paths, path)
}

// set returns a column's value once it, or the field at a path in it, is assigned. Earlier is its value so far, or nil.
func (m *merging) set(c statement.MergeClause, position int, earlier expr.Expr, path []string, source expr.Expr) expr.Expr {
	column := &m.Into.Columns[position]
	if len(path) == 0 && isDefault(source) && len(m.sees[c.When].named(defaultWord)) == 0 {
		return m.defaultOf(&m.Into, column)
	}
	value := m.resolver(m.sees[c.When]).scalar(source, "An assignment")
	if len(path) == 0 {
		return m.assigned(value, &m.Into, column)
	}
	if c.Action == statement.InsertRow {
		m.fail(sqlerr.DatatypeMismatch+".INVALID_ROW_LEVEL_OPERATION_ASSIGNMENTS", "INSERT takes whole columns, not the field `%s.%s`.", column.Name, path[0])
	}
	if earlier == nil {
		earlier = m.unassigned(c, position)
	}
	return m.withField(earlier, column.Name, path, value)
}

// withField returns a struct with another value at a path. As in Spark, a null struct becomes one whose other fields are null.
func (m *merging) withField(record expr.Expr, name string, path []string, value expr.Expr) expr.Expr {
	if len(path) == 0 {
		return m.assigned(value, &m.Into, &table.Column{Name: name, Type: record.Type()})
	}
	if record.Type().Kind != columnar.KindStruct {
		m.fail(sqlerr.DatatypeMismatch+".INVALID_ROW_LEVEL_OPERATION_ASSIGNMENTS", "`%s` is %v, so it has no field `%s` to set.", name, record.Type(), path[0])
	}
	fields := record.Type().Fields
	chosen := m.fieldIndex(fields, path[0])
	var args []expr.Expr
	for i, f := range fields {
		field := expr.Expr(&expr.GetField{Input: record, Index: i})
		if i == chosen {
			field = m.withField(field, name+"."+f.Name, path[1:], value)
		}
		args = append(args, expr.StringLiteral(f.Name), field)
	}
	return m.call("named_struct", args...)
}
