package sort

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

const (
	// The first ranges are chosen once this many keys, or bytes of keys, have been sampled. An input
	// that ends before then is sorted as one range.
	headStride      = 16
	headSamples     = 4096
	headSampleBytes = 2 << 20
)

// A Sorter sorts any number of rows on all of a task's workers.
type Sorter struct {
	task  *exec.Task
	types []*columnar.Type
	order []rowkey.Order

	head     *exec.Writers // the rows that came before there were ranges
	runs     *runFinder    // in head
	mu       sync.Mutex
	sample   *shuffle.Sample
	body     atomic.Pointer[distribution]
	shuffles []*exec.Writers
}

// A distribution is a shuffle whose partitions are ranges.
type distribution struct {
	*exec.Writers
	ranges *shuffle.RangePartitioner
}

// NewSorter returns a sorter with no rows.
func NewSorter(t *exec.Task, types []*columnar.Type, order []rowkey.Order) *Sorter {
	s := &Sorter{task: t, types: types, order: order, sample: shuffle.NewSample(types, order)}
	s.head = s.newShuffle(1)
	s.runs = newRunFinder(t, s.head, order)
	return s
}

func (s *Sorter) newShuffle(partitions int) *exec.Writers {
	writers := s.task.NewWriters(shuffle.New(s.task.Memory(), shuffle.Options{Types: s.types, Partitions: partitions}))
	s.shuffles = append(s.shuffles, writers)
	return writers
}

// Add is the sink that takes the rows.
func (s *Sorter) Add(w *exec.Worker, batch *columnar.Batch) error {
	batch = batch.Dense(w.Arena)
	if body := s.body.Load(); body != nil {
		return body.Write(w, batch, body.ranges.Partition(w.Arena, batch))
	}
	if added, err := s.runs.add(w, batch); added {
		return err
	}
	s.observe(w, batch)
	return s.head.WriteTo(w, batch, 0)
}

func (s *Sorter) observe(w *exec.Worker, batch *columnar.Batch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.body.Load() != nil {
		return
	}
	s.sample.Add(batch, headStride)
	if s.sample.Len() >= headSamples || s.sample.Size() >= headSampleBytes {
		ranges := s.sample.Partitioner(w.Arena, shuffle.DefaultPartitions(s.task.Settings), true)
		s.body.Store(&distribution{s.newShuffle(ranges.Partitions()), ranges})
		s.sample = nil
	}
}

// Emit pushes the rows in order. It or Store may be called once.
func (s *Sorter) Emit(sink exec.Sink) error {
	ranges, err := s.finalRanges()
	if err != nil {
		return err
	}
	return s.fitting(ranges).Parallel(len(ranges), func(w *exec.Worker, i int) error { return s.emitRange(w, ranges[i], sink) })
}

// Store returns the rows in order, as sections that can be read until the sorter is closed. Rows that are in order
// already stay where they are.
func (s *Sorter) Store() ([]shuffle.Section, error) {
	ranges, err := s.finalRanges()
	if err != nil {
		return nil, err
	}
	sections, out := make([]shuffle.Section, len(ranges)), s.newShuffle(1)
	err = s.fitting(ranges).Ahead().Parallel(len(ranges), func(w *exec.Worker, i int) (err error) {
		if ranges[i].sorted {
			sections[i] = ranges[i].Section
			return nil
		}
		if err := s.emitRange(w, ranges[i], out.Sink(nil)); err != nil {
			return err
		}
		sections[i], err = out.Cut(w)
		return err
	})
	if err != nil {
		return nil, err
	}
	return sections, out.Finish()
}

// Close frees the rows.
func (s *Sorter) Close() (err error) {
	for _, writers := range s.shuffles {
		err = errors.Join(err, writers.Close())
	}
	return err
}

// finalRanges ends the input, and returns ranges that one worker each can sort.
func (s *Sorter) finalRanges() ([]keyRange, error) {
	ranges, err := s.finish()
	if err != nil {
		return nil, err
	}
	return s.refine(ranges)
}

// fitting returns the task with as many workers as can sort ranges at once.
func (s *Sorter) fitting(ranges []keyRange) *exec.Task {
	sizes := make([]int64, len(ranges))
	for i, r := range ranges {
		if !r.sorted {
			sizes[i] = r.sortBytes()
		}
	}
	return s.task.Fitting(sizes)
}

func (s *Sorter) finish() ([]keyRange, error) {
	if err := s.head.Finish(); err != nil {
		return nil, err
	}
	if !s.runs.gaveUp.Load() && s.head.All().Rows > int64(headStride*s.task.BatchRows) {
		s.task.Note("input in order")
		return s.runs.ranges(), nil
	}
	body := s.body.Load()
	if body == nil {
		return appendRange(nil, s.head.All(), false), nil
	}
	if err := s.task.Ahead().Drain(s.Add, s.head.All()); err != nil {
		return nil, err
	}
	if err := body.Finish(); err != nil {
		return nil, err
	}
	return body.appendRanges(nil, 0), nil
}

func (s *Sorter) emitRange(w *exec.Worker, r keyRange, sink exec.Sink) error {
	defer r.Release()
	if r.sorted {
		return s.task.EmitSection(w, r.Section, sink)
	}
	return r.Load(w.Arena, r.Rows*rowkey.SortBytesPerRow, func(batch *columnar.Batch) error {
		rows := rowkey.Of(w.Arena, batch, s.order).Sort(w.Arena)
		return s.task.Emit(w, len(rows), sink, func(from, to int) (*columnar.Batch, error) {
			return batch.Select(w.Arena, rows[from:to]).Dense(w.Arena), nil
		})
	})
}
