package join

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/internal/memory"
)

// A Bound is a side's half of an inequality that every matching pair meets.
type Bound struct {
	Column int
	// Lesser is set on the side whose value is at most the other's.
	Lesser bool
}

// summaries returns words in the order of the values. A null gets the one least likely to match.
func (b Bound) summaries(a *columnar.Arena, rows *columnar.Batch) []uint64 {
	return rowkey.Of(a, rows, []rowkey.Order{{Column: b.Column, NullsFirst: !b.Lesser}}).Summaries(a)
}

// envelopes narrow a nested loop to a range of the build rows, which are sorted by
// their first bound. There is one for each bound, and each ascends: at every row, it is the
// least value from there on or, for a bound that must be the greater, the greatest up to there.
//
//	lo <= x AND x <= hi    lo   1  2  5  7  8     x = 7 needs lo <= 7: rows before the fifth,
//	                       hi   4  3  8  7  9     and hi >= 7: rows from the third
//	          greatest so far   4  4  8  8  9
type envelopes [][]uint64

// boundsBytesPerRow is what sortByBounds needs: the sort's scratch, and each bound's summaries and envelope.
func boundsBytesPerRow(bounds []Bound) int64 {
	if len(bounds) == 0 {
		return 0
	}
	return rowkey.SortBytesPerRow + 16*int64(len(bounds))
}

// sortByBounds orders the index's one bucket.
func (x *index) sortByBounds(a *columnar.Arena, rows *columnar.Batch, bounds []Bound) {
	copy(x.rows, rowkey.Of(a, rows, []rowkey.Order{{Column: bounds[0].Column, NullsFirst: !bounds[0].Lesser}}).Sort(a))
	for _, b := range bounds {
		envelope := columnar.Gather(nil, b.summaries(a, rows), x.rows)
		if b.Lesser {
			for i, least := len(envelope)-1, uint64(math.MaxUint64); i >= 0; i-- {
				least = min(least, envelope[i])
				envelope[i] = least
			}
		} else {
			for i := 1; i < len(envelope); i++ {
				envelope[i] = max(envelope[i], envelope[i-1])
			}
		}
		x.envelopes = append(x.envelopes, envelope)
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
			for j, below := range countBelow(a, envelope, values) {
				c.from[j] = max(c.from[j], below)
			}
			continue
		}
		for j, value := range values {
			values[j] = value + uint64(columnar.Bit(value < math.MaxUint64))
		}
		for j, atMost := range countBelow(a, envelope, values) {
			if values[j] < math.MaxUint64 {
				c.to[j] = min(c.to[j], atMost)
			}
		}
	}
	c.drop(a, nil)
}

// countBelow returns how many of some sorted words are below each value. It takes one
// step for all values at a time, so that no step waits for the one before.
func countBelow(a *columnar.Arena, sorted, values []uint64) []int32 {
	counts := columnar.Zeros[int32](a, len(values))
	for left := len(sorted); left > 0; left /= 2 {
		step, middles := int32((left+1)/2), sorted[(left-1)/2:]
		for i, value := range values {
			counts[i] += step & -int32(columnar.Bit(middles[counts[i]] < value))
		}
	}
	return counts
}
