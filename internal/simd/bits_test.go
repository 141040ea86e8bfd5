package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func testMembers[T int32 | int64](t *testing.T, limit T) {
	forEachLength(func(r *rand.Rand, n int) {
		set := make([]uint64, 1+r.IntN(12))
		for i := range set {
			set[i] = r.Uint64()
		}
		span := int64(64 * len(set))
		lo := []T{-3, limit - T(span-1), -limit - 1}[r.IntN(3)]
		keys, out := integers(r, n, limit), slices.Repeat([]uint64{math.MaxUint64}, (n+63)/64)
		ascends, at := r.IntN(2) == 0, r.Int64N(span)-10
		for i := range keys {
			if ascends && r.IntN(100) > 0 {
				at += r.Int64N(1 << r.IntN(6))
				keys[i] = lo + T(at)
			} else if i%2 == 0 {
				keys[i] = lo + T(r.Int64N(span+12)+r.Int64N(2)<<32)
			}
		}
		Members(out, keys, lo, set)
		for i, key := range keys {
			want := lo <= key && key <= lo+T(span-1) && set[(key-lo)/64]>>((key-lo)%64)&1 == 1
			if got := out[i/64]>>(i%64)&1 == 1; got != want {
				t.Fatalf("key %d in %x from %d: got %t", key, set, lo, got)
			}
		}
	})
}

func TestMembers(t *testing.T) {
	testMembers[int32](t, math.MaxInt32)
	testMembers[int64](t, math.MaxInt64)
}

func TestBitIndices(t *testing.T) {
	forEachLength(func(r *rand.Rand, n int) {
		words, flip, density, want := make([]uint64, n/20), -r.Uint64N(2), r.IntN(21), []int32{}
		for i := range 64 * len(words) {
			if r.IntN(400) < density*density {
				want = append(want, int32(i))
				words[i/64] |= 1 << (i % 64)
			}
		}
		for i := range words {
			words[i] ^= flip
		}
		if got := BitIndices(make([]int32, 64*len(words)), words, flip); !slices.Equal(got, want) {
			t.Fatalf("BitIndices(%x, %x) = %v", words, flip, got)
		}
	})
}
