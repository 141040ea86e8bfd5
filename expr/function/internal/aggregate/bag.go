package aggregate

import (
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
)

const (
	pageBits = 13
	pageSize = 1 << pageBits
)

// A bag holds a growing list of numbers for each group. A list is a chain of
// chunks, each larger than the last, cut from pages that never move: adding a
// value costs one write, and nothing is copied as the bag grows.
type bag[T int32 | float64] struct {
	pages  []*[pageSize]T
	used   int // of the pages, taken as one array
	chunks []chunk
	tails  []tail
}

type chunk struct {
	at             int
	size, previous int32
}

// A tail is the end of a group's list.
type tail struct {
	at, capacity int // of the next value, and of the whole chain
	room, chunk  int32
}

func (b *bag[T]) Resize(n int) {
	if b.tails = kernel.Resized(b.tails, n); n == 0 {
		clear(b.pages[min(len(b.pages), 1):])
		b.pages, b.used, b.chunks = b.pages[:min(len(b.pages), 1)], 0, b.chunks[:0]
	}
}

func (b *bag[T]) Size() int64 {
	return int64(len(b.pages)*int(unsafe.Sizeof([pageSize]T{})) + cap(b.chunks)*int(unsafe.Sizeof(chunk{})) + cap(b.tails)*int(unsafe.Sizeof(tail{})))
}

func (b *bag[T]) count(g int) int { return b.tails[g].capacity - int(b.tails[g].room) }

// extend adds a chunk for about wanted more values.
func (b *bag[T]) extend(t *tail, wanted int) {
	if b.used == len(b.pages)*pageSize {
		b.pages = append(b.pages, new([pageSize]T))
	}
	size := min(max(wanted, t.capacity/4+4), pageSize-b.used%pageSize)
	b.chunks = append(b.chunks, chunk{b.used, int32(size), t.chunk})
	*t = tail{at: b.used, capacity: t.capacity + size, room: int32(size), chunk: int32(len(b.chunks) - 1)}
	b.used += size
}

// add appends values[i] to the list of groups[i].
func (b *bag[T]) add(groups []int32, values []T) {
	tails := b.tails
	for i, value := range values[:len(groups)] {
		t := &tails[groups[i]]
		if t.room == 0 {
			b.extend(t, 1)
		}
		b.pages[t.at>>pageBits][t.at&(pageSize-1)] = value
		t.at++
		t.room--
	}
}

// addLists appends the values from offsets[i] to offsets[i+1] to the list of groups[i].
func (b *bag[T]) addLists(groups, offsets []int32, values []T) {
	for i, g := range groups {
		t := &b.tails[g]
		for rest := values[offsets[i]-offsets[0] : offsets[i+1]-offsets[0]]; len(rest) > 0; {
			if t.room == 0 {
				b.extend(t, len(rest))
			}
			n := copy(b.values(t.at, int(t.room)), rest)
			t.at, t.room, rest = t.at+n, t.room-int32(n), rest[n:]
		}
	}
}

func (b *bag[T]) values(at, n int) []T { return b.pages[at>>pageBits][at&(pageSize-1):][:n] }

// read fills dst, which is as long as a group's list.
func (b *bag[T]) read(dst []T, g int) {
	unused := b.tails[g].room
	for at := b.tails[g].chunk; len(dst) > 0; unused = 0 {
		c := b.chunks[at]
		start := len(dst) - int(c.size-unused)
		copy(dst[start:], b.values(c.at, int(c.size)))
		dst, at = dst[:start], c.previous
	}
}

// lists returns the values of groups from to to-1, and where each group's start.
func (b *bag[T]) lists(a *columnar.Arena, from, to int) (offsets []int32, values []T) {
	offsets = columnar.Zeros[int32](a, to-from+1)
	total := 0
	for g := from; g < to; g++ {
		total += b.count(g)
		offsets[g-from+1] = int32(total)
	}
	values = columnar.Alloc[T](a, total)
	for g := from; g < to; g++ {
		b.read(values[offsets[g-from]:offsets[g-from+1]], g)
	}
	return offsets, values
}
