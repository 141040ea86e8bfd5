package analyzer

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// A replacement is a node as it was written, and the rule of Env.Before that put another in its place.
type replacement struct {
	node logical.Plan
	rule int
}

// replacedOrNode resolves a node, or what a program's rule makes of it. The rules see one node at a time, because
// DataFrame.Col and the cache know a frame by its node as written, which a rewrite of the whole tree would lose. A rule
// does not see a node again inside its own replacement, so it may wrap one.
func (s scope) replacedOrNode(p logical.Plan) *relation {
	for i, rule := range s.Before {
		if slices.Contains(s.replaced, replacement{p, i}) {
			continue
		}
		next, err := rule.Apply(p)
		if s.refuse(err); next == p {
			continue
		}
		if s.Trace != nil {
			s.Trace("resolution", rule.Name, p, next)
		}
		s.replaced = append(slices.Clip(s.replaced), replacement{p, i})
		return s.plan(next)
	}
	return s.node(p)
}

func (s scope) isReplacing(p logical.Plan) bool {
	return slices.ContainsFunc(s.replaced, func(r replacement) bool { return r.node == p })
}

// extension resolves a node of a program's own: its children, then its
// expressions over their columns.
func (s scope) extension(p logical.Plan) *relation {
	inputs := &relation{}
	p = logical.MapChildren(p, func(child logical.Plan) logical.Plan {
		r := s.plan(child).trimmed()
		inputs.columns = append(inputs.columns, r.columns...)
		return r.plan
	})
	r := s.resolver(inputs)
	return newRelation(p.MapExprs(func(e expr.Expr) expr.Expr { return r.scalar(e, p.String()) }))
}
