package window

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/sort"
	"github.com/glintdf/glint/shuffle"
)

// A pageSet is sorted rows in a shuffle, with their ties as a last column.
type pageSet struct {
	shuffle *exec.Writers
	types   []*columnar.Type
	order   []rowkey.Order
	pages   []shuffle.Section
	starts  []int64 // of each page, and then the end
	bytes   int64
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
		set.bytes += page.Bytes
	}
	return set, err
}

// pagedRows are one worker's view of a pageSet, with copies of the pages that it used last.
type pagedRows struct {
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

func (p *pageSet) open() *pagedRows { return &pagedRows{pageSet: p} }

func (s *pagedRows) len() int64 { return s.starts[len(s.pages)] }
func (s *pagedRows) err() error { return s.failure }

func (s *pagedRows) bytesPerRow() int64 { return 1 + s.bytes/s.len() }

func (s *pagedRows) size() (bytes int64) {
	for _, page := range s.cache {
		bytes += s.pages[page.index].Bytes
	}
	return bytes
}

func (s *pagedRows) page(a *columnar.Arena, index int) *columnar.Batch {
	if i := slices.IndexFunc(s.cache, func(p cachedPage) bool { return p.index == index }); i >= 0 {
		return s.cache[i].rows
	}
	builder := columnar.NewBatchBuilder(s.types)
	for _, column := range builder.Columns {
		column.Grow(int(s.pages[index].Rows))
	}
	s.failure = s.pages[index].Each(func(batch *columnar.Batch) error {
		builder.Append(batch)
		return nil
	})
	// Pages of a single long row are worth less than the memory, but two must fit to compare neighbours.
	for len(s.cache) >= cachedPages || len(s.cache) > 1 && s.size() > a.Budget().WorkingBytes() {
		s.cache = slices.Delete(s.cache, 0, 1)
	}
	rows := builder.Finish()
	s.cache = append(s.cache, cachedPage{index, rows})
	return rows
}

// pageOf returns the index of the page that has a row.
func (s *pagedRows) pageOf(row int64) int {
	next, _ := slices.BinarySearch(s.starts, row+1)
	return next - 1
}

func (s *pagedRows) reach(a *columnar.Arena, from, to int64) int64 {
	var bytes int64
	for index := s.pageOf(from); s.starts[index+1] < to; index++ {
		bytes += s.pages[index].Bytes
		if bytes >= a.Budget().BatchBytes {
			return s.starts[index+1]
		}
	}
	return to
}

func (s *pagedRows) slice(a *columnar.Arena, column int, from, to int64) *columnar.Vector {
	var parts []*columnar.Vector
	for index := s.pageOf(from); s.starts[index] < to && s.failure == nil; index++ {
		page, start := s.page(a, index), s.starts[index]
		if s.failure != nil {
			break
		}
		part := page.Columns[column].Slice(a, int(max(from-start, 0)), min(int(to-start), page.Len))
		// The result keeps the part alive after its page has left the cache.
		a.Charge(int(part.FlatSize(0, part.Len)))
		parts = append(parts, part)
	}
	if s.failure != nil {
		return columnar.Nulls(a, s.types[column], int(to-from)).Flatten(a)
	}
	return columnar.Concat(a, s.types[column], parts)
}

func (s *pagedRows) ties(a *columnar.Arena, from, to int64) []int32 {
	ties := columnar.Alloc[int32](a, int(to-from))
	copy(ties, columnar.Values[int32](s.slice(a, len(s.types)-1, from, to)))
	for i := range ties {
		if ties[i] == unknownTies {
			ties[i] = s.tiesAcrossPages(a, from+int64(i))
		}
	}
	return ties
}

func (s *pagedRows) tiesAcrossPages(a *columnar.Arena, row int64) (ties int32) {
	if row == 0 {
		return 0
	}
	defer a.Release(a.Mark())
	for _, term := range s.order {
		pair := s.slice(a, term.Column, row-1, row+1)
		if columnar.Compare(pair, 0, pair, 1) != 0 {
			break
		}
		ties++
	}
	return ties
}
