package cost

import (
	"math"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// A Pair is the two sides of an equality.
type Pair struct{ Left, Right *Column }

// values returns how many values the equality's sides are spread over. Ordinarily
// that is the larger domain.
func (p Pair) values() float64 {
	small, large := p.Left, p.Right
	if large.Narrower(small) {
		small, large = large, small
	}
	switch {
	case small.guessed && large.guessed: // most joins are on the key of the smaller table
		return min(small.size, large.size)
	case small.guessed:
		return large.domain
	case large.guessed:
		return small.domain
	}
	inRange := small.domain
	if small.ranged && large.ranged && large.low < large.high {
		overlap := (min(small.high, large.high) - max(small.low, large.low)) / (large.high - large.low)
		if overlap > nearly && small.domain > nearly*small.size {
			return small.domain // a key that spans the other side is what that side refers to
		}
		inRange = max(inRange, large.domain*overlap)
	}
	// A calendar spans far more days than the sales that refer to it, and a few days
	// picked from it are picked among those in use. That soon stops being likely once
	// more are picked than are in use.
	excess := max(large.Distinct/inRange, 1)
	return min(inRange*excess*excess*excess, large.domain)
}

// nearly is a share that counts as the whole.
const nearly = 0.95

// Narrower reports whether the column's values come from a smaller set than another's.
func (c *Column) Narrower(other *Column) bool { return c.domain < other.domain }

// KeySelectivity returns the share of the combinations of rows that agree on every pair.
func KeySelectivity(pairs []Pair) float64 {
	share := 1.0
next:
	for i, first := range pairs {
		values, most := 1.0, 1.0
		for j, pair := range pairs {
			if pair.Left.origin != first.Left.origin || pair.Right.origin != first.Right.origin {
				continue
			}
			if j < i {
				continue next
			}
			values, most = min(values*pair.values(), MaxRows), max(most, pair.values())
		}
		// Several columns between two tables are one key, with as many values as
		// the table that it identifies has rows. Either table may be that one.
		share /= max(most, min(values, math.Sqrt(first.Left.size*first.Right.size)))
	}
	return share
}

// Fanout returns the rows that a join emits for each left row.
func (m *Model) Fanout(j *logical.Join) float64 { return m.fanout(j, map[expr.ID]*Column{}) }

func (m *Model) countJoin(j *logical.Join, restricted map[expr.ID]*Column) float64 {
	rows := m.Rows(j.Left) * m.fanout(j, restricted)
	if j.Type == logical.RightJoin || j.Type == logical.FullJoin {
		return max(rows, m.Rows(j.Right))
	}
	return rows
}

// leastUnmatched is the share of rows that an anti join is trusted to leave.
const leastUnmatched = 0.1

func (m *Model) fanout(j *logical.Join, restricted map[expr.ID]*Column) float64 {
	if j.Type == logical.MarkJoin || j.Type == logical.SingleJoin {
		return 1
	}
	keys, residual := j.Keys()
	pairs, rightKeys := make([]Pair, len(keys)), make([]expr.Expr, len(keys))
	for i, key := range keys {
		pairs[i], rightKeys[i] = Pair{m.Column(key.Left, j.Left), m.Column(key.Right, j.Right)}, key.Right
		if j.Type == logical.InnerJoin || j.Type == logical.SemiJoin {
			pairs[i].restrict(key, restricted)
		}
	}
	agreeing, passing := KeySelectivity(pairs), m.Selectivity(residual, j.Left, j.Right)
	switch matches := m.Rows(j.Right) * agreeing * passing; j.Type {
	case logical.SemiJoin:
		return min(1, matches, m.Groups(j.Right, rightKeys)*agreeing)
	case logical.AntiJoin:
		return max(1-min(matches, m.Groups(j.Right, rightKeys)*agreeing), leastUnmatched)
	case logical.LeftJoin, logical.FullJoin:
		return max(matches, 1)
	default:
		return matches
	}
}

// restrict notes that both sides of a key are left with the values they share.
func (p Pair) restrict(key logical.JoinKey, restricted map[expr.ID]*Column) {
	shared := max(1, min(p.Left.Distinct, p.Right.Distinct, p.Left.Distinct*p.Right.Distinct/p.values()))
	for e, before := range map[expr.Expr]*Column{key.Left: p.Left, key.Right: p.Right} {
		if column, ok := e.(*expr.Attribute); ok {
			after := *before
			after.Distinct, after.domain, after.nulls = shared, min(p.Left.domain, p.Right.domain), 0
			after.tuples = max(shared, before.tuples*shared/before.Distinct)
			after.repeats = p.Left.repeats || p.Right.repeats
			restricted[column.ID] = &after
		}
	}
}
