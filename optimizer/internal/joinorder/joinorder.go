// Package joinorder chooses the order of adjacent joins.
//
// Inner joins may be rearranged freely. The right side of a left, semi, anti or mark
// join is a dependent relation: it can be attached to any tree that has the relations
// which its condition reads, so a selective semi join comes early and a costly one late.
package joinorder

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/cost"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// Reorder puts every region of three or more relations in its cheapest order.
func Reorder(model *cost.Model, p logical.Plan) logical.Plan {
	if !startsRegion(p) {
		return reorderChildren(model, p)
	}
	r := &region{model: model, owners: map[expr.ID]set{}, renames: rewrite.Substitution{}, size: 1}
	r.flatten(p)
	if len(r.relations) < 3 {
		return r.withNewRelations(p)
	}
	g := newGraph(r)
	return r.renames.Project(p.Output(), rewrite.Filter(g.last, g.build(g.search())))
}

func reorderChildren(model *cost.Model, p logical.Plan) logical.Plan {
	return logical.MapChildren(p, func(child logical.Plan) logical.Plan { return Reorder(model, child) })
}

// A set has one bit for each relation of a region.
type set uint64

const maxRelations = 64

func (s set) has(other set) bool   { return s&other == other }
func (s set) meets(other set) bool { return s&other != 0 }
func (s set) isSingle() bool       { return s != 0 && s&(s-1) == 0 }

// A region is adjacent joins, taken apart.
type region struct {
	model     *cost.Model
	relations []*relation
	// terms are the conditions of its inner joins and filters, lowest first.
	terms []expr.Expr
	// owners has the relation that each column comes from.
	owners map[expr.ID]set
	// renames undo the projections between the joins.
	renames rewrite.Substitution
	// size is how many relations the joins met so far will yield.
	size int
}

// A relation is one input of a region.
type relation struct {
	// plan is original with its own regions reordered.
	original, plan logical.Plan
	// join, for a dependent relation, is the join whose right side it was.
	join *logical.Join
	// condition is that join's, and needs the other relations that it reads.
	condition expr.Expr
	needs     set
}

func startsRegion(p logical.Plan) bool {
	switch n := p.(type) {
	case *logical.Filter:
		return startsRegion(n.Input) && !expr.IsVolatile(n.Condition)
	case *logical.Project:
		return !slices.ContainsFunc(n.Items, rewrite.Computes) && startsRegion(n.Input)
	case *logical.Join:
		if n.Type == logical.InnerJoin {
			return !rewrite.HasHint(n) && !logical.AnyExpr(n, expr.IsVolatile)
		}
		return (n.Type == logical.LeftJoin || rewrite.OnlyTestsRight(n.Type)) && !rewrite.HasHint(n) && !rewrite.IsPinned(n.Condition)
	default:
		return false
	}
}

// flatten adds the relations and terms of p, and returns the relations.
func (r *region) flatten(p logical.Plan) set {
	if r.size == maxRelations || !startsRegion(p) {
		return r.add(p)
	}
	switch n := p.(type) {
	case *logical.Filter:
		below := r.flatten(n.Input)
		r.terms = append(r.terms, expr.Conjuncts(r.renames.Apply(n.Condition))...)
		return below
	case *logical.Project:
		below := r.flatten(n.Input)
		for id, source := range rewrite.Definitions(n.Items) {
			r.renames[id] = r.renames.Apply(source)
		}
		return below
	}
	join := p.(*logical.Join)
	r.size++
	left := r.flatten(join.Left)
	if join.Type == logical.InnerJoin {
		right := r.flatten(join.Right)
		r.terms = append(r.terms, expr.Conjuncts(r.renames.Apply(join.Condition))...)
		return left | right
	}
	right := r.add(join.Right)
	dependent := r.relations[len(r.relations)-1]
	dependent.join, dependent.condition = join, r.renames.Apply(join.Condition)
	if dependent.needs = r.read(dependent.condition) &^ right; dependent.needs == 0 {
		dependent.needs = left
	}
	if join.Mark != nil {
		r.owners[join.Mark.ID] = right
	}
	return left | right
}

func (r *region) add(p logical.Plan) set {
	bit := set(1) << len(r.relations)
	r.relations = append(r.relations, &relation{original: p, plan: Reorder(r.model, p)})
	for _, column := range p.Output() {
		r.owners[column.ID] = bit
	}
	return bit
}

// read returns the relations that an expression, which may be nil, reads.
func (r *region) read(e expr.Expr) (relations set) {
	if column, ok := e.(*expr.Attribute); ok {
		return r.owners[column.ID]
	}
	if e != nil {
		for _, child := range e.Children() {
			relations |= r.read(child)
		}
	}
	return relations
}

// withNewRelations returns the region as it was written, over its reordered relations.
func (r *region) withNewRelations(p logical.Plan) logical.Plan {
	for _, relation := range r.relations {
		if relation.original == p {
			return relation.plan
		}
	}
	return logical.MapChildren(p, r.withNewRelations)
}
