package window

import (
	"github.com/glintdf/glint/columnar"
)

// scanRows is how many rows of a sheet are read at a time when looking ahead.
const scanRows = 2048

// A marks is a cursor over the rows of a sheet that have some property, such as starting a partition or
// not being null. It only moves forward, and so visits each row once.
type marks struct {
	// find returns the marked rows among from to to-1, counted from the first.
	find func(a *columnar.Arena, from, to int64) []int32
	end  int64 // of the sheet

	passed   int64 // how many marks are behind the cursor
	previous int64 // the last of them
	head     int64 // the next mark, or end; -1 until the cursor first moves
	found    []int64
	next     int   // index into found of the mark after head
	scanned  int64 // the rows before this have been searched
}

func newMarks(s sheet, find func(a *columnar.Arena, from, to int64) []int32) *marks {
	return &marks{find: find, end: s.len(), passed: -1, head: -1}
}

// groupStarts marks the rows at which one of the key's leading terms changes.
func groupStarts(s sheet, terms int) *marks {
	m := newMarks(s, func(a *columnar.Arena, from, to int64) []int32 {
		ties := s.ties(a, from, to)
		rows, count := columnar.Alloc[int32](a, len(ties)), 0
		for i, equal := range ties {
			rows[count] = int32(i)
			count += columnar.Bit(int(equal) < terms)
		}
		return rows[:count]
	})
	if terms == 0 {
		m.found, m.scanned = []int64{0}, m.end
	}
	return m
}

// notNull marks the rows in which a column has a value.
func notNull(s sheet, column int) *marks {
	return newMarks(s, func(a *columnar.Arena, from, to int64) []int32 {
		if v := s.slice(a, column, from, to); v.Valid != nil {
			return v.Valid.Indices(a, v.Len, true)
		}
		return a.Sequence(0, int(to-from))
	})
}

func (m *marks) advance(a *columnar.Arena) {
	if m.next == len(m.found) {
		m.scan(a)
	}
	m.passed, m.previous, m.head = m.passed+1, m.head, m.found[m.next]
	m.next++
}

func (m *marks) scan(a *columnar.Arena) {
	m.found, m.next = m.found[:0], 0
	for mark := a.Mark(); len(m.found) == 0; a.Release(mark) {
		from := m.scanned
		if from == m.end {
			m.found = append(m.found, m.end)
			return
		}
		m.scanned = min(from+scanRows, m.end)
		for _, row := range m.find(a, from, m.scanned) {
			m.found = append(m.found, from+int64(row))
		}
	}
}

// countBefore returns how many marks come before a row, which may be the end of the sheet.
func (m *marks) countBefore(a *columnar.Arena, row int64) int64 {
	for m.head < row {
		m.advance(a)
	}
	return m.passed
}

// nth returns the mark that has n before it, or the end of the sheet.
func (m *marks) nth(a *columnar.Arena, n int64) int64 {
	for m.passed < n && m.head < m.end {
		m.advance(a)
	}
	return m.head
}

// spans are ranges of a sheet, one for each row of a batch: starts[i] to ends[i]-1. Neither ever decreases.
type spans struct{ starts, ends []int64 }

// around returns, for each of rows from to to-1, the span between the marks on either side of it.
func (m *marks) around(a *columnar.Arena, from, to int64) spans {
	starts, ends := columnar.Alloc[int64](a, int(to-from)), columnar.Alloc[int64](a, int(to-from))
	for i := range starts {
		for m.head <= from+int64(i) {
			m.advance(a)
		}
		starts[i], ends[i] = m.previous, m.head
	}
	return spans{starts, ends}
}
