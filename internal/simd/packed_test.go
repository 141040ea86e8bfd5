package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// randomPacked returns n values of a width that are below 2^bits, and the same packed bit by bit.
func randomPacked(r *rand.Rand, n int, width, bits uint) (values []uint32, packed []byte) {
	packed = make([]byte, (n*int(width)+7)/8, (n*int(width)+7)/8+UnpackPadding)
	for i := range uint(n) {
		values = append(values, uint32(r.Uint64N(1<<min(width, bits))))
		for bit := range width {
			packed[(i*width+bit)/8] |= byte(values[i]>>bit&1) << ((i*width + bit) % 8)
		}
	}
	return values, packed
}

func checkUnpack[T Integer](t *testing.T, r *rand.Rand, n int, widest, bits uint) {
	t.Helper()
	width, base := 1+r.UintN(widest), T(r.Uint64()*r.Uint64N(2))
	values, packed := randomPacked(r, n, width, bits)
	guarded := make([]T, n+1)
	Unpack(guarded[:n], packed, width, base)
	if !slices.EqualFunc(guarded[:n], values, func(x T, y uint32) bool { return x == T(y)+base }) || guarded[n] != 0 {
		t.Fatalf("width %d, base %d: got %v from %v", width, base, guarded, values)
	}
	first := r.IntN(n + 1)
	var rows []int32
	for row := r.IntN(9); first+row < n; row += r.IntN(9) {
		rows = append(rows, int32(row))
	}
	got := make([]T, len(rows))
	UnpackRows(got, packed, width, base, first, rows)
	if !slices.EqualFunc(got, rows, func(x T, row int32) bool { return x == T(values[first+int(row)])+base }) {
		t.Fatalf("width %d, base %d, rows %v after %d: got %v from %v", width, base, rows, first, got, values)
	}
}

func TestUnpack(t *testing.T) {
	forEachLength(func(r *rand.Rand, n int) {
		checkUnpack[int8](t, r, n, 7, 7)
		checkUnpack[int16](t, r, n, 15, 15)
		checkUnpack[int32](t, r, n, 32, 32)
		checkUnpack[int64](t, r, 3*n, 32, 31)
	})
}

func TestPackedBetween(t *testing.T) {
	forEachLength(func(r *rand.Rand, n int) {
		n *= 1 + r.IntN(3)
		width := 1 + r.UintN(32)
		values, packed := randomPacked(r, n+2, width, 31)
		lo, hi := min(values[0], values[1]), max(values[0], values[1])
		out := slices.Repeat([]uint64{r.Uint64()}, (n+63)/64)
		PackedBetween(out, packed, n, width, lo, hi)
		for i, x := range values[:n] {
			if got := out[i/64]>>(i%64)&1 == 1; got != (lo <= x && x <= hi) {
				t.Fatalf("value %d of width %d: %d between %d and %d is %t", i, width, x, lo, hi, got)
			}
		}
	})
}
