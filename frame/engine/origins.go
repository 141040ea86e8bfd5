package engine

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
)

// columns returns the result's columns. One that only passes on a table's column, perhaps renamed, has its comment.
func (q *Query) columns() []table.Column {
	columns := table.ColumnsOf(q.Schema())
	for i, origin := range q.origins() {
		columns[i].Comment = origin.Comment
	}
	return columns
}

// boundedColumns is columns with the lengths of CHAR and VARCHAR too.
func (q *Query) boundedColumns() []table.Column {
	columns := q.columns()
	for i, origin := range q.origins() {
		columns[i].Length, columns[i].Padded = origin.Length, origin.Padded
	}
	return columns
}

// origins returns, for each column of the result, the table's column that it passes on, or the zero value.
func (q *Query) origins() (origins []table.Column) {
	tracer := originTracer{map[expr.ID]table.Column{}, map[logical.Plan]bool{}, map[expr.ID]logical.Plan{}}
	tracer.visit(q.analyzed)
	for _, attribute := range q.analyzed.Output() {
		origins = append(origins, tracer.origins[attribute.ID])
	}
	return origins
}

// An originTracer follows the tables' columns through a plan.
type originTracer struct {
	origins map[expr.ID]table.Column
	seen    map[logical.Plan]bool
	shared  map[expr.ID]logical.Plan // the definition of each Let
}

func (t originTracer) visit(p logical.Plan) {
	if t.seen[p] {
		return
	}
	t.seen[p] = true
	if let, ok := p.(*logical.Let); ok {
		t.shared[let.ID] = let.Definition
	}
	for _, child := range p.Children() {
		t.visit(child)
	}
	switch origins := t.origins; p := p.(type) {
	case *logical.Ref:
		if definition := t.shared[p.ID]; definition != nil {
			defined := definition.Output()
			for i, position := range p.Positions {
				origins[p.Columns[i].ID] = origins[defined[position].ID]
			}
		}
	case *logical.Scan:
		rows, isStored := p.Table.(*tableRows)
		for i, position := range p.Positions {
			if isStored && position < len(rows.schema.Columns) {
				origins[p.Columns[i].ID] = rows.schema.Columns[position]
			}
		}
	case *logical.Project:
		scan, _ := p.Input.(*logical.Scan)
		for i, attribute := range p.Output() {
			if source, ok := expr.Unaliased(p.Items[i]).(*expr.Attribute); ok {
				origins[attribute.ID] = origins[source.ID]
			} else if scan != nil && i < len(scan.Columns) && origins[scan.Columns[i].ID].Padded {
				origins[attribute.ID] = origins[scan.Columns[i].ID] // the analyzer pads a CHAR right above its scan
			}
		}
	}
}
