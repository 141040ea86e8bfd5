package joinorder

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/cost"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// A graph is the relations of a region, and how its terms connect them.
type graph struct {
	*region
	classes    []*class
	predicates []*predicate
	// last are the terms that must wait for the whole region, which guards them.
	last []expr.Expr
	// neighbours has for each relation those that it shares a term with, and
	// keyed those that it shares an equality with.
	neighbours, keyed []set
	dependents        set
	// narrowest and largest are scratch space.
	narrowest, largest []cost.Pair
}

// A class is expressions that are all equal. Any two can join their relations,
// also if no term compares just those.
type class struct {
	relations set
	members   []member
	// equality is one of the terms, as a pattern for others.
	equality *expr.Call
}

// A member is an expression over one relation.
type member struct {
	expr     expr.Expr
	relation set
	column   *cost.Column
	rows     float64
}

// A predicate is a term that belongs to no class.
type predicate struct {
	term      expr.Expr
	relations set
	share     float64
}

func (s set) indices() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0 && yield(bits.TrailingZeros64(uint64(rest))); rest &= rest - 1 {
		}
	}
}

func newGraph(r *region) *graph {
	g := &graph{region: r, neighbours: make([]set, len(r.relations)), keyed: make([]set, len(r.relations))}
	for i, relation := range r.relations {
		if relation.join != nil {
			g.dependents |= 1 << i
			connect(g.neighbours, relation.needs|1<<i)
			if slices.ContainsFunc(expr.Conjuncts(relation.condition), g.isKey) {
				g.keyed[i] |= relation.needs
			}
		}
	}
	for _, term := range r.terms {
		g.addTerm(term)
	}
	for _, c := range g.classes {
		g.settle(c)
	}
	return g
}

func connect(edges []set, relations set) {
	for i := range relations.indices() {
		edges[i] |= relations
	}
}

// isKey reports whether a term is an equality between different relations.
func (g *graph) isKey(term expr.Expr) bool {
	equality := rewrite.AsCall(term, "=", "<=>")
	if equality == nil {
		return false
	}
	left, right := g.read(equality.Args[0]), g.read(equality.Args[1])
	return left != 0 && right != 0 && !left.meets(right)
}

func (g *graph) addTerm(term expr.Expr) {
	relations, isKey := g.read(term), g.isKey(term)
	switch equality := rewrite.AsCall(term, "="); {
	case relations == 0 || !isKey && expr.NeedsGuard(term):
		g.last = append(g.last, term)
	case relations.isSingle() && !relations.meets(g.dependents):
		g.filter(relations, term)
	case isKey && equality != nil && bits.OnesCount64(uint64(relations)) == 2 && !relations.meets(g.dependents):
		g.unite(equality)
	default:
		g.predicates = append(g.predicates, &predicate{term, relations, g.model.Selectivity(term, g.plans(relations)...)})
		if connect(g.neighbours, relations); isKey {
			connect(g.keyed, relations)
		}
	}
}

func (g *graph) plans(relations set) (plans []logical.Plan) {
	for i := range relations.indices() {
		plans = append(plans, g.relations[i].plan)
	}
	return plans
}

func (g *graph) relation(single set) *relation {
	return g.relations[bits.TrailingZeros64(uint64(single))]
}

func (g *graph) filter(single set, term expr.Expr) {
	relation := g.relation(single)
	relation.plan = rewrite.Filter([]expr.Expr{term}, relation.plan)
}

// unite puts both sides of an equality in one class.
func (g *graph) unite(equality *expr.Call) {
	left, right := g.classOf(equality.Args[0], equality), g.classOf(equality.Args[1], equality)
	if left != right {
		left.members = append(left.members, right.members...)
		g.classes = slices.DeleteFunc(g.classes, func(c *class) bool { return c == right })
	}
}

func (g *graph) classOf(e expr.Expr, equality *expr.Call) *class {
	for _, c := range g.classes {
		if slices.ContainsFunc(c.members, func(m member) bool { return expr.Equal(m.expr, e) }) {
			return c
		}
	}
	c := &class{members: []member{{expr: e, relation: g.read(e)}}, equality: equality}
	g.classes = append(g.classes, c)
	return c
}

// settle leaves a class one member for each relation, by comparing any others there.
func (g *graph) settle(c *class) {
	all := c.members
	c.members = nil
	for _, m := range all {
		if c.relations.meets(m.relation) {
			g.filter(m.relation, c.equate(c.best(m.relation, larger).expr, m.expr))
			continue
		}
		plan := g.relation(m.relation).plan
		m.column, m.rows = g.model.Column(m.expr, plan), g.model.Rows(plan)
		c.members, c.relations = append(c.members, m), c.relations|m.relation
	}
	connect(g.neighbours, c.relations)
	connect(g.keyed, c.relations)
}

func (c *class) equate(left, right expr.Expr) expr.Expr {
	return c.equality.WithChildren([]expr.Expr{left, right})
}

// best returns the member, among some relations, that is better than the others.
func (c *class) best(relations set, better func(a, b *member) bool) *member {
	var best *member
	for i := range c.members {
		if m := &c.members[i]; relations.meets(m.relation) && (best == nil || better(m, best)) {
			best = m
		}
	}
	return best
}

// narrower prefers the member that is drawn from the fewest values. Once their
// relations are joined, that one describes them all.
func narrower(a, b *member) bool { return a.column.Narrower(b.column) }

// larger prefers the member of the largest relation, which is the one that a run-time
// filter does the most good on.
func larger(a, b *member) bool { return a.rows > b.rows }

func (c *class) links(left, right *tree) bool {
	return c.relations.meets(left.relations) && c.relations.meets(right.relations)
}

// becomesDue reports whether a predicate can first be tested when two trees are joined.
func (p *predicate) becomesDue(left, right *tree) bool {
	return (left.relations | right.relations).has(p.relations) && !left.relations.has(p.relations) &&
		(right.dependent != nil || !right.relations.has(p.relations))
}

// build turns a tree into a plan.
func (g *graph) build(t *tree) logical.Plan {
	if t.left == nil {
		return g.relation(t.relations).plan
	}
	var terms []expr.Expr
	for _, c := range g.classes {
		if c.links(t.left, t.right) {
			terms = append(terms, c.equate(c.best(t.left.relations, larger).expr, c.best(t.right.relations, larger).expr))
		}
	}
	for _, p := range g.predicates {
		if p.becomesDue(t.left, t.right) {
			terms = append(terms, p.term)
		}
	}
	left, right := g.build(t.left), g.build(t.right)
	if dependent := t.right.dependent; dependent != nil {
		join := rewrite.Join(dependent.join.Type, left, right, dependent.condition)
		join.Mark = dependent.join.Mark
		return rewrite.Filter(terms, join)
	}
	return rewrite.Join(logical.InnerJoin, left, right, terms...)
}
