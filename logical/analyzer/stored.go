package analyzer

import (
	"context"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// Stored gives one query the tables and views of a catalog.Store.
type Stored interface {
	// Lookup returns nil if there is no such table or view.
	Lookup(ctx context.Context, database, name string) (*catalog.Table, error)
	// Names returns names to suggest for one that was not found.
	Names(ctx context.Context, database string) []string
	// Rows returns the rows of a table.
	Rows(table *catalog.Table) io.Table
	// KeepsHistory reports whether the tables of a format have their earlier versions.
	KeepsHistory(format string) bool
	// Parse returns the query of a view.
	Parse(view *catalog.ViewText) (logical.Plan, error)
}

// database returns the one in which names of one part are looked up.
func (s scope) database() string {
	switch {
	case len(s.storedViews) > 0:
		return s.storedViews[len(s.storedViews)-1].View.Database
	case len(s.views) > 0 && s.views[len(s.views)-1].Database != "":
		return s.views[len(s.views)-1].Database
	default:
		return s.Binder.Database
	}
}

// storedNamed resolves the name of a stored table or view, or returns nil.
func (s scope) storedNamed(parts []string) *relation {
	database, name, ok := catalog.Qualify(parts, s.database())
	if !ok || s.Stored == nil {
		return nil
	}
	if slices.ContainsFunc(s.storedViews, func(v *catalog.Table) bool { return v.Database == database && v.Name == name }) {
		s.fail("RECURSIVE_VIEW", "The view `%s.%s` would read itself.", database, name)
	}
	table, err := s.Stored.Lookup(s.ctx, database, name)
	if s.refuse(err); table == nil {
		return nil
	}
	if !slices.Equal(parts, table.FullName()) {
		return s.plan(&logical.Relation{Name: table.FullName()}) // the name under which its rows may be cached
	}
	s.refuse(table.Unreadable)
	s.noteTable(table)
	var r *relation
	if table.View != nil {
		r = s.storedView(table)
	} else {
		r = s.storedTable(table)
	}
	for i, c := range r.columns {
		s.declared[c.attr.ID] = declaration{table, &table.Columns[i]}
	}
	return s.qualified(r, table.Name)
}

// notFound returns the error for a name that means nothing.
func (s scope) notFound(parts, others []string) error {
	if database, _, ok := catalog.Qualify(parts, s.database()); ok && s.Stored != nil {
		for _, name := range s.Stored.Names(s.ctx, database) {
			others = append(others, strings.Join(append(slices.Clip(parts[:len(parts)-1]), name), "."))
		}
	}
	return s.Catalog.NotFound(strings.Join(parts, "."), others...)
}

func (s scope) noteTable(table *catalog.Table) {
	if s.replay != nil {
		if old := replayed(s, &s.replay.Tables); old.Location != table.Location || old.ID != table.ID || old.String() != table.String() {
			s.stale()
		}
	}
	if s.Inputs != nil {
		s.Inputs.Tables = append(s.Inputs.Tables, table)
	}
}

func (s scope) storedTable(table *catalog.Table) *relation {
	r := s.stored(logical.NewScan(table.String(), s.Stored.Rows(table)))
	if !slices.ContainsFunc(table.Columns, func(c catalog.Column) bool { return c.Padded }) {
		return r
	}
	items := expr.List(attributes(r.columns))
	for i, c := range table.Columns {
		if c.Padded {
			items[i] = expr.NewAlias(s.padded(items[i], c.Length), c.Name)
		}
	}
	return newRelation(&logical.Project{Items: items, Input: r.plan})
}

// storedView resolves a view's query, and gives it the columns that it had when the view was made.
func (s scope) storedView(view *catalog.Table) *relation {
	const changed = "INCOMPATIBLE_VIEW_SCHEMA_CHANGE"
	query, err := s.Stored.Parse(view.View)
	s.refuse(err)
	inner := scope{analyzer: s.analyzer, storedViews: append(slices.Clip(s.storedViews), view), replay: s.replay}
	r := inner.plan(query)
	if view.View.Outputs == nil && len(r.columns) != len(view.Columns) {
		s.fail(changed, "The query of the view `%v` now has %d columns, not %d. Create the view again.", view, len(r.columns), len(view.Columns))
	}
	items := make([]expr.Expr, len(view.Columns))
	for i, c := range view.Columns {
		place := i
		if outputs := view.View.Outputs; outputs != nil {
			same := func(name string) bool { return strings.EqualFold(name, outputs[i]) }
			found, repeats := keep(r.columns, func(c *column) bool { return same(c.name) }), len(keep(outputs, same))
			if len(found) != repeats {
				s.fail(changed, "The query of the view `%v` no longer has the column `%s`. Create the view again.", view, outputs[i])
			}
			place = slices.Index(r.columns, found[len(keep(outputs[:i], same))])
		}
		items[i] = expr.NewAlias(s.cast(r.columns[place].attr, c.Type), c.Name)
	}
	return newRelation(&logical.Project{Items: items, Input: r.plan})
}

// checkStorable refuses a temporary view, function or variable in the definition of something stored.
func (s scope) checkStorable(kind, name string) {
	if len(s.storedViews) > 0 {
		s.fail("INVALID_TEMP_OBJ_REFERENCE", "`%v` is to be stored, so it cannot use the temporary %s `%s`.", s.storedViews[0], kind, name)
	}
}

// seesTemporary is false inside a stored view or function, which means the same in every session.
func (s scope) seesTemporary() bool {
	if len(s.storedViews) == 0 {
		return true
	}
	innermost := s.storedViews[len(s.storedViews)-1]
	return innermost == s.DefiningStored || innermost == s.defining
}

// A declaration is the column of a stored table that an attribute comes from.
type declaration struct {
	table  *catalog.Table
	column *catalog.Column
}

// inStoredTable returns the columns of the table that has a name of two or three parts.
func (a *analyzer) inStoredTable(columns []*column, parts []string) []*column {
	database, name, ok := catalog.Qualify(parts, "")
	return keep(inTable(columns, name), func(c *column) bool {
		table := a.declared[c.attr.ID].table
		return ok && table != nil && table.Database == database && table.Name == name
	})
}

// padded returns a string with spaces added up to a length.
func (a *analyzer) padded(text expr.Expr, length int) expr.Expr {
	return a.call("rpad", text, a.call("greatest", a.call("length", text), expr.IntLiteral(columnar.Int, int64(length))))
}

var comparisons = []string{"=", "==", "<=>", "!=", "<>", "<", "<=", ">", ">=", "in", "between"}

// padComparison makes the operands equally long where a CHAR column is compared
// with constants or with other such columns, so that its padding does not count.
func (a *analyzer) padComparison(call *expr.Invoke) {
	if len(a.declared) == 0 || !slices.Contains(comparisons, call.Name) {
		return
	}
	lengths, hasChar := make([]int, len(call.Args)), false
	for i, arg := range call.Args {
		attr, _ := arg.(*expr.Attribute)
		if attr != nil && a.declared[attr.ID].column != nil && a.declared[attr.ID].column.Padded {
			lengths[i], hasChar = a.declared[attr.ID].column.Length, true
		} else if !expr.IsFoldable(arg) || arg.Type().Kind != columnar.KindString && arg.Type().Kind != columnar.KindVoid {
			return
		}
	}
	if !hasChar {
		return
	}
	for i, arg := range call.Args {
		if lengths[i] > 0 {
			continue
		}
		if length := a.constant(a.call("length", arg)); !length.IsNull(0) {
			lengths[i] = int(length.Int64(0))
		}
	}
	for i, longest := 0, slices.Max(lengths); i < len(lengths); i++ {
		if lengths[i] < longest {
			call.Args[i] = a.padded(call.Args[i], longest)
		}
	}
}

// CheckDistinct refuses names that repeat, in any case.
func CheckDistinct(names []string) error {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[strings.ToLower(name)] {
			return sqlerr.New(sqlerr.ColumnAlreadyExists, "The column `%s` appears twice. Rename one.", name)
		}
		seen[strings.ToLower(name)] = true
	}
	return nil
}

// definition resolves the query of a stored view that is being made.
func (s scope) definition(p logical.Plan) *relation {
	view := s.DefiningStored
	s.storedViews = []*catalog.Table{view}
	r := s.plan(p)
	if view.Columns != nil && len(view.Columns) != len(r.columns) {
		s.fail(arityCondition("CREATE_VIEW_COLUMN_ARITY_MISMATCH", len(r.columns), len(view.Columns)),
			"The view `%v` names %d columns, but its query has %d.", view, len(view.Columns), len(r.columns))
	}
	for _, c := range r.columns {
		if view.Columns == nil && s.unnamed[c.attr.ID] {
			s.fail("CREATE_PERMANENT_VIEW_WITHOUT_ALIAS", "The column `%s` of the view `%v` needs a name. Give it one with AS.", c.name, view)
		}
	}
	return r
}

// noteTitle notes whether an item of a select list was named by spelling out its expression.
func (a *analyzer) noteTitle(e expr.Expr, it *item) {
	_, isName := e.(*expr.Name)
	_, isConstant := e.(*expr.Literal)
	if a.DefiningStored != nil && !isName && !isConstant && it.name == a.spell(e) {
		a.unnamed[it.attr.ID] = true
	}
}
