// Package simd holds the few loops that are worth vector instructions.
//
// Each has a plain Go form, which serves processors with neither AVX2 nor NEON, and
// the tail that does not fill a register. The assembly for AVX2 and AVX-512 is written by the
// program in the generate folder, a module of its own.
package simd

//go:generate go -C generate run . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg simd

import "unsafe"

// TrueIndices returns the positions of the true flags, in dst's storage,
// whose capacity must be at least len(flags).
func TrueIndices(dst []int32, flags []bool) []int32 {
	dst = dst[:len(flags)]
	done, found := trueIndicesBlocks(dst, flags)
	return dst[:trueIndicesFrom(dst, flags, done, found)]
}

// trueIndicesFrom continues at flags[from], with found positions already in dst.
func trueIndicesFrom(dst []int32, flags []bool, from, found int) int {
	for i := from; i < len(flags); i++ {
		dst[found] = int32(i)
		step := 0
		if flags[i] { // compiles to no branch
			step = 1
		}
		found += step
	}
	return found
}

// Between32 sets out[i] to whether lo <= x[i] <= hi.
func Between32(out []bool, x []int32, lo, hi int32) {
	out = out[:len(x)]
	if lo > hi {
		clear(out)
		return
	}
	done := between32Blocks(out, x, lo, hi)
	between(out[done:], x[done:], lo, hi)
}

// Between64 sets out[i] to whether lo <= x[i] <= hi.
func Between64(out []bool, x []int64, lo, hi int64) {
	out = out[:len(x)]
	if lo > hi {
		clear(out)
		return
	}
	done := between64Blocks(out, x, lo, hi)
	between(out[done:], x[done:], lo, hi)
}

// between needs lo <= hi, which lets one unsigned comparison test both ends.
func between[T int32 | int64](out []bool, x []T, lo, hi T) {
	out = out[:len(x)]
	span := uint64(hi) - uint64(lo)
	for i, v := range x {
		out[i] = uint64(v)-uint64(lo) <= span
	}
}

// Widen sets dst[i] to src[i].
func Widen[T Integer](dst []int64, src []T) {
	dst = dst[:len(src)]
	for i := widenBlocks(dst, src); i < len(src); i++ {
		dst[i] = int64(src[i])
	}
}

// MinMax32 returns the least and the greatest of x, or zeros if it is empty.
func MinMax32(x []int32) (lo, hi int32) {
	if len(x) == 0 {
		return 0, 0
	}
	done, lo, hi := minMax32Blocks(x)
	return minMax(x[done:], lo, hi)
}

// AllBelow reports whether every value is at least 0 and less than limit, which is not negative.
func AllBelow(x []int32, limit int32) bool {
	if len(x) == 0 {
		return true
	}
	done, lo, hi := minMax32Blocks(x)
	x = x[done:]
	// Two values go in a word. Adding the rest of the range sets the sign of one that is too large.
	const signs = 1<<63 | 1<<31
	rest := (1<<31 - uint64(limit)) * (1<<32 + 1)
	var wrong uint64
	for ; len(x) >= 8; x = x[8:] {
		w := (*[4]uint64)(unsafe.Pointer(&x[0]))
		wrong |= (w[0] | (w[0] + rest)) | (w[1] | (w[1] + rest)) | (w[2] | (w[2] + rest)) | (w[3] | (w[3] + rest))
	}
	lo, hi = minMax(x, lo, hi)
	return wrong&signs == 0 && lo >= 0 && hi < limit
}

// MinMax64 returns the least and the greatest of x, or zeros if it is empty.
func MinMax64(x []int64) (lo, hi int64) {
	if len(x) == 0 {
		return 0, 0
	}
	done, lo, hi := minMax64Blocks(x)
	return minMax(x[done:], lo, hi)
}

// minMax passes over values that are within the extremes so far, which is one test for each. Where that
// fails it goes on without branches for a while, since ascending values would fail it unpredictably.
func minMax[T int32 | int64](x []T, lo, hi T) (T, T) {
	const stretch = 32
	for len(x) > 0 {
		base, span := uint64(lo), uint64(hi)-uint64(lo)
		for len(x) >= 4 && uint64(x[0])-base <= span && uint64(x[1])-base <= span && uint64(x[2])-base <= span && uint64(x[3])-base <= span {
			x = x[4:]
		}
		n := min(stretch, len(x))
		for _, v := range x[:n] {
			lo, hi = min(lo, v), max(hi, v)
		}
		x = x[n:]
	}
	return lo, hi
}
