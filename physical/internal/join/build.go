package join

import (
	"math/bits"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/exec"
)

// An index is built by a counting sort in two passes, neither of which needs a lock or an atomic, and
// neither of which does more work with more workers:
//
//  1. Each morsel of rows finds its buckets, and groups its rows by partition: a range of buckets.
//  2. Each partition takes its rows from every morsel, counts them by bucket, and places them.
const (
	// buildMorselRows and partitionRows keep the work of either pass in the second-level cache.
	buildMorselRows    = 32 << 10
	partitionRows      = 32 << 10
	leastPartitionRows = 8 << 10
	mostPartitions     = 512
)

// build indexes the flat keys of the build rows.
func (x *index) build(e exec.Executor, keys *columnar.Batch) error {
	n, buckets := keys.Len, 1
	switch {
	case x.dense != nil:
		buckets = x.dense.Len()
	case len(keys.Columns) > 0:
		// Small tables can afford to be sparse, which makes probes predictable.
		size := bits.Len(uint(max(n+n/2, min(8*n, 1<<15))))
		buckets, x.shift = 1<<size, uint(64-size)
		x.entries, x.exact = memory.Alloc[entry](n), x.fitsTag(keys.Columns)
	}
	if x.entries == nil {
		x.rows = memory.Alloc[int32](n)
	}
	if x.dense != nil && buckets == n {
		return x.placeByRank(e, keys.Columns[0])
	}
	x.starts = memory.Alloc[int32](buckets + 1)
	x.starts[0] = 0

	s := newBucketSort(x, n, buckets, e.Workers())
	defer s.free()
	if err := e.Each(s.morsels, func(w *exec.Worker, morsel int) error {
		s.group(w.Arena, keys, morsel)
		return nil
	}); err != nil {
		return err
	}
	err := e.Each(s.partitions, s.place)
	x.unique = x.entries != nil && !s.repeats.Load()
	return err
}

// placeByRank indexes dense keys that are all different.
func (x *index) placeByRank(e exec.Executor, key *columnar.Vector) error {
	return e.Steps(key.Len, func(w *exec.Worker, from, to int) {
		rows := x.rows
		for i, rank := range x.dense.Ranks(w.Arena, key.Slice(w.Arena, from, to)) {
			rows[rank] = int32(from + i)
		}
	})
}

// A bucketSort is an index being built.
type bucketSort struct {
	index               *index
	morsels, partitions int
	shift               uint // from a bucket to its partition

	// Each morsel has its own stretch of these, for the rows that can match, in order of partition.
	rows, buckets []int32
	tags          []uint64
	// offsets has, for each morsel, where each partition starts in that stretch, and where the last ends.
	offsets []int32
	repeats atomic.Bool
}

func newBucketSort(x *index, rows, buckets, workers int) *bucketSort {
	wanted := min(mostPartitions, max(1, rows/partitionRows, min(2*(workers-1), rows/leastPartitionRows)))
	s := &bucketSort{
		index: x, morsels: (rows + buildMorselRows - 1) / buildMorselRows, shift: uint(bits.Len(uint((buckets - 1) / wanted))),
		rows: memory.Alloc[int32](rows), buckets: memory.Alloc[int32](rows), tags: memory.Alloc[uint64](len(x.entries)),
	}
	s.partitions = (buckets-1)>>s.shift + 1
	s.offsets = make([]int32, s.morsels*(s.partitions+1))
	return s
}

func (s *bucketSort) free() {
	memory.Free(s.rows)
	memory.Free(s.buckets)
	memory.Free(s.tags)
}

func (s *bucketSort) offsetsOf(morsel int) []int32 {
	return s.offsets[morsel*(s.partitions+1):][:s.partitions+1]
}

// group is the first pass, for one morsel.
func (s *bucketSort) group(a *columnar.Arena, keys *columnar.Batch, morsel int) {
	first := morsel * buildMorselRows
	rows, buckets, tags := s.index.locate(a, keys.Slice(a, first, min(keys.Len, first+buildMorselRows)))
	offsets := s.offsetsOf(morsel)
	offsets[s.partitions] = int32(len(rows))
	if s.partitions > 1 {
		order := s.orderByPartition(a, buckets, offsets)
		rows, buckets = columnar.Gather(a, rows, order), columnar.Gather(a, buckets, order)
		if tags != nil {
			tags = columnar.Gather(a, tags, order)
		}
	}
	for i, row := range rows {
		s.rows[first+i] = int32(first) + row
	}
	copy(s.buckets[first:], buckets)
	if tags != nil {
		copy(s.tags[first:], tags)
	}
}

// orderByPartition returns the positions in buckets by partition, and sets where each partition starts.
func (s *bucketSort) orderByPartition(a *columnar.Arena, buckets, starts []int32) []int32 {
	next, shift := columnar.Zeros[int32](a, s.partitions), s.shift&31
	for _, bucket := range buckets {
		next[bucket>>shift]++
	}
	startsFromCounts(next, 0)
	copy(starts, next)
	order := columnar.Alloc[int32](a, len(buckets))
	for i, bucket := range buckets {
		order[next[bucket>>shift]] = int32(i)
		next[bucket>>shift]++
	}
	return order
}

// startsFromCounts replaces each count by the sum of first and the counts before it.
func startsFromCounts(counts []int32, first int32) {
	for i, count := range counts {
		counts[i] = first
		first += count
	}
}

// stretch returns where the first pass has left a morsel's rows of one partition.
func (s *bucketSort) stretch(morsel, partition int) (from, to int) {
	first, offsets := morsel*buildMorselRows, s.offsetsOf(morsel)
	return first + int(offsets[partition]), first + int(offsets[partition+1])
}

// place is the second pass, for one partition.
func (s *bucketSort) place(w *exec.Worker, partition int) error {
	// ends[b] counts bucket b, then is its start, and after the rows are placed its end.
	ends := s.index.starts[1:]
	own := ends[partition<<s.shift : min(len(ends), (partition+1)<<s.shift)]
	clear(own)
	var rowsBefore int32
	for morsel := range s.morsels {
		rowsBefore += s.offsetsOf(morsel)[partition]
		from, to := s.stretch(morsel, partition)
		for _, bucket := range s.buckets[from:to] {
			ends[bucket]++
		}
	}
	startsFromCounts(own, rowsBefore)
	for morsel := range s.morsels {
		from, to := s.stretch(morsel, partition)
		s.placeRows(from, to)
		if to-from >= exec.StepRows { // One key may fill a partition of any size.
			if err := w.Err(); err != nil {
				return err
			}
		}
	}
	if s.index.entries != nil && !s.repeats.Load() && s.index.hasRepeats(rowsBefore, own) {
		s.repeats.Store(true)
	}
	return nil
}

func (s *bucketSort) placeRows(from, to int) {
	ends, rows := s.index.starts[1:], s.rows[from:to]
	// Places are found first, so that no store waits for the load of its address.
	places := s.buckets[from:to]
	for i, bucket := range places {
		places[i] = ends[bucket]
		ends[bucket]++
	}
	if s.index.entries == nil {
		sorted := s.index.rows
		for i, at := range places {
			sorted[at] = rows[i]
		}
		return
	}
	entries, tags := s.index.entries, s.tags[from:to]
	for i, at := range places {
		entries[at] = entry{uint32(tags[i]), uint32(tags[i] >> 32), rows[i]}
	}
}

// hasRepeats reports whether a tag occurs twice in one of some consecutive buckets.
func (x *index) hasRepeats(start int32, ends []int32) bool {
	for _, end := range ends {
		for i := start + 1; i < end; i++ {
			for _, earlier := range x.entries[start:i] {
				if earlier.tag() == x.entries[i].tag() {
					return true
				}
			}
		}
		start = end
	}
	return false
}
