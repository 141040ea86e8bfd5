package window

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/sort"
	"github.com/glintdf/glint/shuffle"
)

// A sheet is whole partitions, sorted, with their rows numbered from 0. Callers ask for a few thousand
// rows at a time. After a failed read it yields nulls, and err tells why.
type sheet interface {
	len() int64
	// slice returns rows from to to-1 of a column, flat.
	slice(a *columnar.Arena, column int, from, to int64) *columnar.Vector
	// ties returns, for each of those rows, how many terms of its key equal those of the row before.
	ties(a *columnar.Arena, from, to int64) []int32
	// size returns the bytes held that nobody else has reserved.
	size() int64
	err() error
}

// A loadedSheet is rows in memory, and the order in which to read them.
type loadedSheet struct {
	batch       *columnar.Batch
	order, tied []int32
}

func (s *loadedSheet) len() int64  { return int64(s.batch.Len) }
func (s *loadedSheet) size() int64 { return 0 }
func (s *loadedSheet) err() error  { return nil }

func (s *loadedSheet) slice(a *columnar.Arena, column int, from, to int64) *columnar.Vector {
	return s.batch.Columns[column].Take(a, s.order[from:to])
}

func (s *loadedSheet) ties(_ *columnar.Arena, from, to int64) []int32 { return s.tied[from:to] }

// A pageSet is sorted rows in a shuffle, with their ties as a last column.
type pageSet struct {
	shuffle *exec.Writers
	types   []*columnar.Type
	order   []rowkey.Order
	pages   []shuffle.Section
	starts  []int64 // of each page, and then the end
}

// unknownTies marks the first row of a batch, whose neighbour was not at hand when it was written.
const unknownTies = -1

// tiesOf returns the ties of rows that are in order.
func tiesOf(a *columnar.Arena, batch *columnar.Batch, order []rowkey.Order) []int32 {
	n, ties := batch.Len, columnar.Zeros[int32](a, batch.Len)
	for term, o := range order {
		column := batch.Column(a, o.Column)
		equal := columnar.EqualRows(a, []*columnar.Vector{column.Slice(a, 1, n)}, []*columnar.Vector{column.Slice(a, 0, n-1)}, n-1)
		for i, same := range equal {
			ties[i+1] += int32(columnar.Bit(same) & columnar.Bit(int(ties[i+1]) == term))
		}
	}
	ties[0] = unknownTies
	return ties
}

func writePages(t *exec.Task, part shuffle.Section, types []*columnar.Type, order []rowkey.Order) (*pageSet, error) {
	const mostMorsels = 1<<24 - 1
	set := &pageSet{types: append(slices.Clip(types), columnar.Int), order: order, starts: []int64{0}}
	set.shuffle = t.NewWriters(shuffle.New(t.Memory(), shuffle.Options{Types: set.types, Partitions: mostMorsels}))
	write := func(w *exec.Worker, morsel int, batch *columnar.Batch) error {
		columns := append(slices.Clip(batch.Columns), columnar.Of(w.Arena, columnar.Int, tiesOf(w.Arena, batch, order)))
		return set.shuffle.WriteTo(w, &columnar.Batch{Columns: columns, Len: batch.Len}, morsel)
	}
	var err error
	if len(order) == 0 {
		err = t.Drain(func(w *exec.Worker, batch *columnar.Batch) error { return write(w, 0, batch) }, part)
	} else {
		sorter := sort.NewSorter(t, types, order)
		if err = t.Drain(sorter.Add, part); err == nil {
			err = sorter.Emit(write)
		}
	}
	if err != nil {
		return nil, err
	}
	err = set.shuffle.Finish()
	set.pages = set.shuffle.All().Split(1)
	for i, page := range set.pages {
		set.starts = append(set.starts, set.starts[i]+page.Rows)
	}
	return set, err
}

// A pagedSheet is one worker's view of a pageSet, with copies of the pages that it used last.
type pagedSheet struct {
	*pageSet
	cache   []cachedPage // the oldest first
	failure error
}

type cachedPage struct {
	index int
	rows  *columnar.Batch
}

// cachedPages is enough for the current row and the two ends of a few frames.
const cachedPages = 8

func (p *pageSet) open() *pagedSheet { return &pagedSheet{pageSet: p} }

func (s *pagedSheet) len() int64 { return s.starts[len(s.pages)] }
func (s *pagedSheet) err() error { return s.failure }

func (s *pagedSheet) size() (bytes int64) {
	for _, page := range s.cache {
		bytes += s.pages[page.index].Bytes
	}
	return bytes
}

func (s *pagedSheet) page(index int) *columnar.Batch {
	if i := slices.IndexFunc(s.cache, func(p cachedPage) bool { return p.index == index }); i >= 0 {
		return s.cache[i].rows
	}
	builder := columnar.NewBatchBuilder(s.types)
	s.failure = s.pages[index].Each(func(batch *columnar.Batch) error {
		builder.Append(batch)
		return nil
	})
	s.cache = append(slices.Delete(s.cache, 0, max(0, len(s.cache)+1-cachedPages)), cachedPage{index, builder.Finish()})
	return s.cache[len(s.cache)-1].rows
}

func (s *pagedSheet) slice(a *columnar.Arena, column int, from, to int64) *columnar.Vector {
	index, _ := slices.BinarySearch(s.starts, from+1)
	var parts []*columnar.Vector
	for index--; s.starts[index] < to && s.failure == nil; index++ {
		if page, start := s.page(index), s.starts[index]; s.failure == nil {
			parts = append(parts, page.Columns[column].Slice(a, int(max(from-start, 0)), min(int(to-start), page.Len)))
		}
	}
	if s.failure != nil {
		return columnar.Nulls(a, s.types[column], int(to-from)).Flatten(a)
	}
	return columnar.Concat(a, s.types[column], parts)
}

func (s *pagedSheet) ties(a *columnar.Arena, from, to int64) []int32 {
	ties := columnar.Alloc[int32](a, int(to-from))
	copy(ties, columnar.Values[int32](s.slice(a, len(s.types)-1, from, to)))
	for i := range ties {
		if row := from + int64(i); ties[i] == unknownTies {
			for ties[i] = 0; row > 0 && int(ties[i]) < len(s.order); ties[i]++ {
				if pair := s.slice(a, s.order[ties[i]].Column, row-1, row+1); columnar.Compare(pair, 0, pair, 1) != 0 {
					break
				}
			}
		}
	}
	return ties
}
