package optimizer

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// mergeProjections folds a projection into the projection or aggregate above it,
// unless something would then be computed twice.
//
//	Project y + 1 (Project x * 2 AS y)  =>  Project x * 2 + 1
func mergeProjections(p logical.Plan) logical.Plan {
	switch n := p.(type) {
	case *logical.Project:
		if below, ok := n.Input.(*logical.Project); ok {
			if definitions, ok := inlinable(below, n.Items); ok {
				return rewrite.Project(definitions.Items(n.Items), below.Input)
			}
		}
		if rewrite.IsIdentity(n.Items, n.Input) {
			return n.Input
		}
	case *logical.Aggregate:
		if below, ok := n.Input.(*logical.Project); ok {
			if definitions, ok := inlinable(below, logical.Exprs(n)); ok {
				return &logical.Aggregate{Keys: definitions.Items(n.Keys), Aggregates: definitions.All(n.Aggregates), Input: below.Input}
			}
		}
	}
	return p
}

// inlinable returns the definitions of a projection, and whether each is trivial or
// else is read at most once, outside any lambda, and is not volatile.
func inlinable(p *logical.Project, readers []expr.Expr) (rewrite.Substitution, bool) {
	definitions := rewrite.Definitions(p.Items)
	read := expr.IDSet{}
	var visit func(e expr.Expr, repeated bool) bool
	visit = func(e expr.Expr, repeated bool) bool {
		switch e := e.(type) {
		case *expr.Attribute:
			definition, ok := definitions[e.ID]
			if !ok || rewrite.IsTrivial(definition) {
				return true
			}
			repeated, read[e.ID] = repeated || read[e.ID], true
			return !repeated && !expr.IsVolatile(definition)
		case *expr.Lambda:
			repeated = true
		}
		for _, child := range e.Children() {
			if !visit(child, repeated) {
				return false
			}
		}
		return true
	}
	for _, e := range readers {
		if !visit(e, false) {
			return nil, false
		}
	}
	return definitions, true
}
