package sort

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

const (
	// rangeRows is the size that splitting aims at: its keys and their scratch fit a second-level cache.
	rangeRows = 32 << 10
	// MostRowsAtOnce is what one worker sorts within the time in which a cancelled query must stop.
	MostRowsAtOnce = 2 << 20
	// leastBudget keeps a tiny memory budget from splitting ranges into single rows.
	leastBudget     = 16 << 10
	samplesPerRange = 16
)

// A keyRange is rows whose keys come after those of the ranges before it.
type keyRange struct {
	shuffle.Section
	sorted bool // already, such as when all keys are equal
}

func (r keyRange) sortBytes() int64 { return r.LoadBytes() + r.Rows*rowkey.SortBytesPerRow }

func appendRange(ranges []keyRange, section shuffle.Section, sorted bool) []keyRange {
	if section.Rows == 0 {
		return ranges
	}
	if !sorted {
		return append(ranges, keyRange{Section: section})
	}
	for _, part := range section.Split(rangeRows) {
		ranges = append(ranges, keyRange{part, true})
	}
	return ranges
}

// appendRanges appends the distribution's ranges, which are the shuffle's partitions from first on.
func (d *distribution) appendRanges(ranges []keyRange, first int) []keyRange {
	for i := range d.ranges.Partitions() {
		ranges = appendRange(ranges, d.Partition(first+i), d.ranges.IsConstant(i))
	}
	return ranges
}

// A split is the plan to divide one range further.
type split struct {
	index  int // of the range
	parts  int
	ranges *shuffle.RangePartitioner
	first  int // partition of the shuffle that all splits of a round share
}

// refine splits ranges until each fits a worker's memory and none would keep the others waiting. The
// first ranges came from the first rows, so input that is already in some order needs this. Every round
// makes progress, because it samples the very rows that it splits and sets equal keys apart.
func (s *Sorter) refine(ranges []keyRange) ([]keyRange, error) {
	for {
		splits := s.planSplits(ranges)
		if len(splits) == 0 {
			return ranges, nil
		}
		s.task.Note("split oversized ranges")
		out, err := s.redistribute(ranges, splits)
		if err != nil {
			return nil, err
		}
		var refined []keyRange
		kept := 0
		for _, p := range splits {
			refined = (&distribution{out, p.ranges}).appendRanges(append(refined, ranges[kept:p.index]...), p.first)
			kept = p.index + 1
		}
		ranges = append(refined, ranges[kept:]...)
	}
}

// largeRows returns the size up to which one worker sorts a range sooner than all could split it.
func (s *Sorter) largeRows() int64 {
	const byFewWorkers, byManyWorkers, manyWorkers = 256 << 10, 16 << 10, 8
	if s.task.Threads >= manyWorkers && s.body.Load() == nil {
		return byManyWorkers // of a small input, which is one range
	}
	return byFewWorkers
}

func (s *Sorter) planSplits(ranges []keyRange) []split {
	var total int64
	for _, r := range ranges {
		total += r.Rows
	}
	budget := max(leastBudget, s.task.Memory().Scope().PartitionBudget())
	partitions := int64(shuffle.DefaultPartitions(s.task.Settings))
	// A range of the usual size is never split for balance, however many workers there are.
	fairShare := total / max(1, min(int64(4*s.task.Threads), partitions/2))
	mostRows := min(max(s.largeRows(), fairShare), MostRowsAtOnce)
	partRows := min(mostRows/2, max(rangeRows, total/partitions))
	var splits []split
	for i, r := range ranges {
		if !r.sorted && r.Rows > 1 && (r.Rows > mostRows || r.sortBytes() > budget) {
			const mostParts = 1024 // more would make blocks too small; the next round goes on
			splits = append(splits, split{index: i, parts: int(min(mostParts, max(3, r.Rows/partRows, 3*r.sortBytes()/budget)))})
		}
	}
	return splits
}

// redistribute samples the ranges that are to be split, and moves their rows to one new shuffle.
func (s *Sorter) redistribute(ranges []keyRange, splits []split) (*exec.Writers, error) {
	// Long rows make samples and read buffers large, so fewer workers then have them at a time.
	allBytes, sampleBytes, rowBytes := s.task.Memory().Scope().Capacity()/16, int64(1), int64(1)
	for _, p := range splits {
		r := ranges[p.index]
		rowBytes = max(rowBytes, r.Bytes/r.Rows)
		sampleBytes = max(sampleBytes, r.Bytes/r.Rows*min(r.Rows, int64(samplesPerRange*p.parts)))
	}
	err := s.task.Ahead().WithWorkers(int(allBytes/sampleBytes)).Parallel(len(splits), func(w *exec.Worker, i int) error {
		p, sample := &splits[i], shuffle.NewSample(s.types, s.order)
		sample.MostBytes = max(headSampleBytes, allBytes)
		if err := ranges[p.index].Sample(sample, samplesPerRange*p.parts); err != nil {
			return err
		}
		p.ranges = sample.Partitioner(w.Arena, p.parts, true)
		return nil
	})
	if err != nil {
		return nil, err
	}

	type morsel struct {
		shuffle.Section
		*split
	}
	var morsels []morsel
	partitions := 0
	for i := range splits {
		p := &splits[i]
		p.first, partitions = partitions, partitions+p.ranges.Partitions()
		for _, part := range ranges[p.index].Split(rangeRows) {
			morsels = append(morsels, morsel{part, p})
		}
	}
	out := s.newShuffle(partitions)
	err = s.task.Ahead().WithWorkers(int(allBytes/rowBytes)).Parallel(len(morsels), func(w *exec.Worker, i int) error {
		m := morsels[i]
		defer m.Release()
		return s.task.EmitSection(w, m.Section, func(w *exec.Worker, batch *columnar.Batch) error {
			ids := m.ranges.Partition(w.Arena, batch)
			for row := range ids {
				ids[row] += int32(m.first)
			}
			return out.Write(w, batch, ids)
		})
	})
	if err != nil {
		return nil, err
	}
	return out, out.Finish()
}
