package optimizer

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/cost"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// narrowJoinKeys moves the cast between integer keys off the larger side of a join.
// Its key is then a plain column, which a run-time filter can test in the scan. A
// value that does not fit becomes null, and matches nothing either way.
//
//	Join on CAST(large.k AS BIGINT) = small.k  =>  Join on large.k = TRY_CAST(small.k AS INT)
func (o *Optimizer) narrowJoinKeys(model *cost.Model, root logical.Plan) logical.Plan {
	return rewrite.Bottom(func(j *logical.Join) logical.Plan {
		terms, changed := tree.Map(expr.Conjuncts(j.Condition), func(term expr.Expr) expr.Expr {
			equality := rewrite.AsCall(term, "=")
			if equality == nil {
				return term
			}
			for i, arg := range equality.Args {
				if column := widenedColumn(arg); column != nil && comparesLargerSide(model, j, column, equality.Args[1-i]) {
					return o.builder.Call("=", column, o.builder.Call("try_cast", equality.Args[1-i], expr.Null(column.Type())))
				}
			}
			return term
		})
		if !changed {
			return j
		}
		return j.MapExprs(func(expr.Expr) expr.Expr { return expr.Conjunction(terms...) })
	})(root)
}

// widenedColumn returns the integer column that e casts to a wider integer, or nil.
func widenedColumn(e expr.Expr) expr.Expr {
	cast := rewrite.AsCall(e, "cast")
	if cast == nil || !rewrite.IsColumn(cast.Args[0]) {
		return nil
	}
	if from := cast.Args[0].Type(); !from.IsInteger() || !cast.DataType.IsInteger() || from.Width() > cast.DataType.Width() {
		return nil
	}
	return cast.Args[0]
}

// comparesLargerSide reports whether column is of the join's larger side, and other of its smaller.
func comparesLargerSide(model *cost.Model, j *logical.Join, column, other expr.Expr) bool {
	large, small := j.Left, j.Right
	if model.Rows(large) < model.Rows(small) {
		large, small = small, large
	}
	return expr.IDs(large.Output()).Covers(column) && expr.IDs(small.Output()).Covers(other)
}
