package window

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/shuffle"
)

// A pageSet is sorted rows in a shuffle.
type pageSet struct {
	types  []*columnar.Type
	order  []rowkey.Order
	pages  []shuffle.Section
	starts []int64 // of each page, and then the end
	bytes  int64
}

func newPageSet(sorted []shuffle.Section, types []*columnar.Type, order []rowkey.Order) *pageSet {
	set := &pageSet{types: types, order: order, starts: []int64{0}}
	for _, section := range sorted {
		set.pages = append(set.pages, section.Split(1)...)
	}
	for i, page := range set.pages {
		set.starts = append(set.starts, set.starts[i]+page.Rows)
		set.bytes += page.Bytes
	}
	return set
}

func (p *pageSet) len() int64 { return p.starts[len(p.pages)] }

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

func (s *pagedRows) changes(a *columnar.Arena, terms int, from, to int64) []bool {
	changed := columnar.Filled(a, int(to-from), true)
	first := max(from, 1) // that has a row before it
	own, before := a.Vectors(terms), a.Vectors(terms)
	for i, term := range s.order[:terms] {
		keys := s.slice(a, term.Column, first-1, to)
		own[i], before[i] = keys.Slice(a, 1, keys.Len), keys.Slice(a, 0, keys.Len-1)
	}
	for i, equal := range columnar.EqualRows(a, own, before, int(to-first)) {
		changed[int(first-from)+i] = !equal
	}
	return changed
}
