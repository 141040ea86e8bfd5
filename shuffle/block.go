package shuffle

import (
	"slices"
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/simd"
)

// A block is rows of one partition in a single recycled buffer, which reads as vectors without a copy:
//
//	| values of leaf 0 | values of leaf 1 | ... | validity of leaf 0 | ... | long strings |
//
// Where each part starts follows from the capacity, a multiple of 8 so that all are aligned.
type block struct {
	data           []byte // up to the end of the strings
	rows, capacity int
}

// copySlack is the bytes that copyText may write past the end of a string.
const copySlack = 48

func roundCapacity(rows int) int { return (rows + 7) &^ 7 }

func (l *layout) validityStart(capacity, leaf int) int {
	return capacity*l.rowWidth + leaf*8*columnar.BitmapWords(capacity)
}

func (l *layout) textStart(capacity int) int { return l.validityStart(capacity, len(l.leaves)) }

// newBlock returns an empty block with room for at least the given rows and bytes of long strings.
func (l *layout) newBlock(rows, text int) block {
	capacity := roundCapacity(rows)
	size := l.textStart(capacity) + text + copySlack
	data := memory.Alloc[byte](size)
	// Share what the allocator rounded up between the rows and their strings.
	if stretched := capacity * cap(data) / size &^ 7; l.textStart(stretched)+text+copySlack <= cap(data) {
		capacity = stretched
	}
	data = data[:l.textStart(capacity)]
	validity := cast[uint64](data[l.validityStart(capacity, 0):])
	for i := range validity {
		validity[i] = ^uint64(0)
	}
	return block{data: data, capacity: capacity}
}

func (b *block) fits(rows, text int) bool {
	return b.rows+rows <= b.capacity && len(b.data)+text+copySlack <= cap(b.data)
}

func (b *block) size() int64 { return memory.SizeOf(b.data) }

func (b *block) free() {
	memory.Free(b.data)
	*b = block{}
}

func (l *layout) values(b *block, leaf int) []byte {
	return b.data[b.capacity*l.starts[leaf]:][:b.rows*l.leaves[leaf].Width()]
}

func (l *layout) validity(b *block, leaf int) columnar.Bitmap {
	return cast[uint64](b.data[l.validityStart(b.capacity, leaf):])[:columnar.BitmapWords(b.rows)]
}

func (l *layout) text(b *block) []byte { return b.data[l.textStart(b.capacity):] }

// usedBytes returns the size of a block without its unused room.
func (l *layout) usedBytes(b *block) int { return l.textStart(roundCapacity(b.rows)) + len(l.text(b)) }

// compact copies a block into dst, which is usedBytes long, as a block with no unused room.
func (l *layout) compact(dst []byte, b *block) {
	tight := block{data: dst, rows: b.rows, capacity: roundCapacity(b.rows)}
	for leaf := range l.leaves {
		copy(l.values(&tight, leaf), l.values(b, leaf))
		copy(l.validity(&tight, leaf), l.validity(b, leaf))
	}
	copy(l.text(&tight), l.text(b))
}

// leaf returns a vector over a block's memory.
func (l *layout) leaf(a *columnar.Arena, b *block, leaf int) *columnar.Vector {
	v := a.Vector(columnar.Vector{Type: l.leaves[leaf], Len: b.rows, Data: l.values(b, leaf)})
	if valid := l.validity(b, leaf); valid.Count(b.rows) < b.rows {
		v.Valid = valid
	}
	if text := l.text(b); len(text) > 0 && v.Type.Storage() == columnar.StoreView {
		v.Buffers = [][]byte{text}
	}
	return v
}

// concat returns the leaves of blocks laid end to end. Long strings, and all of a single block, stay
// where they are.
func (l *layout) concat(a *columnar.Arena, blocks ...block) (leaves []*columnar.Vector, rows int) {
	leaves, parts := a.Vectors(len(l.leaves)), a.Vectors(len(blocks))
	for leaf, t := range l.leaves {
		for i := range blocks {
			parts[i] = l.leaf(a, &blocks[i], leaf)
		}
		leaves[leaf] = columnar.Concat(a, t, parts)
	}
	for _, b := range blocks {
		rows += b.rows
	}
	return leaves, rows
}

// A move sends some rows of a table to a block that has room for them.
type move struct {
	to   *block
	rows []int32
}

// scatter carries out moves to distinct blocks. It goes leaf by leaf, so that the source stays in the
// first-level cache and each destination is written in sequence.
func (l *layout) scatter(t *table, moves []move) {
	for leaf, v := range t.leaves {
		switch start := l.starts[leaf]; v.Type.Width() {
		case 1:
			scatterValues(cast[uint8](v.Data), start, moves)
		case 2:
			scatterValues(cast[int16](v.Data), start, moves)
		case 4:
			scatterValues(cast[int32](v.Data), start, moves)
		case 8:
			scatterValues(cast[int64](v.Data), start, moves)
		default:
			if len(v.Buffers) == 0 {
				scatterValues(cast[columnar.View](v.Data), start, moves)
			} else {
				l.scatterText(v, start, moves)
			}
		}
		if v.Valid != nil {
			l.scatterNulls(v.Valid, leaf, moves)
		}
	}
	for _, m := range moves {
		m.to.rows += len(m.rows)
	}
}

func scatterValues[T columnar.Fixed](values []T, start int, moves []move) {
	for _, m := range moves {
		simd.Gather(cast[T](m.to.data[m.to.capacity*start:])[m.to.rows:][:len(m.rows)], values, m.rows)
	}
}

func (l *layout) scatterText(v *columnar.Vector, start int, moves []move) {
	views := columnar.Values[columnar.View](v)
	for _, m := range moves {
		b := m.to
		out := cast[columnar.View](b.data[b.capacity*start:])[b.rows:][:len(m.rows)]
		base := l.textStart(b.capacity)
		text, used := b.data[base:cap(b.data)], len(b.data)-base
		for i, row := range m.rows {
			view := views[row]
			if n := view.Len(); n > columnar.MaxInline {
				copyText(text[used:], v.Buffers[uint32(view.Tail)][view.Tail>>32:], n)
				view.Tail = uint64(used) << 32
				used += n
			}
			out[i] = view
		}
		b.data = b.data[:base+used]
	}
}

// copyText copies n bytes, and perhaps some that follow: a fixed size needs no call and no branch on n.
func copyText(dst, src []byte, n int) {
	if n <= copySlack && len(src) >= copySlack {
		*(*[copySlack]byte)(dst) = [copySlack]byte(src)
	} else {
		copy(dst, src[:n])
	}
}

func (l *layout) scatterNulls(valid columnar.Bitmap, leaf int, moves []move) {
	for _, m := range moves {
		out, at := cast[uint64](m.to.data[l.validityStart(m.to.capacity, leaf):]), uint(m.to.rows)
		for rows := m.rows; len(rows) > 0; {
			inWord := min(uint(len(rows)), 64-at&63)
			var nulls uint64
			for _, row := range slices.Backward(rows[:inWord]) {
				nulls = nulls<<1 | ^valid[row>>6]>>(uint(row)&63)&1
			}
			out[at>>6] &^= nulls << (at & 63)
			rows, at = rows[inWord:], at+inWord
		}
	}
}

// cast views bytes as values.
func cast[T columnar.Fixed](bytes []byte) []T {
	var value T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(bytes))), uintptr(len(bytes))/unsafe.Sizeof(value))
}
