package window

import (
	"slices"

	"github.com/glintdf/glint/columnar"
)

// scanRows is how many rows are read at a time when looking ahead.
const scanRows = 2048

// A rowCursor walks the rows that have some property, such as starting a partition or not being null,
// and which are called marked below. It only moves forward, and so visits each row once.
type rowCursor struct {
	// find returns the marked rows among from to to-1, counted from the first.
	find   func(a *columnar.Arena, from, to int64) []int32
	sorted sortedRows
	end    int64 // of the sorted rows

	passed   int64 // how many marks are behind the cursor
	previous int64 // the last of them
	head     int64 // the next mark, or end; -1 until the cursor first moves
	found    []int64
	next     int   // index into found of the mark after head
	scanned  int64 // the rows before this have been searched
}

func newRowCursor(s sortedRows, find func(a *columnar.Arena, from, to int64) []int32) *rowCursor {
	return &rowCursor{find: find, sorted: s, end: s.len(), passed: -1, head: -1}
}

// groupStarts marks the rows at which one of the key's leading terms changes.
func groupStarts(s sortedRows, terms int) *rowCursor {
	c := newRowCursor(s, func(a *columnar.Arena, from, to int64) []int32 {
		return columnar.Where(a, s.changes(a, terms, from, to))
	})
	if terms == 0 {
		c.found, c.scanned = []int64{0}, c.end
	}
	return c
}

// notNull marks the rows in which a column has a value.
func notNull(s sortedRows, column int) *rowCursor {
	return newRowCursor(s, func(a *columnar.Arena, from, to int64) []int32 {
		if valid := s.slice(a, column, from, to).Validity(a); valid != nil {
			return valid.Indices(a, int(to-from), true)
		}
		return a.Sequence(0, int(to-from))
	})
}

func (c *rowCursor) advance(a *columnar.Arena) {
	if c.next == len(c.found) {
		c.scan(a)
	}
	c.previous, c.head = c.head, c.found[c.next]
	c.passed++
	c.next++
}

func (c *rowCursor) scan(a *columnar.Arena) {
	c.found, c.next = c.found[:0], 0
	for mark := a.Mark(); len(c.found) == 0; a.Release(mark) {
		from := c.scanned
		if from == c.end {
			c.found = append(c.found, c.end)
			return
		}
		c.scanned = c.sorted.reach(a, from, min(from+scanRows, c.end))
		rows := c.find(a, from, c.scanned)
		found := slices.Grow(c.found, len(rows))[:len(rows)]
		for i, row := range rows {
			found[i] = from + int64(row)
		}
		c.found = found
	}
}

// countBefore returns how many marks come before a row, which may be the end of the sorted rows.
func (c *rowCursor) countBefore(a *columnar.Arena, row int64) int64 {
	for c.head < row {
		c.advance(a)
	}
	return c.passed
}

// nth returns the mark that has n before it, or the end of the sorted rows.
func (c *rowCursor) nth(a *columnar.Arena, n int64) int64 {
	for c.passed < n && c.head < c.end {
		c.advance(a)
	}
	return c.head
}

// rowRanges has a range of the sorted rows for each row of a batch: starts[i] to ends[i]-1. Neither ever decreases.
type rowRanges struct{ starts, ends []int64 }

func (r rowRanges) slice(from, to int) rowRanges {
	return rowRanges{r.starts[from:to], r.ends[from:to]}
}

// around returns, for each of rows from to to-1, the range between the marks on either side of it. Before the first
// mark, a range starts at -1. A cursor that is used for this does not count its marks.
func (c *rowCursor) around(a *columnar.Arena, from, to int64) rowRanges {
	starts, ends := columnar.Alloc[int64](a, int(to-from)), columnar.Alloc[int64](a, int(to-from))
	c.skipTo(a, from)
	defer a.Release(a.Mark())
	marks := c.passBefore(a, to, columnar.Alloc[int64](a, len(starts)+1)[:0])
	if len(marks) == 2 {
		columnar.Fill(starts, marks[0])
		columnar.Fill(ends, marks[1])
		return rowRanges{starts, ends}
	}
	// Counting marks takes no branch that depends on where they are.
	isMarked := columnar.Zeros[bool](a, len(starts))
	for _, mark := range marks[1 : len(marks)-1] {
		isMarked[mark-from] = true
	}
	passed := 0
	for i, marked := range isMarked {
		passed += columnar.Bit(marked)
		starts[i], ends[i] = marks[passed], marks[passed+1]
	}
	return rowRanges{starts, ends}
}

// skipTo passes the marks up to a row. If one lies shortly before it, the rows of other workers are not read.
func (c *rowCursor) skipTo(a *columnar.Arena, row int64) {
	const lookBack = 256
	if row-lookBack > c.scanned {
		near := newRowCursor(c.sorted, c.find)
		near.scanned = row - lookBack
		near.advance(a)
		if near.head <= row {
			*c = *near
		}
	}
	for c.head <= row {
		c.advance(a)
	}
}

// passBefore passes the marks before a row, and appends them to a list, between the marks on either side of them.
func (c *rowCursor) passBefore(a *columnar.Arena, row int64, marks []int64) []int64 {
	marks = append(marks, c.previous)
	for c.head < row {
		marks = append(marks, c.head)
		count, _ := slices.BinarySearch(c.found[c.next:], row)
		marks = append(marks, c.found[c.next:][:count]...)
		c.next += count
		c.head = marks[len(marks)-1]
		c.advance(a)
	}
	return append(marks, c.head)
}
