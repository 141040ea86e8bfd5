package cost

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/logical"
)

// Statistics say how many values a column has, but not that a few of them are in most of its rows.
// Taking them all to be equally common is most wrong, and by thousands of times, in the two cases below.

// evenLabels is the most labels that a column is trusted to use equally often.
const evenLabels = 1000

// popularity returns how many times more rows than the average have a value that a query names. Of labels, queries name the common ones.
func (c *Column) popularity(t *columnar.Type) float64 {
	if t.Storage() != columnar.StoreView || !c.repeats || c.Distinct <= evenLabels {
		return 1
	}
	common := 1 / math.Sqrt(c.Distinct)
	possible := (c.size - c.Distinct + 1) / c.size
	return max(1, c.Distinct*min(common, possible))
}

// hotKeyShare is the part of a table that a join of repeated keys is taken to be able to emit, however well it is filtered.
const hotKeyShare = 1.0 / 8

// RowsToHold returns the rows to plan for if p is to be kept in memory. That is more than Rows above a join whose
// key repeats on both sides: a table built in vain from the other input costs little, and one of a hot key's pairs a lot.
func (m *Model) RowsToHold(p logical.Plan) float64 { return min(m.Rows(p)*m.doubt(p), MaxRows) }

// doubt returns by how many times the rows of p may well exceed their estimate.
func (m *Model) doubt(p logical.Plan) float64 {
	e := m.estimate(p)
	if e.doubt > 0 {
		return e.doubt
	}
	e.doubt = 1
	switch n := p.(type) {
	case *logical.Project, *logical.Filter:
		e.doubt = m.doubt(p.Children()[0])
	case *logical.Join:
		e.doubt = m.doubt(n.Left)
		if n.Type == logical.InnerJoin {
			e.doubt = max(e.doubt, m.doubt(n.Right), m.hotKeyRows(n)/e.rows)
		}
	}
	return e.doubt
}

// hotKeyRows returns the rows that a few common keys may make a join emit.
func (m *Model) hotKeyRows(j *logical.Join) float64 {
	keys, _ := j.Keys()
	if len(keys) != 1 { // several columns are mostly the key of one side
		return 0
	}
	left, right := m.Column(keys[0].Left, j.Left), m.Column(keys[0].Right, j.Right)
	if !left.repeats || !right.repeats {
		return 0
	}
	return min(hotKeyShare*max(left.size, right.size), m.Rows(j.Left)*m.Rows(j.Right))
}
