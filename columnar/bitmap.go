package columnar

import (
	"math/bits"

	"github.com/glintdf/glint/internal/simd"
)

// A Bitmap is a sequence of bits in Arrow's order. Bits past its owner's length
// mean nothing.
type Bitmap []uint64

// BitmapWords returns how many words hold n bits.
func BitmapWords(n int) int { return (n + 63) >> 6 }

// Get returns bit i.
func (b Bitmap) Get(i int) bool { return b[i>>6]>>(uint(i)&63)&1 != 0 }

// Set turns bit i on.
func (b Bitmap) Set(i int) { b[i>>6] |= 1 << (uint(i) & 63) }

// Clear turns bit i off.
func (b Bitmap) Clear(i int) { b[i>>6] &^= 1 << (uint(i) & 63) }

// Count returns how many of the first n bits are on.
func (b Bitmap) Count(n int) int {
	count := 0
	for _, word := range b[:n>>6] {
		count += bits.OnesCount64(word)
	}
	if rest := uint(n) & 63; rest != 0 {
		count += bits.OnesCount64(b[n>>6] << (64 - rest))
	}
	return count
}

// Indices returns the positions, among the first n, of the bits equal to on.
func (b Bitmap) Indices(a *Arena, n int, on bool) []int32 {
	var flip uint64
	if !on {
		flip = ^flip
	}
	out := simd.BitIndices(Alloc[int32](a, BitmapWords(n)<<6), b[:BitmapWords(n)], flip)
	for len(out) > 0 && int(out[len(out)-1]) >= n {
		out = out[:len(out)-1]
	}
	return out
}

// And returns the intersection of two validity bitmaps of n rows, where nil
// means all valid. The result may be one of the two.
func (b Bitmap) And(a *Arena, other Bitmap, n int) Bitmap {
	if b == nil {
		return other
	}
	if other == nil {
		return b
	}
	out := Alloc[uint64](a, BitmapWords(n))
	for i := range out {
		out[i] = b[i] & other[i]
	}
	return out
}

// take returns the bits at rows, or nil if they are all on.
func (b Bitmap) take(a *Arena, rows []int32) Bitmap {
	if b == nil {
		return nil
	}
	out := Bitmap(Alloc[uint64](a, BitmapWords(len(rows))))
	if simd.Members(out, rows, 0, b); out.Count(len(rows)) == len(rows) {
		return nil
	}
	return out
}

// Slice returns bits from to to-1; of nil, nil.
func (b Bitmap) Slice(a *Arena, from, to int) Bitmap {
	if b == nil {
		return nil
	}
	b, shift := b[from>>6:], uint(from)&63
	if shift == 0 {
		return b
	}
	out := Alloc[uint64](a, BitmapWords(to-from))
	for i := range out {
		out[i] = b[i] >> shift
		if i+1 < len(b) {
			out[i] |= b[i+1] << (64 - shift)
		}
	}
	return out
}

// clearNulls turns off bit at+i for each of the first n bits that is off in valid.
func (b Bitmap) clearNulls(at int, valid Bitmap, n int) {
	if valid == nil {
		return
	}
	shift := uint(at) & 63
	for i, word := range valid[:BitmapWords(n)] {
		nulls := ^word
		if rest := n - i<<6; rest < 64 {
			nulls &= 1<<uint(rest) - 1
		}
		b[at>>6+i] &^= nulls << shift
		if carry := nulls >> (64 - shift); carry != 0 {
			b[at>>6+i+1] &^= carry
		}
	}
}
