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

func (x *index) isLarge() bool { return len(x.starts) > 1<<15 }

// ranges returns where the given buckets start and end.
func (x *index) ranges(a *columnar.Arena, buckets []int32) (from, to []int32) {
	if x.isLarge() {
		simd.Prefetch(x.starts, buckets)
	}
	return columnar.Gather(a, x.starts, buckets), columnar.Gather(a, x.starts[1:], buckets)
}

func (x *index) candidates(a *columnar.Arena, rows, buckets []int32, tags []uint64) *candidates {
	c := &candidates{rows: rows, tags: tags}
	c.from, c.to = x.ranges(a, buckets)
	if x.entries != nil {
		x.seek(a, c.from, c.to, tags)
	} else if x.isLarge() {
		simd.Prefetch(x.rows, c.from)
	}
	c.drop(a, nil)
	return c
}

// partners returns the pairs of rows with equal tags, in a unique index of entries.
func (x *index) partners(a *columnar.Arena, rows, buckets []int32, tags []uint64) (probe, build []int32) {
	from, to := x.ranges(a, buckets)
	build = x.seek(a, from, to, tags)
	found := columnar.Alloc[bool](a, len(rows))
	simd.Less(found, from, to)
	return keepPairs(a, rows, build, columnar.Where(a, found))
}

// seek moves each of from on to the first entry with its tag, and returns those entries'
// rows. It takes one step for all at a time, since a loop for each would be mispredicted.
func (x *index) seek(a *columnar.Arena, from, to []int32, tags []uint64) (rows []int32) {
	entries, rows, occupied := x.entries, columnar.Alloc[int32](a, len(from)), columnar.Alloc[bool](a, len(from))
	simd.Less(occupied, from, to)
	open := columnar.Where(a, occupied)
	if x.isLarge() {
		simd.Prefetch(entries, columnar.Gather(a, from, open))
	}
	to, tags, rows = to[:len(from)], tags[:len(from)], rows[:len(from)]
	for len(open) > 0 {
		n := 0
		for _, i := range open {
			e := &entries[from[i]]
			missed := columnar.Bit(e.tag() != tags[i])
			at := from[i] + int32(missed)
			from[i], rows[i], open[n] = at, e.row, i
			n += missed & columnar.Bit(at < to[i])
		}
		open = open[:n]
	}
	return rows
}

// drop starts a round without the rows that have nothing left, or are settled.
func (c *candidates) drop(a *columnar.Arena, settled []bool) {
	open := columnar.Alloc[bool](a, len(c.rows))
	simd.Less(open, c.from, c.to)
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
	probe, build = columnar.Alloc[int32](a, limit), columnar.Alloc[int32](a, limit)
	const longRun = 64
	n, i := 0, c.next
	for ; i < len(c.rows) && n < limit; i++ {
		row, at := c.rows[i], int(c.from[i])
		end := at + min(int(c.to[i])-at, quota, limit-n)
		if x.entries == nil {
			if count := end - at; count > longRun {
				columnar.Fill(probe[n:n+count], row)
				at, n = end, n+copy(build[n:], x.rows[at:end])
			}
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
