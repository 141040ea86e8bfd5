package join

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
)

// candidates are, for some probe rows, the parts of the index still to be tried.
type candidates struct {
	rows, from, to []int32
	tags           []uint64
	next           int // the first of rows that this round has not reached
}

func (x *index) candidates(a *columnar.Arena, rows, buckets []int32, tags []uint64) *candidates {
	const cachedRows = 1 << 15
	large := len(x.starts) > cachedRows
	if large {
		simd.Prefetch(x.starts, buckets)
	}
	c := &candidates{rows: rows, tags: tags, from: columnar.Gather(a, x.starts, buckets), to: columnar.Gather(a, x.starts[1:], buckets)}
	if c.drop(a, nil); large {
		simd.Prefetch(x.entries, c.from)
		simd.Prefetch(x.rows, c.from)
	}
	if x.entries != nil {
		c.seek(a, x.entries)
		c.drop(a, nil)
	}
	return c
}

// seek moves each row on to the first entry with its tag. It takes one step for
// all rows at a time, since a loop for each row would be mispredicted.
func (c *candidates) seek(a *columnar.Arena, entries []entry) {
	from, to, tags := c.from, c.to, c.tags
	for open := a.Sequence(0, len(from)); len(open) > 0; {
		n := 0
		for _, i := range open {
			missed := columnar.Bit(entries[from[i]].tag() != tags[i])
			at := from[i] + int32(missed)
			from[i], open[n] = at, i
			n += missed & columnar.Bit(at < to[i])
		}
		open = open[:n]
	}
}

// drop starts a round without the rows that have nothing left, or are settled.
func (c *candidates) drop(a *columnar.Arena, settled []bool) {
	open := columnar.Alloc[bool](a, len(c.rows))
	for i := range open {
		open[i] = c.from[i] < c.to[i]
	}
	if settled != nil {
		for i, row := range c.rows {
			open[i] = columnar.Bit(open[i]) > columnar.Bit(settled[row]) // && would branch
		}
	}
	if kept := columnar.Where(a, open); len(kept) < len(open) {
		c.rows, c.from, c.to = columnar.Gather(a, c.rows, kept), columnar.Gather(a, c.from, kept), columnar.Gather(a, c.to, kept)
		if c.tags != nil {
			c.tags = columnar.Gather(a, c.tags, kept)
		}
	}
	c.next = 0
}

// everyCandidate is the quota of a round that leaves nothing.
const everyCandidate = math.MaxInt32

// pairs carries on a round that tries up to quota candidates of each row. It
// returns at most limit pairs of a probe row and a build row.
func (x *index) pairs(a *columnar.Arena, c *candidates, quota, limit int) (probe, build []int32) {
	if x.unique {
		from, to := c.next, min(c.next+limit, len(c.rows))
		build, c.next = columnar.Alloc[int32](a, to-from), to
		for i, at := range c.from[from:to] {
			build[i] = x.entries[at].row
		}
		copy(c.from[from:to], c.to[from:to])
		return c.rows[from:to], build
	}
	probe, build = columnar.Alloc[int32](a, limit), columnar.Alloc[int32](a, limit)
	n, i := 0, c.next
	for ; i < len(c.rows) && n < limit; i++ {
		row, at := c.rows[i], int(c.from[i])
		end := at + min(int(c.to[i])-at, quota, limit-n)
		if x.entries == nil {
			for ; at < end; at, n = at+1, n+1 {
				probe[n], build[n] = row, x.rows[at]
			}
		} else {
			for tag := c.tags[i]; at < end; at++ {
				e := &x.entries[at]
				probe[n], build[n] = row, e.row
				n += columnar.Bit(e.tag() == tag)
			}
		}
		if c.from[i] = int32(at); quota == everyCandidate && at < int(c.to[i]) {
			break
		}
	}
	c.next = i
	return probe[:n], build[:n]
}
