package grouping

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// FromSummaries takes the min, max and count of a table's columns from the table,
// where it knows them.
//
//	Aggregate [] max(day), sum(x) (Scan t)  =>  Project DATE '2024-03-01', sum (Aggregate [] sum(x) (Scan t))
func FromSummaries(a *logical.Aggregate) logical.Plan {
	scan, ok := a.Input.(*logical.Scan)
	if !ok || len(a.Keys) > 0 {
		return a
	}
	rest := &logical.Aggregate{Input: scan}
	var items []expr.Expr
	for _, item := range a.Aggregates {
		if value := summarized(rewrite.Function(item), scan); value != nil {
			items = append(items, rewrite.As(&expr.Literal{Value: value}, expr.Output(item)))
		} else {
			items, rest.Aggregates = append(items, expr.Output(item)), append(rest.Aggregates, item)
		}
	}
	switch len(rest.Aggregates) {
	case len(a.Aggregates):
		return a
	case 0:
		return rewrite.Project(items, logical.OneRow())
	default:
		return rewrite.Project(items, rest)
	}
}

// summarized returns a function's result, or nil.
func summarized(f *expr.Aggregate, scan *logical.Scan) *columnar.Vector {
	table, ok := scan.Table.(io.Summarized)
	if !ok || f.Distinct || f.Filter != nil || len(f.Args) != 1 || !slices.Contains([]string{"count", "min", "max"}, f.Name) {
		return nil
	}
	column := slices.IndexFunc(scan.Columns, func(c *expr.Attribute) bool { return expr.Equal(c, f.Args[0]) })
	if column < 0 {
		return nil
	}
	switch s, known := table.Summary(scan.Positions[column]); {
	case !known:
		return nil
	case f.Name == "count":
		return columnar.IntScalar(columnar.BigInt, s.Rows-s.Nulls)
	case s.Nulls == s.Rows:
		return columnar.NullScalar(f.DataType)
	case f.Name == "min":
		return s.Min
	default:
		return s.Max
	}
}
