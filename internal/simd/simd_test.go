package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// forEachLength calls check with lengths around every block boundary, for the assembly and for its twin.
func forEachLength(check func(r *rand.Rand, n int)) {
	withAndWithoutAssembly(func() {
		r := rand.New(rand.NewPCG(1, 2))
		for n := range 200 {
			for range 10 {
				check(r, n)
			}
		}
	})
}

// integers mixes small values, which collide, with the ends of the range.
func integers[T Integer](r *rand.Rand, n int, limit T) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = []T{T(r.Uint64()), T(r.IntN(9) - 4), limit, -limit - 1}[r.IntN(4)]
	}
	return x
}

func TestTrueIndices(t *testing.T) {
	forEachLength(func(r *rand.Rand, n int) {
		flags, density, want := make([]bool, n), r.IntN(11), []int32{}
		for i := range flags {
			if flags[i] = r.IntN(10) < density; flags[i] {
				want = append(want, int32(i))
			}
		}
		guarded := slices.Repeat([]int32{-1}, n+1)
		if got := TrueIndices(guarded[:0:n], flags); !slices.Equal(got, want) || guarded[n] != -1 {
			t.Fatalf("TrueIndices(%v) = %v, want %v", flags, guarded, want)
		}
	})
}

func testRanges[T int32 | int64](t *testing.T, limit T, between func([]bool, []T, T, T), minMax func([]T) (T, T)) {
	forEachLength(func(r *rand.Rand, n int) {
		x, ends, out := integers(r, n, limit), integers(r, 2, limit), make([]bool, n)
		between(out, x, ends[0], ends[1])
		for i, v := range x {
			if out[i] != (ends[0] <= v && v <= ends[1]) {
				t.Fatalf("%d between %v: got %t", v, ends, out[i])
			}
		}
		for i := range x {
			x[i] = T(r.Uint64()) // distinct, so that a lost lane shows
		}
		if lo, hi := minMax(x); n > 0 && (lo != slices.Min(x) || hi != slices.Max(x)) {
			t.Fatalf("extremes of %v: got %d, %d", x, lo, hi)
		}
	})
}

func TestRanges32(t *testing.T) { testRanges(t, math.MaxInt32, Between32, MinMax32) }
func TestRanges64(t *testing.T) { testRanges(t, math.MaxInt64, Between64, MinMax64) }

func TestWidenAndSum(t *testing.T) {
	forEachLength(func(r *rand.Rand, n int) {
		checkWidenAndSum[int8](t, r, n)
		checkWidenAndSum[int16](t, r, n)
		checkWidenAndSum[int32](t, r, n)
		checkWidenAndSum[int64](t, r, n)
	})
}

func checkWidenAndSum[T Integer](t *testing.T, r *rand.Rand, n int) {
	t.Helper()
	src, dst, sum := make([]T, n), make([]int64, n), int64(0)
	for i := range src {
		src[i] = T(r.Uint64())
		sum += int64(src[i])
	}
	if got := Sum(src); got != sum {
		t.Fatalf("Sum(%v) = %d, want %d", src, got, sum)
	}
	if Widen(dst, src); !slices.EqualFunc(dst, src, func(x int64, y T) bool { return x == int64(y) }) {
		t.Fatalf("Widen(%v) = %v", src, dst)
	}
}

func TestGather(t *testing.T) {
	forEachLength(func(r *rand.Rand, n int) {
		checkGather(t, r, n, func() int16 { return int16(r.Int32()) })
		checkGather(t, r, n, func() int8 { return int8(r.Int32()) })
		checkGather(t, r, n, r.Int32)
		checkGather(t, r, n, r.Int64)
		checkGather(t, r, n, func() [2]int64 { return [2]int64{r.Int64(), r.Int64()} })
	})
}

func checkGather[T comparable](t *testing.T, r *rand.Rand, n int, random func() T) {
	t.Helper()
	size := 1 + r.Int32N(1<<r.IntN(9))
	src, idx, dst := make([]T, size), make([]int32, n), make([]T, n)
	for i := range src {
		src[i] = random()
	}
	ascends, at := r.IntN(2) == 0, r.Int32N(size)/4
	for i := range idx {
		idx[i] = r.Int32N(size)
		if ascends && r.IntN(100) > 0 {
			at = min(size-1, at+r.Int32N(3))
			idx[i] = at
		}
	}
	Gather(dst, src, idx)
	for i, at := range idx {
		if dst[i] != src[at] {
			t.Fatalf("element %d: got %v, want %v", i, dst[i], src[at])
		}
	}
	if n == 0 {
		return
	}
	defer func() {
		if recover() == nil {
			t.Fatalf("an index out of range among %d went unnoticed", n)
		}
	}()
	idx[r.IntN(n)] = []int32{-1, size}[r.IntN(2)]
	Gather(dst, src, idx)
}

// BenchmarkKernels times 4,096 elements; run it with and without -tags purego.
func BenchmarkKernels(b *testing.B) {
	const n = 4096
	r := rand.New(rand.NewPCG(1, 2))
	x32, x64, out32, out64 := make([]int32, n), make([]int64, n), make([]int32, n), make([]int64, n)
	flags, out := make([]bool, n), make([]bool, n)
	for i := range n {
		x32[i], x64[i], flags[i] = r.Int32N(n), r.Int64N(n), r.IntN(2) == 0
	}
	for _, kernel := range []struct {
		name string
		run  func()
	}{
		{"TrueIndices", func() { TrueIndices(out32, flags) }},
		{"Between32", func() { Between32(out, x32, 100, 2000) }},
		{"Between64", func() { Between64(out, x64, 100, 2000) }},
		{"MinMax32", func() { MinMax32(x32) }},
		{"MinMax64", func() { MinMax64(x64) }},
		{"Widen", func() { Widen(out64, x32) }},
		{"Gather8", func() { Gather(out, flags, x32) }},
		{"Gather32", func() { Gather(out32, x32, x32) }},
		{"Gather64", func() { Gather(out64, x64, x32) }},
	} {
		b.Run(kernel.name, func(b *testing.B) {
			for b.Loop() {
				kernel.run()
			}
		})
	}
}

func TestAllBelow(t *testing.T) {
	forEachLength(func(r *rand.Rand, n int) {
		limit, x := []int32{0, 1, 1000, math.MaxInt32}[r.IntN(4)], make([]int32, n)
		for i := range x {
			x[i] = []int32{0, max(0, limit-1), r.Int32N(max(1, limit))}[r.IntN(3)]
		}
		if n > 0 && r.IntN(2) == 0 {
			x[r.IntN(n)] = []int32{-1, math.MinInt32, limit, math.MaxInt32}[r.IntN(4)]
		}
		want := !slices.ContainsFunc(x, func(v int32) bool { return v < 0 || v >= limit })
		if AllBelow(x, limit) != want {
			t.Fatalf("AllBelow(%v, %d) is not %t", x, limit, want)
		}
	})
}
