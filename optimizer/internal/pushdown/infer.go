package pushdown

import (
	"maps"
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
	"github.com/glintdf/glint/optimizer/internal/simplify"
)

// Infer adds the filters that others imply, and pushes them down: a test of a join
// key holds of the other side's key too, and an OR over several tables may say
// something of each.
//
//	Join on a.k = b.k (Filter a.k > 1 a) b  =>  Join on a.k = b.k (Filter a.k > 1 a) (Filter b.k > 1 b)
func Infer(s *simplify.Simplifier, root logical.Plan) logical.Plan {
	root, _ = spread(root)
	return (&pusher{Simplifier: s, derive: true}).push(root, nil)
}

// facts are tests against constants that every row passes, by column.
type facts map[expr.ID][]*expr.Call

// learn records those terms that test a column against a constant.
func (f facts) learn(terms ...expr.Expr) {
	for _, term := range terms {
		if test, _ := rewrite.AsConstantTest(term); test != nil && rewrite.IsColumn(test.Args[0]) {
			id := rewrite.ID(test.Args[0])
			f[id] = append(f[id], test)
		}
	}
}

// carry records for one column the tests of another, and returns those that are new.
func (f facts) carry(tests []*expr.Call, to expr.Expr) (added []expr.Expr) {
	for _, test := range tests {
		moved := test.WithChildren([]expr.Expr{to, test.Args[1]})
		if !slices.ContainsFunc(f[rewrite.ID(to)], func(known *expr.Call) bool { return expr.Equal(known, moved) }) {
			f.learn(moved)
			added = append(added, moved)
		}
	}
	return added
}

// spread carries facts up the plan, and at each join over to the other side.
func spread(p logical.Plan) (logical.Plan, facts) {
	var below []facts
	p = logical.MapChildren(p, func(child logical.Plan) logical.Plan {
		child, known := spread(child)
		below = append(below, known)
		return child
	})
	switch n := p.(type) {
	case *logical.Filter:
		below[0].learn(expr.Conjuncts(n.Condition)...)
		return p, below[0]
	case *logical.Project:
		return p, renamed(below[0], n.Items)
	case *logical.Aggregate:
		return p, renamed(below[0], n.Keys)
	case *logical.Sort, *logical.Limit, *logical.Window, *logical.Generate:
		return p, below[0]
	case *logical.Join:
		return spreadAcross(n, [2]facts(below))
	default:
		return p, facts{}
	}
}

func renamed(known facts, items []expr.Expr) facts {
	for _, item := range items {
		if source := expr.Unaliased(item); source != item && rewrite.IsColumn(source) {
			known.carry(known[rewrite.ID(source)], expr.Output(item))
		}
	}
	return known
}

func spreadAcross(j *logical.Join, known [2]facts) (logical.Plan, facts) {
	if len(known[0])+len(known[1]) == 0 {
		return j, known[0]
	}
	sides := sidesOf(j)
	exchange(expr.Conjuncts(j.Condition), sides, known)
	// A long chain of joins has most of its facts on the left, so those are not copied.
	above := known[0]
	if !sides[0].takesFilter {
		above = facts{}
	}
	if sides[1].takesFilter {
		maps.Copy(above, known[1])
	}
	if len(sides[0].terms)+len(sides[1].terms) == 0 {
		return j, above
	}
	return j.WithChildren([]logical.Plan{rewrite.Filter(sides[0].terms, j.Left), rewrite.Filter(sides[1].terms, j.Right)}), above
}

// copyAcross gives each side of a join the tests on their way to the other's keys.
func copyAcross(condition []expr.Expr, sides [2]*side) {
	known := [2]facts{{}, {}}
	for i, s := range sides {
		known[i].learn(s.terms...)
	}
	exchange(condition, sides, known)
}

// exchange adds to each side's terms what is known of the columns that its own equal.
func exchange(condition []expr.Expr, sides [2]*side, known [2]facts) {
	for _, term := range condition {
		equality := rewrite.AsCall(term, "=", "<=>")
		if equality == nil || !rewrite.IsColumn(equality.Args[0]) || !rewrite.IsColumn(equality.Args[1]) {
			continue
		}
		for i, s := range sides {
			for k, to := range equality.Args {
				if s.takesCondition && s.columns[rewrite.ID(to)] {
					s.terms = append(s.terms, known[i].carry(known[1-i][rewrite.ID(equality.Args[1-k])], to)...)
				}
			}
		}
	}
}
