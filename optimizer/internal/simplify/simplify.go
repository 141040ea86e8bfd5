// Package simplify rewrites expressions into cheaper ones with the same value.
// A rewrite may drop an evaluation that would have failed, but never adds one.
package simplify

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// A Simplifier applies every expression rule until none applies.
type Simplifier struct {
	*rewrite.Builder
	// settled holds earlier results, which later passes need not visit again.
	settled map[expr.Expr]bool
}

// New returns a simplifier for one query.
func New(b *rewrite.Builder) *Simplifier { return &Simplifier{b, map[expr.Expr]bool{}} }

// Plan simplifies every expression of a plan and of its subqueries.
func (s *Simplifier) Plan(root logical.Plan) logical.Plan {
	value, condition := s.Value, s.Condition
	return logical.TransformUp(root, func(p logical.Plan) logical.Plan {
		switch p.(type) {
		case *logical.Filter, *logical.Join:
			return p.MapExprs(condition)
		default:
			return p.MapExprs(value)
		}
	})
}

// Value simplifies an expression.
func (s *Simplifier) Value(e expr.Expr) expr.Expr {
	switch e.(type) {
	case *expr.Attribute, *expr.Literal:
		return e
	}
	if s.settled[e] {
		return e
	}
	e = tree.MapChildren(e, s.Value)
	if next := s.step(e); next != e {
		return s.Value(next)
	}
	s.settled[e] = true
	return e
}

// Condition simplifies an expression of which only truth matters, so that null
// is as good as false.
func (s *Simplifier) Condition(e expr.Expr) expr.Expr {
	e = s.Value(e)
	if next := nullAsFalse(e); next != e {
		return s.Condition(next)
	}
	return e
}

// RejectsNulls reports whether a condition cannot be true of a row in which all
// the given columns are null.
func (s *Simplifier) RejectsNulls(condition expr.Expr, columns []*expr.Attribute) bool {
	padded := rewrite.Nulls(columns).Apply(condition)
	return padded != condition && rewrite.NeverTrue(s.Condition(padded))
}

// step applies the first rule that changes a node whose children are simplified.
func (s *Simplifier) step(e expr.Expr) expr.Expr {
	switch e := e.(type) {
	case *expr.Call:
		return firstChange(e, propagateNull, s.foldCall, flattenConcat, s.negate, s.orientComparison, s.unwrapCast)
	case *expr.Junction:
		return firstChange(e, reduceJunction, factorDisjunction, s.gatherEqualities, mergeRanges)
	case *expr.Case:
		return reduceCase(e)
	case *expr.FirstNonNull:
		return reduceCoalesce(e)
	case *expr.GetField:
		return s.extractField(e)
	case *expr.Subquery:
		if plan := s.Plan(e.Plan.(logical.Plan)); plan != e.Plan {
			simplified := *e
			simplified.Plan = plan
			return &simplified
		}
	}
	return e
}

func firstChange[N expr.Expr](node N, rules ...func(N) expr.Expr) expr.Expr {
	for _, rule := range rules {
		if next := rule(node); next != expr.Expr(node) {
			return next
		}
	}
	return node
}
