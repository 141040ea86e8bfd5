package analyzer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
)

// named resolves the name of a common table, a view, a stored table or files.
func (s scope) named(parts []string) *relation {
	if len(parts) == 2 && s.IsFormat(parts[0]) {
		if r := s.storedNamed(parts); r != nil {
			return r
		}
		read := &logical.Read{Format: strings.ToLower(parts[0]), Paths: parts[1:]}
		return s.read(read, tableKey{format: read.Format, path: parts[1]})
	}
	name, _ := catalog.ViewName(parts)
	var common []string
	for table := s.common; table != nil && len(parts) == 1; table = table.parent {
		if strings.EqualFold(table.Name, name) {
			return s.qualified(s.readCommon(table), name)
		}
		common = append(common, table.Name)
	}
	view := s.temporaryView(parts)
	if view == nil {
		r := s.storedNamed(parts)
		if r == nil {
			s.refuse(s.notFound(parts, common))
		}
		return r
	}
	s.checkStorable("view", view.Name)
	replaced := s.Defining != nil && strings.EqualFold(name, s.Defining.Name) && !s.innermostView().Pins(name)
	if replaced || slices.Contains(s.views, view) {
		s.fail("RECURSIVE_VIEW", "The view `%s` would read itself.", view.Name)
	}
	s.noteView(view)
	inner := scope{analyzer: s.analyzer, views: append(slices.Clip(s.views), view), replay: s.replay}
	r, own := inner.plan(view.Plan), parts[len(parts)-1]
	if len(parts) > 1 { // so that global_temp.view.column finds them
		global := &catalog.Table{Database: catalog.GlobalDatabase, Name: strings.ToLower(own)}
		for _, c := range r.columns {
			s.declared[c.attr.ID] = declaration{global, s.declared[c.attr.ID].column}
		}
	}
	return s.qualified(r, own)
}

// innermostView returns the temporary view whose plan is being resolved, or nil.
func (s scope) innermostView() *catalog.View {
	if len(s.views) == 0 {
		return nil
	}
	return s.views[len(s.views)-1]
}

// temporaryView returns the one that a name means here, or nil.
func (s scope) temporaryView(parts []string) *catalog.View {
	name, mayBeView := catalog.ViewName(parts)
	if !mayBeView || !s.seesTemporary() {
		return nil
	}
	return s.Catalog.View(name, s.innermostView())
}

// A tableKey identifies what has been opened, so that a query opens it once.
type tableKey struct {
	read         *logical.Read
	format, path string
}

func (s scope) read(n *logical.Read, key tableKey) *relation {
	table := s.tables[key]
	if s.replay != nil {
		table = replayed(s, &s.replay.Sources).Table
	} else if table == nil {
		var err error
		table, err = s.Open(s.ctx, n)
		s.refuse(err)
		s.tables[key] = table
	}
	if s.Inputs != nil {
		s.Inputs.Sources = append(s.Inputs.Sources, Source{n, table})
	}
	return s.stored(logical.NewScan(strings.TrimSpace(n.Format+" "+strings.Join(n.Paths, ", ")), table))
}

// stored returns the relation of a leaf whose column names come from data.
func (a *analyzer) stored(p logical.Plan) *relation {
	r := newRelation(p)
	first := make(map[string]*column, len(r.columns))
	for _, c := range r.columns {
		key := strings.ToLower(c.name)
		if twin := first[key]; twin != nil {
			a.caseTwins[c.attr.ID], a.caseTwins[twin.attr.ID] = true, true
		}
		first[key] = c
	}
	return r
}

// qualified returns a relation whose columns all belong to one table.
func (s scope) qualified(r *relation, table string) *relation {
	columns := make([]*column, len(r.columns))
	for i, c := range r.columns {
		columns[i] = &column{table, c.name, c.attr}
	}
	return &relation{plan: r.plan, columns: columns, hint: cmp.Or(s.hints[strings.ToLower(table)], r.hint)}
}

func (s scope) alias(n *logical.Alias) *relation {
	inner := s
	if n.Name != "" {
		inner.hints = nil
	}
	if values, ok := n.Input.(*logical.InlineTable); ok && n.Columns != nil && len(values.Rows[0]) != len(n.Columns) {
		s.fail("INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH", "VALUES has %d columns, but %d names.", len(values.Rows[0]), len(n.Columns))
	}
	return s.qualified(s.renamed(inner.plan(n.Input), n.Columns), n.Name)
}

// renamed gives the columns new names, unless there are none.
func (a *analyzer) renamed(r *relation, names []string) *relation {
	if names == nil {
		return r
	}
	if len(names) != len(r.columns) {
		a.fail("ASSIGNMENT_ARITY_MISMATCH", "There are %d names for %d columns.", len(names), len(r.columns))
	}
	items := make([]expr.Expr, len(names))
	for i, name := range names {
		items[i] = expr.NewAlias(r.columns[i].attr, name)
	}
	renamed := newRelation(&logical.Project{Items: items, Input: r.plan})
	renamed.hint = r.hint
	return renamed
}

func (s scope) inlineTable(n *logical.InlineTable) *relation {
	const invalid = "INVALID_INLINE_TABLE"
	r, width := s.resolver(noColumns()), len(n.Rows[0])
	cells := make([][]expr.Expr, width)
	for i, row := range n.Rows {
		if len(row) != width {
			s.fail(invalid+".NUM_COLUMNS_MISMATCH", "Row %d of VALUES has %d columns, but the first has %d.", i+1, len(row), width)
		}
		for j, cell := range row {
			cells[j] = append(cells[j], r.value(cell))
		}
	}
	values := &logical.Values{Rows: &columnar.Batch{Len: len(n.Rows)}}
	for j, cells := range cells {
		t := coerce.WithoutParsing(expr.Types(cells)...)
		if t == nil {
			s.fail(invalid+".INCOMPATIBLE_TYPES_IN_INLINE_TABLE", "The values in column %d of VALUES have no common type.", j+1)
		}
		vector := columnar.NewBuilder(t)
		for _, cell := range cells {
			if cell.Type().Kind == columnar.KindVoid && expr.IsFoldable(cell) {
				vector.AppendNull()
				continue
			}
			value := s.constant(s.cast(cell, t))
			if value == nil {
				s.fail(invalid+".CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE", "VALUES can hold only constants, not %s.", cell)
			}
			vector.AppendRow(value, 0)
		}
		values.Columns = append(values.Columns, expr.NewAttribute(fmt.Sprint("col", j+1), t))
		values.Rows.Columns = append(values.Rows.Columns, vector.Finish())
	}
	return newRelation(values)
}
