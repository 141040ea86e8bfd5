package engine

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
)

// columns returns the result's columns. One that only passes on a table's column, perhaps renamed, has its comment.
func (q *Query) columns() []table.Column {
	comments := map[expr.ID]string{}
	noteComments(q.analyzed, comments, map[logical.Plan]bool{})
	columns := table.ColumnsOf(q.Schema())
	for i, attribute := range q.analyzed.Output() {
		columns[i].Comment = comments[attribute.ID]
	}
	return columns
}

func noteComments(p logical.Plan, comments map[expr.ID]string, seen map[logical.Plan]bool) {
	if seen[p] {
		return
	}
	seen[p] = true
	for _, child := range p.Children() {
		noteComments(child, comments, seen)
	}
	switch p := p.(type) {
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
