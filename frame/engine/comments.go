package engine

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
)

// columns returns the result's columns. One that only passes on a table's column, perhaps renamed, has its comment.
func (q *Query) columns() []table.Column {
	comments := map[expr.ID]string{}
	commentTracer{comments, map[logical.Plan]bool{}, map[expr.ID]logical.Plan{}}.visit(q.analyzed)
	columns := table.ColumnsOf(q.Schema())
	for i, attribute := range q.analyzed.Output() {
		columns[i].Comment = comments[attribute.ID]
	}
	return columns
}

// A commentTracer follows comments from the tables to a plan's columns.
type commentTracer struct {
	comments map[expr.ID]string
	seen     map[logical.Plan]bool
	shared   map[expr.ID]logical.Plan // the definition of each Let
}

func (t commentTracer) visit(p logical.Plan) {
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
	switch comments := t.comments; p := p.(type) {
	case *logical.Ref:
		if definition := t.shared[p.ID]; definition != nil {
			defined := definition.Output()
			for i, position := range p.Positions {
				comments[p.Columns[i].ID] = comments[defined[position].ID]
			}
		}
	case *logical.Scan:
		rows, isStored := p.Table.(*tableRows)
		for i, position := range p.Positions {
			if isStored && position < len(rows.schema.Columns) {
				comments[p.Columns[i].ID] = rows.schema.Columns[position].Comment
			}
		}
	case *logical.Project:
		for i, attribute := range p.Output() {
			if source, ok := expr.Unaliased(p.Items[i]).(*expr.Attribute); ok {
				comments[attribute.ID] = comments[source.ID]
			}
		}
	}
}
