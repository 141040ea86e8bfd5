package optimizer

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// leastRowsFetchedLate is the size from which a table has many more pages than a top-k has rows.
const leastRowsFetchedLate = 1 << 20

// fetchLate picks a top-k's rows by the columns that decide, and reads the other columns for those rows alone.
// Otherwise every row that leads for a while costs a page of each column.
//
//	TopK 10 x (Scan x, y)  =>  TopK 10 x (Join on row key (Scan y) (TopK 10 x (Scan x)))
func (o *Optimizer) fetchLate(top *logical.TopK) logical.Plan {
	if top.N > io.MostListedValues || logical.AnyExpr(top, expr.IsVolatile) {
		return top
	}
	project, ok := top.Input.(*logical.Project)
	if !ok {
		project = &logical.Project{Items: expr.List(top.Output()), Input: top.Input}
	}
	if logical.AnyExpr(project, expr.IsVolatile) {
		return top
	}
	below := top.MapExprs(rewrite.Definitions(project.Items).Apply).WithChildren(project.Children())
	if fetched := o.joinLateColumns(below.(*logical.TopK)); fetched != nil {
		return project.WithChildren([]logical.Plan{fetched})
	}
	return top
}

// joinLateColumns returns nil unless the top-k reads a table that would gain. Ties go by the table's order.
func (o *Optimizer) joinLateColumns(top *logical.TopK) logical.Plan {
	source := top.Input
	var terms []expr.Expr
	if filter, ok := source.(*logical.Filter); ok {
		source, terms = filter.Input, expr.Conjuncts(filter.Condition)
	}
	scan, ok := source.(*logical.Scan)
	if !ok {
		return nil
	}
	if table, ok := scan.Table.(io.Fetchable); !ok || !table.FetchesRows() {
		return nil
	}
	deciding := rewrite.Together(append(expr.List(top.Keys), terms...))
	early, late := splitScan(scan, deciding)
	if len(late.Columns) == 0 || o.model.Rows(scan) < leastRowsFetchedLate {
		return nil
	}
	rowKey := addRowKey(early)
	keys := append(slices.Clip(top.Keys), expr.Ascending(rowKey))
	picked := &logical.TopK{Keys: keys, N: top.N, Input: rewrite.Filter(terms, early)}
	whole := rewrite.Join(logical.InnerJoin, late, picked, o.builder.Call("=", addRowKey(late), rowKey))
	return &logical.TopK{Keys: keys, N: top.N, Input: whole}
}

// splitScan leaves to a second scan the stored columns that an expression does not read.
func splitScan(scan *logical.Scan, e expr.Expr) (early, late *logical.Scan) {
	early = &logical.Scan{Table: scan.Table, Name: scan.Name}
	late = &logical.Scan{Table: scan.Table, Name: scan.Name}
	schema := scan.Table.Schema()
	for i, column := range scan.Columns {
		part := late
		if _, isMetadata := io.MetadataAt(schema, scan.Positions[i]); isMetadata || rewrite.Reads(e, expr.IDSet{column.ID: true}) {
			part = early
		}
		part.Columns = append(part.Columns, column)
		part.Positions = append(part.Positions, scan.Positions[i])
	}
	return early, late
}

func addRowKey(scan *logical.Scan) *expr.Attribute {
	field := io.RowKey.Field()
	key := expr.NewAttribute(field.Name, field.Type)
	scan.Columns = append(scan.Columns, key)
	scan.Positions = append(scan.Positions, io.RowKey.Position(scan.Table.Schema()))
	return key
}
