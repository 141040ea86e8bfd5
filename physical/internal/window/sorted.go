package window

import "github.com/glintdf/glint/columnar"

// sortedRows are whole partitions, sorted, with their rows numbered from 0. Callers ask for a few thousand
// rows at a time. After a failed read it yields nulls, and err tells why.
type sortedRows interface {
	len() int64
	// slice returns rows from to to-1 of a column. One that is not nested is flat.
	slice(a *columnar.Arena, column int, from, to int64) *columnar.Vector
	// reach returns to, or an earlier row after from if reading that far would take more than a batch's bytes.
	reach(a *columnar.Arena, from, to int64) int64
	// changes tells for each of those rows whether some leading terms of its key differ from the row before's.
	changes(a *columnar.Arena, terms int, from, to int64) []bool
	// bytesPerRow returns the mean size of a row, which is at least 1.
	bytesPerRow() int64
	// size returns the bytes held that nobody else has reserved.
	size() int64
	err() error
}

// loadedRows are rows in memory, and the order in which to read them.
type loadedRows struct {
	batch       *columnar.Batch
	order, tied []int32
}

func (s *loadedRows) len() int64  { return int64(s.batch.Len) }
func (s *loadedRows) size() int64 { return 0 }
func (s *loadedRows) err() error  { return nil }

func (s *loadedRows) bytesPerRow() int64 { return 1 + s.batch.Size()/s.len() }

func (s *loadedRows) slice(a *columnar.Arena, column int, from, to int64) *columnar.Vector {
	return s.batch.Columns[column].TakeShared(a, s.order[from:to])
}

func (s *loadedRows) reach(_ *columnar.Arena, _, to int64) int64 { return to }

func (s *loadedRows) changes(a *columnar.Arena, terms int, from, to int64) []bool {
	changed := columnar.Alloc[bool](a, int(to-from))
	for i, equal := range s.tied[from:to] {
		changed[i] = int(equal) < terms
	}
	return changed
}
