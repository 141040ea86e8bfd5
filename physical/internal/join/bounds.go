package join

import (
	"math/bits"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/exec"
)

// A Bound is a side's half of an inequality that every matching pair meets.
type Bound struct {
	Column int
	// Lesser is set on the side whose value is at most the other's.
	Lesser bool
}

// order is ascending, with nulls where they are least likely to match.
func (b Bound) order() rowkey.Order { return rowkey.Order{Column: b.Column, NullsFirst: !b.Lesser} }

// summaries returns words in the order of the values.
func (b Bound) summaries(a *columnar.Arena, rows *columnar.Batch) []uint64 {
	return rowkey.Of(a, rows, []rowkey.Order{b.order()}).Summaries(a)
}

// envelopes narrow a probe row's candidates to a range of their bucket, which is sorted by the
// first bound. There is one for each bound, and within a bucket each ascends: at every row, it is the
// least value from there on or, for a bound that must be the greater, the greatest up to there.
//
//	lo <= x AND x <= hi    lo   1  2  5  7  8     x = 7 needs lo <= 7: rows before the fifth,
//	                       hi   4  3  8  7  9     and hi >= 7: rows from the third
//	          greatest so far   4  4  8  8  9
type envelopes [][]uint64

// boundsBytesPerRow is what sortByBounds needs: the sort's keys and scratch, and each bound's summaries and envelope.
func boundsBytesPerRow(bounds []Bound) int64 {
	if len(bounds) == 0 {
		return 0
	}
	return 2*rowkey.SortBytesPerRow + 16*int64(len(bounds))
}

// hasLongBuckets reports whether a row shares its bucket with so many that searching beats trying them all.
func (x *index) hasLongBuckets() bool {
	const leastNeighbours = 48 // With 17 rows to a key, sorting and searching took 1.5 times as long.
	if x.isUnique() {
		return false
	}
	var pairs int64
	for b, end := range x.starts[1:] {
		size := int64(end - x.starts[b])
		pairs += size * size
	}
	return pairs > leastNeighbours*int64(x.starts[len(x.starts)-1])
}

// sortByBounds puts each bucket in the given order, which begins with the first bound, and makes the envelopes.
func (x *index) sortByBounds(e exec.Executor, rows *columnar.Batch, bounds []Bound, order []rowkey.Order) error {
	if x.starts == nil {
		x.starts = memory.Alloc[int32](len(x.rows) + 1)
		for i := range x.starts {
			x.starts[i] = int32(i)
		}
	}
	indexed := int(x.starts[len(x.starts)-1])
	for range bounds {
		x.envelopes = append(x.envelopes, make([]uint64, indexed))
	}
	// A morsel has the buckets that start among some positions.
	const positions = 32 << 10
	return e.Each((indexed+positions-1)/positions, func(w *exec.Worker, i int) error {
		first, _ := slices.BinarySearch(x.starts, int32(i*positions))
		limit, _ := slices.BinarySearch(x.starts, int32(min(indexed, (i+1)*positions)))
		if first == limit {
			return nil
		}
		starts := x.starts[first : limit+1]
		sorted := rows.Select(w.Arena, x.sortBuckets(w.Arena, starts, rows, order))
		for b, bound := range bounds {
			copy(x.envelopes[b][starts[0]:], bound.summaries(w.Arena, sorted))
			bound.accumulate(x.envelopes[b], starts)
		}
		return nil
	})
}

// sortBuckets sorts each of some consecutive buckets, and returns their build rows in the new order.
func (x *index) sortBuckets(a *columnar.Arena, starts []int32, rows *columnar.Batch, order []rowkey.Order) []int32 {
	from, to := starts[0], starts[len(starts)-1]
	members, buckets := columnar.Alloc[int32](a, int(to-from)), columnar.Alloc[int32](a, int(to-from))
	for b, end := range starts[1:] {
		for at := starts[b]; at < end; at++ {
			members[at-from], buckets[at-from] = x.rowAt(at), int32(b)
		}
	}
	keys := &columnar.Batch{Columns: []*columnar.Vector{columnar.Of(a, columnar.Int, buckets)}, Len: len(members)}
	keyOrder := rowkey.Ascending(0)
	for _, term := range order {
		keyOrder = append(keyOrder, rowkey.Order{Column: len(keys.Columns), NullsFirst: term.NullsFirst})
		keys.Columns = append(keys.Columns, rows.Columns[term.Column].Take(a, members))
	}
	moves := rowkey.Of(a, keys, keyOrder).Sort(a)
	members = columnar.Gather(a, members, moves)
	if x.entries == nil {
		copy(x.rows[from:to], members)
		return members
	}
	tags := columnar.Alloc[uint64](a, len(moves))
	for i, source := range moves {
		tags[i] = x.entries[from+source].tag()
	}
	for i, tag := range tags {
		x.entries[int(from)+i] = entry{uint32(tag), uint32(tag >> 32), members[i]}
	}
	return members
}

// rowAt returns the build row at a position of the index.
func (x *index) rowAt(position int32) int32 {
	if x.entries == nil {
		return x.rows[position]
	}
	return x.entries[position].row
}

// accumulate turns the summaries of some buckets into their envelope.
func (b Bound) accumulate(envelope []uint64, starts []int32) {
	for bucket, end := range starts[1:] {
		words := envelope[starts[bucket]:end]
		if b.Lesser {
			for i := len(words) - 2; i >= 0; i-- {
				words[i] = min(words[i], words[i+1])
			}
			continue
		}
		for i := 1; i < len(words); i++ {
			words[i] = max(words[i], words[i-1])
		}
	}
}

func (e envelopes) size() (size int64) {
	for _, envelope := range e {
		size += memory.SizeOf(envelope)
	}
	return size
}

// narrow leaves each probe row the candidates that its bounds allow.
func (e envelopes) narrow(a *columnar.Arena, c *candidates, probe *columnar.Batch, bounds []Bound) {
	// Every search starts from the whole bucket, so that all share its first steps' cache lines.
	starts, ends := c.from, c.to
	for i, envelope := range e {
		values := columnar.Gather(a, bounds[i].summaries(a, probe), c.rows)
		found := searchWords(a, envelope, values, starts, ends, !bounds[i].Lesser)
		if bounds[i].Lesser {
			for row, from := range c.from {
				found[row] = max(found[row], from)
			}
			c.from = found
		} else {
			for row, to := range c.to {
				found[row] = min(found[row], to)
			}
			c.to = found
		}
	}
	c.drop(a, nil)
}

// searchWords returns, for each value, the position in from[i] to to[i] of the first word that is at least
// the value, or with pastEqual greater. Each range ascends and is not empty. The search takes one step for
// all values at a time, without a branch, so that no step waits for the one before.
func searchWords(a *columnar.Arena, words, values []uint64, from, to []int32, pastEqual bool) []int32 {
	positions, lengths := columnar.Alloc[int32](a, len(values)), columnar.Alloc[int32](a, len(values))
	longest, borrow := int32(0), uint64(columnar.Bit(pastEqual))
	for i := range values {
		positions[i], lengths[i] = from[i], to[i]-from[i]
		longest = max(longest, lengths[i])
	}
	positions, lengths = positions[:len(values)], lengths[:len(values)]
	// The answer stays within lengths[i] positions after positions[i].
	for ; longest > 1; longest -= longest / 2 {
		for i, value := range values {
			half := lengths[i] >> 1
			_, before := bits.Sub64(words[positions[i]+half], value, borrow)
			positions[i] += half & -int32(before)
			lengths[i] -= half
		}
	}
	for i, value := range values {
		_, before := bits.Sub64(words[positions[i]], value, borrow)
		positions[i] += int32(before)
	}
	return positions
}
