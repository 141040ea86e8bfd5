package columnar

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"
)

// MaxInline is the length of the longest string that a View holds by itself.
const MaxInline = 12

// A View is Arrow's 16-byte string. Head holds the length and the first four
// bytes. Tail holds the next eight, padded with zeros, if that is all of the
// string; otherwise a buffer's index and an offset into it. Short strings are
// therefore equal exactly when their views are.
type View struct{ Head, Tail uint64 }

// ViewOf returns the view of the n bytes at offset in buffer, which is a
// vector's Buffers[index].
func ViewOf(buffer []byte, index, offset, n int) View {
	if offset+MaxInline > len(buffer) {
		return InlineView(unsafe.String(unsafe.SliceData(buffer[offset:offset+n]), n))
	}
	bytes := buffer[offset : offset+MaxInline]
	head := uint64(n) | uint64(binary.LittleEndian.Uint32(bytes))<<32
	if n > MaxInline {
		return View{head, uint64(index) | uint64(offset)<<32}
	}
	mask := &inlineMasks[n]
	return View{head & mask.Head, binary.LittleEndian.Uint64(bytes[4:]) & mask.Tail}
}

// PaddedViewOf is ViewOf for the first buffer, which must go on for MaxInline bytes
// from offset. It inlines, and has no branch on the length.
func PaddedViewOf(buffer []byte, offset, n int) View {
	bytes, mask := (*[MaxInline]byte)(buffer[offset:offset+MaxInline:offset+MaxInline]), &inlineMasks[(n|(15-n)>>63)&15]
	tail := binary.LittleEndian.Uint64(bytes[4:]) & mask.Tail
	if n > MaxInline {
		tail = uint64(offset) << 32
	}
	return View{(uint64(n) | uint64(binary.LittleEndian.Uint32(bytes[:]))<<32) & mask.Head, tail}
}

// inlineMasks[n] keeps the length and the first n bytes of a view. The last serves all longer strings, and
// is found by a sign, since Go makes a branch of a min that goes into an address.
var inlineMasks = func() (masks [16]View) {
	for n := range masks {
		masks[n] = View{^(^uint64(0) << (32 + 8*n)), ^(^uint64(0) << (8 * max(n-4, 0)))}
	}
	return masks
}()

// InlineView returns the view of a string of at most MaxInline bytes.
func InlineView(s string) View {
	// Overlapping loads read exactly the string, in two steps for any length.
	switch n := uint64(len(s)); {
	case n >= 8:
		last := uint64(load32(s[n-4:])) >> (8 * (12 - n))
		return View{n | uint64(load32(s))<<32, uint64(load32(s[4:])) | last<<32}
	case n >= 4:
		return View{n | uint64(load32(s))<<32, uint64(load32(s[n-4:])) >> (8 * (8 - n))}
	case n > 0:
		bytes := uint64(s[0]) | uint64(s[n/2])<<(8*(n/2)) | uint64(s[n-1])<<(8*(n-1))
		return View{Head: n | bytes<<32}
	default:
		return View{}
	}
}

func load32(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

// Len returns the string's length in bytes.
func (v View) Len() int { return int(uint32(v.Head)) }

// Text returns the string without copying it. A short one points into the view
// itself, so call this on a slice's element and not on a copy.
func (v *View) Text(buffers [][]byte) string {
	n := v.Len()
	if n <= MaxInline {
		return unsafe.String((*byte)(unsafe.Add(unsafe.Pointer(v), 4)), n)
	}
	return unsafe.String(&buffers[uint32(v.Tail)][v.Tail>>32], n)
}

// Equal reports whether v, among buffers, is the same string as w, among others.
func (v *View) Equal(buffers [][]byte, w *View, others [][]byte) bool {
	if v.Head != w.Head {
		return false
	}
	if v.Len() <= MaxInline {
		return v.Tail == w.Tail
	}
	return v.Text(buffers) == w.Text(others)
}

// Compare orders v, among buffers, against w, among others.
func (v *View) Compare(buffers [][]byte, w *View, others [][]byte) int {
	if x, y := uint32(v.Head>>32), uint32(w.Head>>32); x != y {
		return cmp.Compare(bits.ReverseBytes32(x), bits.ReverseBytes32(y))
	}
	return strings.Compare(v.Text(buffers), w.Text(others))
}

// A textStore copies long strings into buffers that never move.
type textStore struct {
	arena   *Arena
	buffers [][]byte // each as long as its used part
	size    int64
	spare   [][]byte // empty ones, which size leaves out
}

func (t *textStore) add(s string) View {
	if len(s) <= MaxInline {
		return InlineView(s)
	}
	last := len(t.buffers) - 1
	if last < 0 || cap(t.buffers[last])-len(t.buffers[last]) < len(s) {
		last = t.grow(len(s))
	}
	buffer := &t.buffers[last]
	offset := len(*buffer)
	*buffer = (*buffer)[:offset+len(s)]
	copy((*buffer)[offset:], s)
	return View{uint64(len(s)) | uint64(load32(s))<<32, uint64(last) | uint64(offset)<<32}
}

// grow adds a buffer with room for n bytes, and returns its index.
func (t *textStore) grow(n int) int {
	const arenaBuffer, largestBuffer = 32 << 10, 1 << 20
	if last := len(t.spare) - 1; last >= 0 && cap(t.spare[last]) >= n {
		t.buffers = append(t.buffers, t.spare[last])
		t.size += int64(cap(t.spare[last]))
		t.spare = t.spare[:last]
		return len(t.buffers) - 1
	}
	t.spare = nil
	n = max(n, int(min(t.size, largestBuffer)))
	if t.arena != nil {
		n = max(n, arenaBuffer)
	}
	t.buffers = append(t.buffers, Alloc[byte](t.arena, n)[:0])
	t.size += int64(n)
	return len(t.buffers) - 1
}

// A TextWriter fills a string or binary vector, in any order of rows.
type TextWriter struct {
	out   *Vector
	views []View
	store textStore
}

// NewTextWriter returns a writer of n rows, all empty at first.
func NewTextWriter(a *Arena, t *Type, n int) *TextWriter {
	views := Zeros[View](a, n)
	return &TextWriter{out: Of(a, t, views), views: views, store: textStore{arena: a}}
}

// Set copies s into row i.
func (w *TextWriter) Set(i int, s string) { w.views[i] = w.store.add(s) }

// SetBytes copies b into row i.
func (w *TextWriter) SetBytes(i int, b []byte) { w.views[i] = w.store.add(AsText(b)) }

// SetJoined copies two strings, one after the other, into row i.
func (w *TextWriter) SetJoined(i int, head, tail string) {
	t, n := &w.store, len(head)+len(tail)
	if n <= MaxInline {
		w.views[i] = InlineView(head + tail)
		return
	}
	last := len(t.buffers) - 1
	if last < 0 || cap(t.buffers[last])-len(t.buffers[last]) < n {
		last = t.grow(n)
	}
	offset := len(t.buffers[last])
	buffer := append(append(t.buffers[last], head...), tail...)
	t.buffers[last] = buffer
	w.views[i] = View{uint64(n) | uint64(load32(AsText(buffer[offset:])))<<32, uint64(last) | uint64(offset)<<32}
}

// Vector returns the rows written.
func (w *TextWriter) Vector() *Vector {
	w.out.Buffers = w.store.buffers
	return w.out
}

// AsText views bytes as a string, which is valid while they do not change.
func AsText(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// AsBytes views a string as bytes, which must not be written to.
func AsBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
