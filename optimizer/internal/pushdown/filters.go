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
	case *logical.Union:
		return logical.MapChildren(n, func(input logical.Plan) logical.Plan {
			if len(terms) == 0 {
				return f.push(input, nil)
			}
			return f.push(input, f.substitute(terms, rewrite.Pairing(n.Columns, input.Output())))
		})
	case *logical.Let:
		definition, body := f.push(n.Definition, nil), f.push(n.Body, terms)
		if definition == n.Definition && body == n.Body {
			return n
		}
		return n.WithChildren([]logical.Plan{definition, body})
	}
	var below []expr.Expr
	if len(terms) > 0 {
		if passage := passageOf(p); passage != nil {
			below, terms = f.pass(terms, passage)
		}
	}
	return rewrite.Filter(terms, logical.MapChildren(p, func(child logical.Plan) logical.Plan { return f.push(child, below) }))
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
func (f *pusher) pass(terms []expr.Expr, through *passage) (below, stay []expr.Expr) {
	below, stay = divide(terms, func(term expr.Expr) bool {
		return through.columns.Covers(term) && staysSmall(term, through.sources.Apply(term))
	})
	if f.derive {
		below = append(below, implied(stay, through.columns)...)
	}
	return f.substitute(below, through.sources), stay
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

// A passage says which terms can be tested beneath a node with one input.
type passage struct {
	// columns are those that such a term may read.
	columns expr.IDSet
	// sources spell them in terms of the input.
	sources rewrite.Substitution
}

// passageOf returns nil for a node that no term passes.
func passageOf(p logical.Plan) *passage {
	if rewrite.AnyExpr(p, expr.IsVolatile) {
		return nil
	}
	switch n := p.(type) {
	case *logical.Project:
		return &passage{expr.IDs(n.Output()), rewrite.Definitions(n.Items)}
	case *logical.Aggregate:
		if len(n.Keys) > 0 {
			return &passage{expr.IDs(expr.Outputs(n.Keys)), rewrite.Definitions(n.Keys)}
		}
	case *logical.Sort, *logical.Repartition, *logical.Generate:
		return &passage{columns: expr.IDs(p.Children()[0].Output())}
	case *logical.Window:
		keys := expr.Unaliased(n.Items[0]).(*expr.Windowed).Over.PartitionBy
		columns := expr.References(rewrite.Where(keys, rewrite.IsColumn)...)
		return &passage{columns: columns}
	case *logical.Expand:
		through := &passage{expr.IDSet{}, rewrite.Substitution{}}
		for i, source := range n.Projections[0] {
			if !slices.ContainsFunc(n.Projections, func(row []expr.Expr) bool { return !expr.Equal(row[i], source) }) {
				through.columns[n.Columns[i].ID], through.sources[n.Columns[i].ID] = true, source
			}
		}
		return through
	}
	return nil
}
