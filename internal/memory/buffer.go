package memory

import (
	"math/bits"
	"unsafe"
)

// Sizes are rounded up to one of four classes per power of two, which wastes at most a fifth.
const (
	classBits      = 2
	sizeClasses    = 64 << classBits
	minBufferBytes = 64
)

func sizeClass(bytes int) (class, rounded int) {
	last := max(bytes, minBufferBytes) - 1
	shift := bits.Len(uint(last)) - 1 - classBits
	steps := last >> shift
	return shift<<classBits + steps, (steps + 1) << shift
}

// Alloc returns n elements with arbitrary contents, from a recycled buffer if there is one. That saves
// clearing and faulting in fresh pages, and makes no garbage. T must hold no pointers.
func Alloc[T any](n int) []T {
	size := int(unsafe.Sizeof(*new(T)))
	class, bytes := sizeClass(n * size)
	first := recycled.take(class, bytes)
	if first == nil {
		first = &make([]uint64, bytes/8)[0]
	}
	return unsafe.Slice((*T)(unsafe.Pointer(first)), bytes/size)[:n]
}

// Free recycles a slice that Alloc returned. Nothing may use it afterwards.
func Free[T any](s []T) {
	if cap(s) > 0 {
		class, bytes := sizeClass(cap(s) * int(unsafe.Sizeof(*new(T))))
		recycled.give(class, bytes, (*uint64)(unsafe.Pointer(unsafe.SliceData(s))))
	}
}

// Extend returns s with room for n more elements, moving it to a buffer at least twice as large if it
// has none. s must be nil or come from Alloc.
func Extend[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	larger := Alloc[T](max(len(s)+n, 2*cap(s)))[:len(s)]
	copy(larger, s)
	Free(s)
	return larger
}

// SizeOf returns the bytes that a slice's capacity occupies.
func SizeOf[T any](s []T) int64 { return int64(cap(s)) * int64(unsafe.Sizeof(*new(T))) }
