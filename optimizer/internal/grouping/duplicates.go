package grouping

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/cost"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// SpareDuplicates turns an inner join into a semi join where one side serves only
// to repeat the other's rows, for a reader that ignores repetitions.
//
//	Aggregate [a.x] (Join inner a b)  =>  Aggregate [a.x] (Join semi a b)
func SpareDuplicates(model *cost.Model, root logical.Plan) logical.Plan {
	return (&sparer{model, expr.IDSet{}}).visit(root, false)
}

type sparer struct {
	model *cost.Model
	// read gathers the columns that the nodes passed on the way down read.
	read expr.IDSet
}

// visit may drop unread columns of p, and repeated rows, if asSet says that its reader allows.
func (s *sparer) visit(p logical.Plan, asSet bool) logical.Plan {
	if join, ok := p.(*logical.Join); ok && asSet && join.Type == logical.InnerJoin {
		p = s.asSemiJoin(join)
	}
	var sets [2]bool
	switch n := p.(type) {
	case *logical.Aggregate:
		sets[0] = rewrite.AllFunctions(n.Aggregates, rewrite.IgnoresDuplicates)
	case *logical.Project, *logical.Filter:
		sets[0] = asSet
	case *logical.Join:
		sets[0], sets[1] = asSet, asSet && n.Type != logical.SingleJoin || rewrite.OnlyTestsRight(n.Type)
	}
	if sets[0] || sets[1] {
		for _, e := range logical.Exprs(p) {
			if s.read.AddReferences(e); expr.IsVolatile(e) {
				sets = [2]bool{}
			}
		}
	}
	i := -1
	return logical.MapChildren(p, func(child logical.Plan) logical.Plan {
		i++
		return s.visit(child, i < len(sets) && sets[i])
	})
}

func (s *sparer) asSemiJoin(j *logical.Join) *logical.Join {
	// With about one match for each row, either type does the same work.
	const repetitions = 1.5
	onlyRepeats := func(side, other logical.Plan) bool {
		return !slices.ContainsFunc(side.Output(), func(column *expr.Attribute) bool { return s.read[column.ID] }) &&
			s.model.Rows(j) > repetitions*s.model.Rows(other)
	}
	switch {
	case onlyRepeats(j.Right, j.Left):
		return rewrite.Retyped(j, logical.SemiJoin)
	case onlyRepeats(j.Left, j.Right):
		return rewrite.Swapped(j, logical.SemiJoin)
	default:
		return j
	}
}
