package aggregate

import (
	"math"
	"math/bits"
	"slices"

	"github.com/glintdf/glint/columnar"
)

// A selection finds doubles by their rank. It holds them as integers in the same
// order, NaN last.
type selection []int64

// selectionOf converts the bits of doubles in place.
func selectionOf(doubles []int64) selection {
	for i, x := range doubles {
		if doubles[i] = mirrorNegative(x); x&math.MaxInt64 > int64(math.Float64bits(math.Inf(1))) {
			doubles[i] = int64(math.Float64bits(math.NaN()))
		}
	}
	return doubles
}

func mirrorNegative(x int64) int64 { return x ^ x>>63&math.MaxInt64 }

func valueOfKey(key int64) float64 { return math.Float64frombits(uint64(mirrorNegative(key))) }

// neighbours returns the value of a rank, counted from 0, and if asked the next.
func (s selection) neighbours(rank int64, both bool) (lower, higher float64) {
	s.settle(int(rank))
	if both {
		higher = valueOfKey(slices.Min(s[rank+1:]))
	}
	return valueOfKey(s[rank]), higher
}

// settle moves the key of a rank to its sorted place, with no larger key before
// it and no smaller one after. It sorts what is left if its pivots keep missing.
func (s selection) settle(rank int) {
	const few = 12
	for tries := 2 * bits.Len(uint(len(s))); len(s) > few && tries > 0; tries-- {
		a, b, c := s[len(s)/4], s[len(s)/2], s[len(s)*3/4]
		pivot := max(min(a, b), min(max(a, b), c))
		split := s.partition(pivot)
		if split == 0 { // the pivot is the least, so set its copies aside
			if split = s.partition(pivot + 1); rank < split {
				return
			}
		}
		if rank < split {
			s = s[:split]
		} else {
			s, rank = s[split:], rank-split
		}
	}
	slices.Sort(s)
}

// partition moves the keys below limit to the front, without a branch on their
// values, and returns how many there are.
func (s selection) partition(limit int64) int {
	below := 0
	for i, key := range s {
		s[i] = s[below]
		s[below] = key
		below += columnar.Bit(key < limit)
	}
	return below
}
