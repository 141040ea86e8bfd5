package optimizer

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// boundColumns puts before an OR over several columns of a scan the plain tests that
// it implies of single columns. The scan can skip pages by those, and decodes the
// other columns for fewer rows.
//
//	(a = 1 AND b = 2) OR (a = 3 AND b = 4)  =>  a IN (1, 3) AND b IN (2, 4) AND (...)
func (o *Optimizer) boundColumns(filter *logical.Filter) logical.Plan {
	scan, ok := filter.Input.(*logical.Scan)
	if !ok || expr.IsVolatile(filter.Condition) {
		return filter
	}
	var bounds []expr.Expr
	for _, term := range expr.Conjuncts(filter.Condition) {
		if _, or := term.(*expr.Junction); !or {
			continue
		}
		read := expr.References(term)
		for _, column := range scan.Columns {
			if !read[column.ID] || len(read) == 1 {
				continue
			}
			if implied := rewrite.Implied(term, expr.IDSet{column.ID: true}); implied != nil {
				bounds = append(bounds, rewrite.Where(expr.Conjuncts(o.simplifier.Condition(implied)), isConstantTest)...)
			}
		}
	}
	if len(bounds) == 0 {
		return filter
	}
	return rewrite.Filter(rewrite.IndexOf(slices.Concat(bounds, expr.Conjuncts(filter.Condition))).Items, scan)
}

func isConstantTest(e expr.Expr) bool {
	test, _ := rewrite.AsConstantTest(e)
	return test != nil
}
