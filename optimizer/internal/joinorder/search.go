package joinorder

import (
	"cmp"
	"math"
	"slices"

	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/cost"
)

// A tree is one way to join some relations.
type tree struct {
	relations, neighbours, keyed set
	// width is the bytes of a row, if no column were dropped.
	rows, width, cost float64
	// left and right are nil for a single relation.
	left, right *tree
	// dependent is that relation if it is still to be attached, and fanout then the
	// rows that attaching it makes of each row.
	dependent *relation
	fanout    float64
}

// The costs of a join for each row, relative to that of a row that it emits.
const (
	buildCost = 1.5
	// byteCost is added to that for each byte of the row, which the table copies.
	byteCost  = 0.02
	probeCost = 1
	// filteredCost is probeCost where a run-time filter turns the misses away in the scan.
	filteredCost = 0.2
	// pairCost is that of testing one pair of rows, where there is no key.
	pairCost = 0.5
)

// maxExhaustive is the most trees whose every order is tried. That takes 3^n steps.
const maxExhaustive = 10

// search returns the cheapest tree that it finds for all the relations.
func (g *graph) search() *tree {
	var parts []*tree
	for rest := set(math.MaxUint64) >> (maxRelations - len(g.relations)); rest != 0; {
		component := g.component(rest & -rest)
		rest &^= component
		var trees []*tree
		for i := range component.indices() {
			trees = append(trees, g.leaf(i))
		}
		for len(trees) > maxExhaustive {
			trees = g.joinBestPair(trees)
		}
		parts = append(parts, g.exhaust(trees))
	}
	slices.SortStableFunc(parts, func(a, b *tree) int { return cmp.Compare(a.rows, b.rows) })
	whole := parts[0]
	for _, part := range parts[1:] {
		whole = g.join(part, whole, g.rows(part, whole))
	}
	return whole
}

// component returns the relations that terms connect to the given ones.
func (g *graph) component(reached set) set {
	for before := set(0); before != reached; {
		before = reached
		for i := range before.indices() {
			reached |= g.neighbours[i]
		}
	}
	return reached
}

func (g *graph) leaf(i int) *tree {
	relation := g.relations[i]
	t := &tree{relations: 1 << i, neighbours: g.neighbours[i], keyed: g.keyed[i], rows: g.model.Rows(relation.plan)}
	t.width = g.model.Bytes(relation.plan) / t.rows
	if relation.join != nil {
		t.dependent, t.fanout = relation, g.model.Fanout(relation.join)
	}
	return t
}

// orient returns two trees as the left and right sides of a join, or nil if
// nothing connects them.
func orient(a, b *tree) (left, right *tree) {
	if a.dependent != nil || b.dependent == nil && a.rows < b.rows {
		a, b = b, a
	}
	if a.dependent != nil || !a.neighbours.meets(b.relations) || b.dependent != nil && !a.relations.has(b.dependent.needs) {
		return nil, nil
	}
	return a, b
}

func (g *graph) rows(left, right *tree) float64 {
	rows := left.rows * right.rows
	if right.dependent != nil {
		rows = left.rows * right.fanout
	}
	g.narrowest, g.largest = g.narrowest[:0], g.largest[:0]
	for _, c := range g.classes {
		if c.links(left, right) {
			g.narrowest = append(g.narrowest, cost.Pair{Left: c.best(left.relations, narrower).column, Right: c.best(right.relations, narrower).column})
			g.largest = append(g.largest, cost.Pair{Left: c.best(left.relations, larger).column, Right: c.best(right.relations, larger).column})
		}
	}
	agreeing := cost.KeySelectivity(g.narrowest)
	if len(g.largest) > 1 { // only members of the same two tables can be seen to form one key
		agreeing = max(agreeing, cost.KeySelectivity(g.largest))
	}
	for _, p := range g.predicates {
		if p.becomesDue(left, right) {
			rows *= p.share
		}
	}
	return min(max(rows*agreeing, 1), cost.MaxRows)
}

// price returns the cost of a join that emits so many rows, its inputs included.
func price(left, right *tree, rows float64) float64 {
	total := left.cost + right.cost + rows
	if !right.keyed.meets(left.relations) {
		return total + pairCost*left.rows*right.rows
	}
	probe := filteredCost
	if right.dependent != nil && right.dependent.join.Type != logical.SemiJoin && right.rows < left.rows {
		probe = probeCost
	}
	built := func(build, other *tree) float64 {
		return (buildCost+byteCost*build.width)*build.rows + probe*other.rows
	}
	return total + min(built(right, left), built(left, right))
}

func (g *graph) join(left, right *tree, rows float64) *tree {
	return &tree{
		relations: left.relations | right.relations, neighbours: left.neighbours | right.neighbours, keyed: left.keyed | right.keyed,
		rows: rows, width: left.width + right.width, cost: price(left, right, rows), left: left, right: right,
	}
}

// joinBestPair is one greedy step: it makes the join that costs the least.
func (g *graph) joinBestPair(trees []*tree) []*tree {
	var best *tree
	least := math.Inf(1)
	for i, a := range trees {
		for _, b := range trees[:i] {
			left, right := orient(a, b)
			if left == nil {
				continue
			}
			rows := g.rows(left, right)
			if added := price(left, right, rows) - left.cost - right.cost; added < least {
				best, least = g.join(left, right, rows), added
			}
		}
	}
	return append(slices.DeleteFunc(trees, func(t *tree) bool { return best.relations.has(t.relations) }), best)
}

// exhaust finds the cheapest tree for each connected subset of the trees, from those
// of its two halves.
func (g *graph) exhaust(trees []*tree) *tree {
	best := make([]*tree, 1<<len(trees))
	for i, t := range trees {
		best[1<<i] = t
	}
	for subset := 3; subset < len(best); subset++ {
		var bestLeft, bestRight *tree
		rows, least := 0.0, math.Inf(1)
		others := subset & (subset - 1) // the first tree stays in one half, so no split is tried twice
		for half := others; half > 0; half = (half - 1) & others {
			if best[half] == nil || best[subset^half] == nil {
				continue
			}
			left, right := orient(best[subset^half], best[half])
			if left == nil {
				continue
			}
			if rows == 0 {
				rows = g.rows(left, right)
			}
			if total := price(left, right, rows); total < least {
				bestLeft, bestRight, least = left, right, total
			}
		}
		if bestLeft != nil {
			best[subset] = g.join(bestLeft, bestRight, rows)
		}
	}
	return best[len(best)-1]
}
