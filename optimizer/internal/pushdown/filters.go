// Package pushdown moves filters and limits towards the scans, and derives more
// filters from those that are there.
//
// The terms of a filter keep their order. One that can fail never overtakes an
// earlier term, which may be its guard, and no term passes a limit or anything volatile.
package pushdown

import (
	"math"
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
	"github.com/glintdf/glint/optimizer/internal/simplify"
)

// Filters merges filters and moves each of their terms as far down as it can go.
//
//	Filter a.k = b.k AND a.x > 1 (Join a b)  =>  Join on a.k = b.k (Filter a.x > 1 a) b
func Filters(s *simplify.Simplifier, root logical.Plan) logical.Plan {
	return (&pusher{Simplifier: s}).push(root, nil)
}

type pusher struct {
	*simplify.Simplifier
	// derive also sends down what the terms imply. Each pass would add the same
	// again, so it is for one pass only.
	derive bool
}

// push returns the rows of p that meet the terms.
func (f *pusher) push(p logical.Plan, terms []expr.Expr) logical.Plan {
	switch n := p.(type) {
	case *logical.Filter:
		return f.throughFilter(n, terms)
	case *logical.Join:
		return f.throughJoin(n, terms)
	}
	stay, input := terms, 0
	pushed := logical.MapChildren(p, func(child logical.Plan) logical.Plan {
		var below []expr.Expr
		if len(terms) > 0 {
			if passage := logical.PassageInto(p, input); passage != nil {
				below, stay = f.pass(terms, passage)
			}
		}
		input++
		return f.push(child, below)
	})
	return rewrite.Filter(stay, pushed)
}

func (f *pusher) throughFilter(n *logical.Filter, terms []expr.Expr) logical.Plan {
	written := expr.Conjuncts(n.Condition)
	own := rewrite.Where(written, func(term expr.Expr) bool { return !rewrite.IsBool(term, true) })
	var pushed logical.Plan
	if expr.IsVolatile(n.Condition) {
		below, stay := divide(own, func(term expr.Expr) bool { return !expr.IsVolatile(term) })
		pushed = rewrite.Filter(stay, f.push(n.Input, below))
	} else {
		pushed, terms = f.push(n.Input, slices.Concat(own, terms)), nil
	}
	if same, ok := pushed.(*logical.Filter); ok && same.Input == n.Input && slices.Equal(expr.Conjuncts(same.Condition), written) {
		pushed = n
	}
	return rewrite.Filter(terms, pushed)
}

// divide returns the terms that may move and do, and those that stay.
func divide(terms []expr.Expr, mayMove func(expr.Expr) bool) (moved, stay []expr.Expr) {
	for _, term := range terms {
		if mayMove(term) && (len(stay) == 0 || !expr.CanFail(term)) {
			moved = append(moved, term)
		} else {
			stay = append(stay, term)
		}
	}
	return moved, stay
}

// These stop a term from growing without bound as it passes projections. The depth keeps a long chain of filters and
// projections, each of which deepens every term from above, from taking cubic time.
const maxSubstitutedSize, maxSubstitutedDepth = 200, 16

func depth(e expr.Expr) (deepest int) {
	for _, child := range e.Children() {
		deepest = max(deepest, depth(child))
	}
	return deepest + 1
}

// staysSmall reports whether a term may be replaced with its substitute.
func staysSmall(term, substitute expr.Expr) bool {
	if substitute == term {
		return true
	}
	limit := max(rewrite.Size(term, math.MaxInt), maxSubstitutedSize)
	return rewrite.Size(substitute, limit) <= limit && depth(substitute) <= max(depth(term), maxSubstitutedDepth)
}

// pass divides terms at a node, and rewrites those that move in terms of its input.
func (f *pusher) pass(terms []expr.Expr, through *logical.Passage) (below, stay []expr.Expr) {
	sources := rewrite.Substitution(through.Sources)
	below, stay = divide(terms, func(term expr.Expr) bool {
		return through.Columns.Covers(term) && staysSmall(term, sources.Apply(term))
	})
	if f.derive {
		below = append(below, implied(stay, through.Columns)...)
	}
	return f.substitute(below, sources), stay
}

func (f *pusher) substitute(terms []expr.Expr, sources rewrite.Substitution) []expr.Expr {
	var substituted []expr.Expr
	for _, term := range terms {
		if term = f.Condition(sources.Apply(term)); !rewrite.IsBool(term, true) {
			substituted = append(substituted, expr.Conjuncts(term)...)
		}
	}
	return substituted
}

// implied returns what the ORs among terms say about the given columns alone.
func implied(terms []expr.Expr, columns expr.IDSet) []expr.Expr {
	var found []expr.Expr
	for _, term := range terms {
		if _, ok := term.(*expr.Junction); ok && !columns.Covers(term) {
			found = append(found, expr.Conjuncts(rewrite.Implied(term, columns))...)
		}
	}
	return found
}
