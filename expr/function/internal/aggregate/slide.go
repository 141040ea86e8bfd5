package aggregate

import (
	"math/bits"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
)

// slideSums is the kernel.Slide of a sum of doubles.
func slideSums(a *columnar.Arena, args []*columnar.Vector, starts, ends []int32) *columnar.Vector {
	values, out := columnar.Values[float64](args[0].Flatten(a)), columnar.Of(a, columnar.Double, columnar.Zeros[float64](a, len(starts)))
	additions := 0
	for i, start := range starts {
		additions += int(ends[i] - start)
		if start == ends[i] {
			out.SetNull(a, i)
		}
	}
	// Adding from left to right gives Spark's result to the last digit.
	const fewAdditions, fewPerFrame = 2048, 8
	sums := columnar.Values[float64](out)
	if additions > max(fewAdditions, fewPerFrame*len(starts)) {
		sumAroundPivots(a, sums, values, starts, ends)
		return out
	}
	for i, start := range starts {
		var sum float64
		for _, value := range values[start:ends[i]] {
			sum += value
		}
		sums[i] = sum
	}
	return out
}

// sumAroundPivots takes three additions a row. It never subtracts, which would lose digits and be undone by
// infinities. Instead a frame is a suffix of the rows before a pivot plus the rows since, and the pivot jumps ahead
// when the frames have passed it.
func sumAroundPivots(a *columnar.Arena, sums, values []float64, starts, ends []int32) {
	suffixes := columnar.Alloc[float64](a, len(values)+1)
	pivot, position, since := int32(-1), int32(0), 0.0
	for i, start := range starts {
		end := ends[i]
		if start > pivot {
			pivot, position, since, suffixes[end] = end, end, 0, 0
			for row, suffix := end-1, 0.0; row >= start; row-- {
				suffix += values[row]
				suffixes[row] = suffix
			}
		}
		for ; position < end; position++ {
			since += values[position]
		}
		sums[i] = suffixes[start] + since
	}
}

// slide is the kernel.Slide of a percentile. It sorts all the values once. Each fraction then has a finger on
// the frame's values, which moves only as far as the percentile does.
func (r *ranking) slide(a *columnar.Arena, args []*columnar.Vector, starts, ends []int32) *columnar.Vector {
	values := asDoubles(a, args[0])
	order := rowkey.Of(a, &columnar.Batch{Columns: args, Len: len(values)}, rowkey.Ascending(0)).Sort(a)
	sorted, places := columnar.Gather(a, values, order), columnar.Alloc[int32](a, len(order))
	for place, row := range order {
		places[row] = int32(place)
	}
	frame := rankedSet{members: columnar.Zeros[uint64](a, columnar.BitmapWords(len(order))), fingers: make([]finger, len(r.values))}
	var left, entered int32
	return r.results(a, len(starts), func(out []float64, g int) bool {
		for ; entered < ends[g]; entered++ {
			frame.toggle(int(places[entered]), +1)
		}
		for ; left < starts[g]; left++ {
			frame.toggle(int(places[left]), -1)
		}
		for i := 0; i < len(out) && left < entered; i++ {
			out[i] = r.at(r.values[i], int64(entered-left), func(rank int64, both bool) (lower, higher float64) {
				place := frame.find(&frame.fingers[i], int(rank))
				if both {
					higher = sorted[frame.firstFrom(place+1)]
				}
				return sorted[place], higher
			})
		}
		return left < entered
	})
}

// A rankedSet is a set of places that finds its members by rank, quickly if each search is near the last.
type rankedSet struct {
	members columnar.Bitmap
	fingers []finger
}

// A finger is a place, and how many members come before it.
type finger struct{ place, before int }

// toggle adds a place, with a change of +1, or removes it, with -1.
func (s *rankedSet) toggle(place, change int) {
	s.members[place>>6] ^= 1 << (uint(place) & 63)
	for i := range s.fingers {
		f := &s.fingers[i]
		f.before += change * columnar.Bit(place < f.place)
	}
}

// find moves a finger to the member that has a rank, and returns its place.
func (s *rankedSet) find(f *finger, rank int) int {
	for ; f.before > rank; f.before-- {
		f.place = s.lastBefore(f.place)
	}
	for f.place = s.firstFrom(f.place); f.before < rank; f.before++ {
		f.place = s.firstFrom(f.place + 1)
	}
	return f.place
}

// firstFrom returns the first member from a place on. There must be one.
func (s *rankedSet) firstFrom(place int) int {
	index := place >> 6
	word := s.members[index] &^ (1<<(uint(place)&63) - 1)
	for word == 0 {
		index++
		word = s.members[index]
	}
	return index<<6 + bits.TrailingZeros64(word)
}

// lastBefore returns the last member before a place. There must be one.
func (s *rankedSet) lastBefore(place int) int {
	index := place >> 6
	word := s.members[index] & (1<<(uint(place)&63) - 1)
	for word == 0 {
		index--
		word = s.members[index]
	}
	return index<<6 + bits.Len64(word) - 1
}
