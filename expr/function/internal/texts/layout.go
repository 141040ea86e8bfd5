package texts

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
)

// A Layout places the rows of a vector in a few long stretches of memory, so that
// they can be scanned with vector instructions and no branch for each row. Rows
// that a reader left close together stay where they are.
type Layout struct {
	// Regions, one after another and each padded to a multiple of 8, make up Size bytes.
	Regions [][]byte
	Size    int
	// Starts are where the rows begin among those bytes.
	Starts []int64

	arena *columnar.Arena
	views []columnar.View
}

// Padded returns the room that a region takes in a Layout.
func Padded(region []byte) int { return (len(region) + 7) &^ 7 }

// NewLayout lays out a flat vector.
func NewLayout(a *columnar.Arena, v *columnar.Vector) *Layout {
	l := &Layout{Starts: columnar.Alloc[int64](a, v.Len), arena: a, views: columnar.Values[columnar.View](v)}
	// The views themselves are one more buffer, which holds the short strings.
	inline := len(v.Buffers)
	lows, highs := columnar.Alloc[int64](a, inline+1), columnar.Zeros[int64](a, inline+1)
	for i := range lows {
		lows[i] = math.MaxInt64
	}
	text := 0
	for i, view := range l.views {
		buffer, offset := locate(view, i, inline)
		if offset < lows[buffer] {
			lows[buffer] = offset
		}
		if end := offset + int64(view.Len()); end > highs[buffer] {
			highs[buffer] = end
		}
		text += view.Len()
	}
	for i, high := range highs {
		if high > 0 {
			buffer := v.Data
			if i < inline {
				buffer = v.Buffers[i]
			}
			l.Regions = append(l.Regions, buffer[lows[i]:high])
			lows[i], l.Size = lows[i]-int64(l.Size), l.Size+Padded(buffer[lows[i]:high])
		}
	}
	const scansPerCopy = 6 // bytes that can be scanned for the price of copying one
	if l.Size > scansPerCopy*text+viewSize*v.Len {
		l.pack(v.Buffers, text)
		return l
	}
	starts := l.Starts[:len(l.views)]
	for i, view := range l.views {
		buffer, offset := locate(view, i, inline)
		starts[i] = offset - lows[buffer]
	}
	return l
}

func locate(view columnar.View, row, inline int) (buffer int, offset int64) {
	short := uint64(int64(view.Len()-columnar.MaxInline-1) >> 63)
	place := view.Tail&^short | (uint64(inline)|uint64(row*viewSize+inlineOffset)<<32)&short
	return int(uint32(place)), int64(place >> 32)
}

// pack copies scattered rows together.
func (l *Layout) pack(buffers [][]byte, size int) {
	packed := columnar.Alloc[byte](l.arena, size)[:0]
	for i := range l.views {
		l.Starts[i] = int64(len(packed))
		packed = append(packed, l.views[i].Text(buffers)...)
	}
	l.Regions, l.Size = [][]byte{packed}, Padded(packed)
}

// Marks has a bit for each byte of a Layout, on where something of interest may start.
type Marks struct {
	layout *Layout
	bits   []byte
	needle string
}

func (l *Layout) mark(needle string, scan func(marks, text []byte)) *Marks {
	m := &Marks{l, columnar.Alloc[byte](l.arena, l.Size/8+8), needle}
	rest := m.bits
	for _, region := range l.Regions {
		scan(rest, region)
		rest = rest[Padded(region)/8:]
	}
	return m
}

// Search marks where needle, which is not empty, may start.
func (l *Layout) Search(needle string) *Marks {
	return l.mark(needle, func(marks, text []byte) { simd.MarkNeedle(marks, text, needle) })
}

// markNonASCII marks some bytes, among them all that are not ASCII.
func (l *Layout) markNonASCII() *Marks {
	const high = "\x80"
	return l.mark(high, func(marks, text []byte) {
		whole := len(text) &^ 7
		simd.MarkText(marks, text[:whole], high[0], high[0])
		if whole < len(text) {
			var tail [8]byte
			copy(tail[:], text[whole:])
			simd.MarkText(marks[whole/8:], tail[:], high[0], high[0])
		}
	})
}

// Shorten turns the rows' lengths in bytes into those in characters.
func (l *Layout) Shorten(lengths []int32, buffers [][]byte) {
	continuations, faults := columnar.Alloc[byte](l.arena, l.Size/8+8), columnar.Alloc[byte](l.arena, l.Size/8+8)
	at, found := 0, false
	for _, region := range l.Regions {
		found = simd.MarkUTF8(continuations[at:], faults[at:], region) || found
		at += Padded(region) / 8
	}
	if !found {
		return
	}
	for row, start := range l.Starts {
		// A row that starts with a continuation may seem sound because of the bytes before it.
		faulty := windowAt(continuations, start) & 1
		for left := int(lengths[row]); left > 0; left -= window {
			mask := uint64(1)<<(min(left, window)&63) - 1
			faulty |= windowAt(faults, start) & mask
			lengths[row] -= int32(bits.OnesCount64(windowAt(continuations, start) & mask))
			start += window
		}
		if faulty != 0 {
			lengths[row] = int32(Count(l.views[row].Text(buffers)))
		}
	}
}

// windowAt returns the marks from a position on.
func windowAt(marks []byte, at int64) uint64 {
	return binary.LittleEndian.Uint64(marks[at>>3:]) >> (at & 7)
}

// window is how many bits one unaligned load is sure to reach.
const window = 56

// gap returns the distance from a position to the next mark, or window or more.
func (m *Marks) gap(at int64) int {
	return bits.TrailingZeros64(windowAt(m.bits, at))
}

// next returns the first of n positions from start that is marked, or n or more.
func (m *Marks) next(start int64, n int) int {
	for passed := 0; passed < n; passed += window {
		if gap := m.gap(start + int64(passed)); gap < window {
			return passed + gap
		}
	}
	return n
}

// Rows returns those of the given rows that have a mark; nil stands for all rows.
// It overwrites its argument.
func (m *Marks) Rows(among []int32) []int32 {
	views, starts, overhang := m.layout.views, m.layout.Starts, len(m.needle)-1
	if among == nil {
		among = m.layout.arena.Sequence(0, len(views))
	}
	kept := 0
	for _, row := range among {
		n := views[row].Len() - overhang
		first := m.gap(starts[row])
		if n > window {
			first = m.next(starts[row], n)
		}
		among[kept] = row
		kept += columnar.Bit(first < n)
	}
	return among[:kept]
}

// Index returns where the needle next occurs in text, the value of a row, at or
// after from; or -1.
func (m *Marks) Index(row int, text string, from int) int {
	start, n := m.layout.Starts[row], len(text)-len(m.needle)+1
	at := from + m.next(start+int64(from), n-from)
	switch {
	case at >= n:
		return -1
	case len(m.needle) <= 3 || strings.HasPrefix(text[at:], m.needle):
		return at
	}
	if i := strings.Index(text[at:], m.needle); i >= 0 {
		return at + i
	}
	return -1
}
