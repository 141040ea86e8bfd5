package share

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/cost"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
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
	// Past so many that look alike but cannot be fused, more tries would make planning quadratic.
	const maxMisses = 16
	search := &search{tables: map[io.Table]uint64{}, byShape: map[uint64][]logical.Plan{}}
	search.gather(root)
	for _, first := range slices.Backward(search.candidates) {
		alike := search.byShape[first.shape]
		alike = alike[:len(alike)-1] // the last is first.plan
		search.byShape[first.shape] = alike
		group, misses := []logical.Plan{first.plan}, 0
		for _, other := range slices.Backward(alike) {
			if fuseWhole([]logical.Plan{first.plan, other}) != nil {
				group = append(group, other)
			} else if misses++; misses >= maxMisses*len(group) {
				break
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

// A search finds the candidates of a plan.
type search struct {
	candidates []candidate
	byShape    map[uint64][]logical.Plan
	// tables numbers those that can be compared.
	tables map[io.Table]uint64
}

func (s *search) add(p logical.Plan, shape uint64) {
	s.candidates = append(s.candidates, candidate{p, shape})
	s.byShape[shape] = append(s.byShape[shape], p)
}

func (s *search) shapeOf(table io.Table) uint64 {
	if isComparable := rewrite.SameTable(table, table); !isComparable {
		return 0
	}
	if s.tables[table] == 0 {
		s.tables[table] = columnar.HashWord(uint64(len(s.tables)))
	}
	return s.tables[table]
}

// gather adds the candidates in p, children first, and returns the shape of p.
func (s *search) gather(p logical.Plan) uint64 {
	var shape uint64
	for _, child := range p.Children() {
		shape = columnar.HashWord(shape) + s.gather(child)
	}
	switch n := p.(type) {
	case *logical.Scan:
		return s.shapeOf(n.Table)
	case *logical.Ref:
		return uint64(n.ID)
	case *logical.Join:
		if n.Condition != nil {
			shape += expr.Fingerprint(expr.TransformUp(n.Condition, anonymous))
		}
	case *logical.Aggregate:
		if isJoin(n.Input) {
			s.add(n.Input, shape)
		}
		shape = columnar.HashWord(shape + uint64(len(n.Keys)))
		s.add(p, shape)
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
	isOriginal := make(map[logical.Plan]bool, len(originals))
	for _, p := range originals {
		isOriginal[p] = true
	}
	ancestor, _ := commonAncestor(root, isOriginal)
	positions := map[expr.ID]int{}
	for i, column := range f.plan.Output() {
		positions[column.ID] = i
	}
	let.Body = logical.TransformDown(ancestor, func(p logical.Plan) logical.Plan {
		if !isOriginal[p] {
			return p
		}
		items := f.sources.Items(expr.List(p.Output()))
		ref, sources := &logical.Ref{ID: let.ID, Name: let.Name}, rewrite.Substitution{}
		for _, column := range tree.Collect[*expr.Attribute](rewrite.Together(items)) {
			if position, isFused := positions[column.ID]; isFused && sources[column.ID] == nil {
				read := expr.NewAttribute(column.Name, column.DataType)
				ref.Columns, ref.Positions = append(ref.Columns, read), append(ref.Positions, position)
				sources[column.ID] = read
			}
		}
		return &logical.Project{Items: sources.All(items), Input: ref}
	})
	return rewrite.Replace(root, ancestor, let)
}

// commonAncestor returns the lowest node of p with all the others beneath it, where whatever they all refer to is in
// scope. If p lacks some, it returns nil and how many it has.
func commonAncestor(p logical.Plan, nodes map[logical.Plan]bool) (ancestor logical.Plan, found int) {
	found = columnar.Bit(nodes[p])
	for _, child := range p.Children() {
		ancestor, beneath := commonAncestor(child, nodes)
		if ancestor != nil {
			return ancestor, beneath
		}
		found += beneath
	}
	if found == len(nodes) {
		return p, found
	}
	return nil, found
}
