package aggregate

import (
	"math"
	"math/bits"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
)

// ofSpilled is the spilledFinisher of a percentile. It is a radix selection: each pass over
// the values counts them in buckets, and narrows every wanted rank to the keys of one bucket.
// Three or four passes leave a single key, with no sorting and in constant memory.
func (r *ranking) ofSpilled(a *columnar.Arena, _ kernel.RunStore, scan groupScan) (*columnar.Vector, error) {
	histograms := []histogram{newHistogram(keyRange{least: math.MinInt64, greatest: math.MaxInt64}, mostBuckets)}
	if err := fill(a, histograms, scan); err != nil {
		return nil, err
	}
	total := histograms[0].total()
	ranks := r.ranks(total)
	found := make([]keyRange, len(ranks))
	for len(histograms) > 0 {
		for _, h := range histograms {
			h.locate(ranks, found)
		}
		histograms = refine(found)
		if err := fill(a, histograms, scan); err != nil {
			return nil, err
		}
	}
	valueAt := func(rank int64) float64 {
		i, _ := slices.BinarySearch(ranks, min(rank, total-1))
		return valueOfKey(found[i].least)
	}
	return r.results(a, 1, func(out []float64, _ int) bool {
		for i := 0; i < len(out) && total > 0; i++ {
			out[i] = r.at(r.values[i], total, func(rank int64, _ bool) (float64, float64) { return valueAt(rank), valueAt(rank + 1) })
		}
		return total > 0
	}), nil
}

// ranks returns, in order, the ranks that the percentiles of n values lie between.
func (r *ranking) ranks(n int64) (ranks []int64) {
	if n == 0 {
		return nil
	}
	for _, fraction := range r.values {
		r.at(fraction, n, func(rank int64, _ bool) (float64, float64) {
			ranks = append(ranks, rank, min(rank+1, n-1))
			return 0, 0
		})
	}
	slices.Sort(ranks)
	return slices.Compact(ranks)
}

// A pass has about mostBuckets in all, which fit the second-level cache.
const (
	mostBuckets  = 1 << 16
	leastBuckets = 1 << 6
)

// A keyRange is the values whose keys, as in a selection, are from least to greatest.
type keyRange struct {
	least, greatest int64
	// below is how many values come before the range.
	below int64
}

type bucket struct{ least, greatest, count int64 }

// A histogram counts the keys of a range in buckets of equal width.
type histogram struct {
	keyRange
	shift   int
	buckets []bucket
}

func newHistogram(keys keyRange, buckets int) histogram {
	width := uint64(keys.greatest - keys.least)
	shift := max(0, bits.Len64(width)-bits.Len(uint(buckets-1)))
	empty := bucket{least: math.MaxInt64, greatest: math.MinInt64}
	return histogram{keys, shift, slices.Repeat([]bucket{empty}, int(width>>shift)+1)}
}

func (h *histogram) total() (total int64) {
	for _, b := range h.buckets {
		total += b.count
	}
	return total
}

// locate sets found[i] to the bucket that has ranks[i], for the ranks that are in the histogram.
func (h *histogram) locate(ranks []int64, found []keyRange) {
	below := h.below
	i, _ := slices.BinarySearch(ranks, below)
	for _, b := range h.buckets {
		for ; i < len(ranks) && ranks[i] < below+b.count; i++ {
			found[i] = keyRange{b.least, b.greatest, below}
		}
		below += b.count
	}
}

// refine returns empty histograms, in order, for the ranges that still have several keys.
func refine(found []keyRange) (histograms []histogram) {
	open := slices.DeleteFunc(slices.Compact(slices.Clone(found)), func(r keyRange) bool { return r.least == r.greatest })
	for _, keys := range open {
		histograms = append(histograms, newHistogram(keys, max(leastBuckets, mostBuckets/len(open))))
	}
	return histograms
}

// fill makes one pass over the values, unless there is no histogram.
func fill(a *columnar.Arena, histograms []histogram, scan groupScan) error {
	if len(histograms) == 0 {
		return nil
	}
	ends := make([]int64, len(histograms))
	for i, h := range histograms {
		ends[i] = h.greatest
	}
	least, greatest := histograms[0].least, ends[len(ends)-1]
	return scan(func(elements *columnar.Batch) error {
		keys := columnar.Alloc[int64](a, elements.Len)
		for i, x := range asDoubles(a, elements.Columns[0]) {
			keys[i] = int64(math.Float64bits(x))
		}
		weights := columnar.Filled[int64](a, elements.Len, 1)
		if len(elements.Columns) > 1 {
			weights = elements.Columns[1].Int64s(a)
		}
		for i, key := range selectionOf(keys) {
			if key < least || key > greatest || weights[i] == 0 {
				continue
			}
			at, _ := slices.BinarySearch(ends, key)
			if h := &histograms[at]; key >= h.least {
				b := &h.buckets[uint64(key-h.least)>>h.shift]
				*b = bucket{min(b.least, key), max(b.greatest, key), b.count + weights[i]}
			}
		}
		return nil
	})
}
