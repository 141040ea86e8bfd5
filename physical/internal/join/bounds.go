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

// isWorthSorting reports whether a row shares its bucket with so many that searching beats trying them all.
func (x *index) isWorthSorting(bounds []Bound, probeRows float64) bool {
	// A search takes as long as trying so many rows, and sorting a row as long as trying so many.
	const searchCost, sortCost = 5, 43
	if x.isUnique() {
		return false
	}
	var pairs int64
	for b, end := range x.starts[1:] {
		size := int64(end - x.starts[b])
		pairs += size * size
	}
	rows := max(1, float64(x.starts[len(x.starts)-1]))
	// One bound leaves half the rows to try all the same, and an estimate of few probes may be wrong.
	probesPerRow := 1.0
	if len(bounds) > 1 {
		probesPerRow = max(1, probeRows/rows)
	}
	return (float64(pairs)/rows-searchCost)*probesPerRow > sortCost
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
	for i, envelope := range e {
		values := columnar.Gather(a, bounds[i].summaries(a, probe), c.rows)
		if bounds[i].Lesser {
			from := c.from
			if i > 0 {
				from = nearEnd(a, envelope, values, c.from, c.to)
			}
			c.from = searchWords(a, envelope, values, from, c.to, false)
		} else {
			to := c.to
			if i > 0 {
				to = nearStart(a, envelope, values, c.from, c.to)
			}
			c.to = searchWords(a, envelope, values, c.from, to, true)
		}
		c.drop(a, nil)
	}
}

// fewMatches is about the most that a row usually has. So the second bound is first sought that near the first, where
// the words are in one or two cache lines.
const fewMatches = 15

// nearEnd moves each range's start up to its last few words, if the first of those is less than the value.
func nearEnd(a *columnar.Arena, words, values []uint64, from, to []int32) []int32 {
	moved := columnar.Alloc[int32](a, len(values))
	for i, value := range values {
		near := max(from[i], to[i]-fewMatches)
		moved[i] = from[i] + (near-from[i])&-int32(columnar.Bit(words[near] < value))
	}
	return moved
}

// nearStart moves each range's end down to its first few words, if the last of those is greater than the value.
func nearStart(a *columnar.Arena, words, values []uint64, from, to []int32) []int32 {
	moved := columnar.Alloc[int32](a, len(values))
	for i, value := range values {
		near := min(to[i], from[i]+fewMatches)
		moved[i] = to[i] - (to[i]-near)&-int32(columnar.Bit(words[near-1] > value))
	}
	return moved
}

// searchWords returns, for each value, the position in from[i] to to[i] of the first word that is at least
// the value, or with pastEqual greater. Each range ascends and is not empty.
func searchWords(a *columnar.Arena, words, values []uint64, from, to []int32, pastEqual bool) []int32 {
	positions := columnar.Alloc[int32](a, len(values))
	for start := 0; start < len(values); start += searchGroup {
		end := min(start+searchGroup, len(values))
		searchTogether(positions[start:end], words, values[start:end], from[start:end], to[start:end], uint64(columnar.Bit(pastEqual)))
	}
	return positions
}

// searchGroup is few enough searches that the cache lines of one step are still in the first-level cache for the next.
const searchGroup = 64

// searchTogether takes one step of every search at a time, without a branch, so that no step waits for the one before.
func searchTogether(out []int32, words, values []uint64, from, to []int32, borrow uint64) {
	var searches [searchGroup]struct {
		value            uint64
		position, length uint32 // The answer is within length positions after position.
	}
	group, longest := searches[:len(out)], uint32(0)
	for i := range group {
		s := &group[i]
		s.value, s.position, s.length = values[i], uint32(from[i]), uint32(to[i]-from[i])
		longest = max(longest, s.length)
	}
	for ; longest > 1; longest -= longest / 2 {
		for i := range group {
			s := &group[i]
			half := s.length >> 1
			_, before := bits.Sub64(words[s.position+half], s.value, borrow)
			s.position += half & -uint32(before)
			s.length -= half
		}
	}
	for i, s := range group {
		_, before := bits.Sub64(words[s.position], s.value, borrow)
		out[i] = int32(s.position + uint32(before))
	}
}
