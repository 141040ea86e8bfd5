package columnar

import (
	"slices"
	"sync"
	"unsafe"
)

// An Arena hands out memory for one worker's short-lived vectors. Release takes
// back everything allocated since a Mark, so that batch after batch reuses the
// same cache-warm bytes and the collector sees no garbage.
//
// A nil *Arena is valid, and allocates from the heap.
type Arena struct {
	words     stack[uint64]
	vectors   stack[Vector]
	lists     stack[*Vector]
	batches   stack[Batch]
	budget    Budget
	attempt   attempt
	interrupt func() error
	// chargedBytes count as allocated, but lie elsewhere; see Charge.
	chargedBytes int64
}

var idleArenas = sync.Pool{New: func() any { return new(Arena) }}

// BorrowArena returns an empty arena whose memory has usually been used before.
func BorrowArena() *Arena { return idleArenas.Get().(*Arena) }

// Return invalidates everything in a borrowed arena and gives it back.
func (a *Arena) Return() {
	a.Reset()
	a.budget, a.interrupt = Budget{}, nil
	idleArenas.Put(a)
}

// A Mark is a point in an arena's history.
type Mark struct {
	words, vectors, lists, batches position
	chargedBytes                   int64
}

// Mark returns the point that Release goes back to.
func (a *Arena) Mark() Mark {
	if a == nil {
		return Mark{}
	}
	return Mark{a.words.top, a.vectors.top, a.lists.top, a.batches.top, a.chargedBytes}
}

// Release invalidates everything allocated since m.
func (a *Arena) Release(m Mark) {
	if a != nil {
		a.words.top, a.vectors.top = m.words, m.vectors
		a.lists.top, a.batches.top = m.lists, m.batches
		a.chargedBytes = m.chargedBytes
	}
}

// Reset invalidates everything and lets go of the buffers that it pointed to.
func (a *Arena) Reset() {
	a.Release(Mark{})
	a.wipe()
}

func (a *Arena) wipe() {
	a.vectors.wipe()
	a.lists.wipe()
	a.batches.wipe()
}

// Trim lets go of the buffers that released vectors still point to and, if the
// arena holds more than the given bytes, of the memory that is not in use.
func (a *Arena) Trim(bytes int64) {
	a.wipe()
	if w := &a.words; a.Size() > bytes {
		w.chunks = slices.Delete(w.chunks, w.top.chunk+Bit(w.top.used > 0), len(w.chunks))
	}
}

// Size returns the bytes that the arena holds, in use or not.
func (a *Arena) Size() int64 {
	var size int64
	for _, chunk := range a.words.chunks {
		size += int64(len(chunk)) * 8
	}
	return size
}

// UsedSince returns about how many bytes of values have been allocated since m.
func (a *Arena) UsedSince(m Mark) int {
	if a == nil {
		return 0
	}
	words := a.words.top.used - m.words.used
	for _, chunk := range a.words.chunks[m.words.chunk:a.words.top.chunk] {
		words += len(chunk)
	}
	return 8*words + int(a.chargedBytes-m.chargedBytes)
}

// Alloc returns n values with unspecified contents.
func Alloc[T Fixed](a *Arena, n int) []T {
	if a == nil || n == 0 {
		return make([]T, n)
	}
	const chunkWords, cacheLineWords = 32 << 10, 8
	var value T
	words := (n*int(unsafe.Sizeof(value)) + 7) / 8
	if a.attempt.active && words > a.words.room() {
		a.admit(8 * int64(words))
	}
	memory := a.words.push((words+cacheLineWords-1)&^(cacheLineWords-1), chunkWords)
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), n)
}

// Zeros returns n zero values.
func Zeros[T Fixed](a *Arena, n int) []T {
	values := Alloc[T](a, n)
	if a != nil {
		clear(values)
	}
	return values
}

// firstRows are copied many times faster than they are counted.
var firstRows = func() (rows [8192]int32) {
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}()

// Sequence returns the row numbers from to to-1.
func (a *Arena) Sequence(from, to int) []int32 {
	rows := Alloc[int32](a, to-from)
	if from >= 0 && to <= len(firstRows) {
		copy(rows, firstRows[from:to])
		return rows
	}
	for i := range rows {
		rows[i] = int32(from + i)
	}
	return rows
}

// AllValid returns a bitmap of n bits that are on.
func (a *Arena) AllValid(n int) Bitmap {
	bitmap := Alloc[uint64](a, BitmapWords(n))
	for i := range bitmap {
		bitmap[i] = ^uint64(0)
	}
	return bitmap
}

// Vectors returns a list of n nil vectors.
func (a *Arena) Vectors(n int) []*Vector {
	if a == nil {
		return make([]*Vector, n)
	}
	list := a.lists.push(n, 256)
	clear(list)
	return list
}

// Batch returns a batch of so many rows, whose columns are nil vectors.
func (a *Arena) Batch(columns, rows int) *Batch {
	if a == nil {
		return &Batch{Columns: make([]*Vector, columns), Len: rows}
	}
	batch := &a.batches.push(1, 16)[0]
	*batch = Batch{Columns: a.Vectors(columns), Len: rows}
	return batch
}

// Vector returns the address of a copy of v.
func (a *Arena) Vector(v Vector) *Vector {
	var place *Vector
	if a == nil {
		place = new(Vector)
	} else {
		place = &a.vectors.push(1, 64)[0]
	}
	*place = v
	return place
}

type position struct{ chunk, used int }

// A stack allocates from chunks that never move.
type stack[T any] struct {
	chunks [][]T
	top    position
	high   position // the furthest that top has been since the last wipe
}

// room returns how much more the current chunk can take.
func (s *stack[T]) room() int {
	if s.top.chunk == len(s.chunks) {
		return 0
	}
	return len(s.chunks[s.top.chunk]) - s.top.used
}

func (s *stack[T]) push(n, chunkSize int) []T {
	top := &s.top
	if top.used > 0 && top.used+n > len(s.chunks[top.chunk]) {
		*top = position{chunk: top.chunk + 1}
	}
	if top.chunk == len(s.chunks) {
		s.chunks = append(s.chunks, nil)
	}
	if len(s.chunks[top.chunk]) < n {
		s.chunks[top.chunk] = make([]T, max(n+min(n/4, 4*chunkSize), chunkSize))
	}
	top.used += n
	if top.chunk > s.high.chunk || top.chunk == s.high.chunk && top.used > s.high.used {
		s.high = *top
	}
	return s.chunks[top.chunk][top.used-n : top.used : top.used]
}

// wipe clears what has been released since the last wipe.
func (s *stack[T]) wipe() {
	for at := s.top; at.chunk <= s.high.chunk && at != s.high; at = (position{chunk: at.chunk + 1}) {
		chunk := s.chunks[at.chunk]
		if at.chunk == s.high.chunk {
			chunk = chunk[:s.high.used]
		}
		clear(chunk[at.used:])
	}
	s.high = s.top
}
