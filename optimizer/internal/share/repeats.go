package share

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/cost"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
	"github.com/zeebo/xxh3"
)

// Repeats computes once the aggregates that a plan has several times, and the small
// joins that several aggregates read. Aggregates without keys are also merged when
// they filter the same tables differently.
//
//	Join (Aggregate sum(x) (Filter a t)) (Aggregate max(y) (Filter b t))
//	=>  Let (Aggregate sum(x) FILTER a, max(y) FILTER b (Filter a OR b t)) (Join Ref Ref)
func Repeats(model *cost.Model, root logical.Plan) logical.Plan {
	for {
		next := shareOne(model, root)
		if next == root {
			return root
		}
		root = next
		model.Observe(root)
	}
}

// A candidate is a node that may be worth sharing.
type candidate struct {
	plan logical.Plan
	// shape is the same for plans that can be fused.
	shape uint64
}

// shareOne shares one set of repeats, the largest first.
func shareOne(model *cost.Model, root logical.Plan) logical.Plan {
	var candidates []candidate
	gather(root, &candidates)
	for len(candidates) > 1 {
		last := len(candidates) - 1
		first, group := candidates[last], []logical.Plan{candidates[last].plan}
		candidates = candidates[:last]
		for _, other := range slices.Backward(candidates) {
			if other.shape == first.shape && fuseWhole([]logical.Plan{first.plan, other.plan}) != nil {
				group = append(group, other.plan)
			}
		}
		if len(group) > 1 && pays(model, first.plan) {
			if f := fuseWhole(group); f != nil {
				return f.install(root, group)
			}
		}
	}
	return root
}

// gather adds the candidates in p, children first, and returns the shape of p.
func gather(p logical.Plan, candidates *[]candidate) uint64 {
	var shape uint64
	for _, child := range p.Children() {
		shape = columnar.HashWord(shape) + gather(child, candidates)
	}
	switch n := p.(type) {
	case *logical.Scan:
		return xxh3.HashString(n.Name)
	case *logical.Ref:
		return uint64(n.ID)
	case *logical.Join:
		if n.Condition != nil {
			shape += expr.Fingerprint(expr.TransformUp(n.Condition, anonymous))
		}
	case *logical.Aggregate:
		if isJoin(n.Input) {
			*candidates = append(*candidates, candidate{n.Input, shape})
		}
		shape = columnar.HashWord(shape + uint64(len(n.Keys)))
		*candidates = append(*candidates, candidate{p, shape})
	}
	return shape
}

// anonymous makes all columns hash alike.
func anonymous(e expr.Expr) expr.Expr {
	if column, ok := e.(*expr.Attribute); ok {
		return &expr.Attribute{DataType: column.DataType}
	}
	return e
}

// isJoin reports whether p is a join, perhaps under filters and projections.
func isJoin(p logical.Plan) bool {
	for is[*logical.Filter](p) || is[*logical.Project](p) {
		p = p.Children()[0]
	}
	return is[*logical.Join](p)
}

// pays reports whether holding the rows of p costs less than making them again.
func pays(model *cost.Model, p logical.Plan) bool {
	// Holding a row costs about as much as scanning this many.
	const scansPerRowHeld = 8
	_, aggregates := p.(*logical.Aggregate)
	return aggregates || scansPerRowHeld*model.Rows(p) < model.Scanned(p)
}

// install puts a Let of the fused plan above the originals, and Refs in their place.
func (f *fusion) install(root logical.Plan, originals []logical.Plan) logical.Plan {
	let := rewrite.NewLet("shared", f.plan)
	ancestor := commonAncestor(root, originals)
	let.Body = logical.TransformDown(ancestor, func(p logical.Plan) logical.Plan {
		if !slices.Contains(originals, p) {
			return p
		}
		ref := rewrite.NewRef(let)
		items := rewrite.Pairing(f.plan.Output(), ref.Columns).All(f.sources.Items(expr.List(p.Output())))
		return &logical.Project{Items: items, Input: ref}
	})
	return rewrite.Replace(root, ancestor, let)
}

// commonAncestor returns the lowest node with all the others beneath it. Whatever
// they all refer to is in scope there.
func commonAncestor(p logical.Plan, nodes []logical.Plan) logical.Plan {
	for _, child := range p.Children() {
		missing := len(nodes)
		for node := range tree.All(child) {
			missing -= columnar.Bit(slices.Contains(nodes, node))
		}
		if missing == 0 {
			return commonAncestor(child, nodes)
		}
	}
	return p
}
