package textcodec

import (
	"unsafe"

	"github.com/glintdf/glint/columnar"
)

// Kind is what a scanner found a value to be.
type Kind uint8

// The kinds of value. CSV has only Null, Plain and Escaped.
const (
	Null     Kind = iota // null, or absent
	Plain                // text that stands for itself
	Escaped              // text with escapes still in it
	Integer              // digits, perhaps after a minus sign
	Fraction             // any other number
	Boolean
	Object
	Array
)

// MaxRecordBytes is the size of the largest record. It keeps positions within a [Cell].
const MaxRecordBytes = 256 << 20

// BatchCells bounds the values in a batch, so that a wide table gets fewer rows.
const BatchCells = 1 << 19

// Cell is the kind of a value and the range that it covers. The zero Cell is null.
// It is laid out as [simd.ShortNumbers] needs.
type Cell uint64

// NewCell returns the cell from start up to end, both below 1<<30.
func NewCell(kind Kind, start, end int) Cell {
	return Cell(end)<<34 | Cell(start)<<4 | Cell(kind)
}

// Kind returns the kind of the value.
func (c Cell) Kind() Kind { return Kind(c & 15) }

// Start returns where the value begins.
func (c Cell) Start() int { return int(uint32(c >> 4 & (1<<30 - 1))) }

// End returns where the value stops.
func (c Cell) End() int { return int(c >> 34) }

// In returns the value's part of text.
func (c Cell) In(text []byte) []byte { return text[c.Start():c.End()] }

// Cut returns the cell for the first n bytes of c, which stand for themselves.
func (c Cell) Cut(n int) Cell { return NewCell(Plain, c.Start(), c.Start()+n) }

func allocCells(a *columnar.Arena, n int) []Cell {
	return unsafe.Slice((*Cell)(unsafe.SliceData(columnar.Alloc[uint64](a, n))), n)
}

// Select returns a copy of the cells at rows, or the cells themselves if rows is nil.
func Select(a *columnar.Arena, cells []Cell, rows []int32) []Cell {
	if rows == nil {
		return cells
	}
	selected := allocCells(a, len(rows))
	for i, row := range rows {
		selected[i] = cells[row]
	}
	return selected
}

// Unquoted returns the cell of a CSV field with no quotes, which is null if it is empty.
func Unquoted(start, end int) Cell { return NewCell(Kind(uint64(start-end)>>63), start, end) }
