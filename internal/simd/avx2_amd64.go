//go:build !purego

package simd

import (
	"math"
	"unsafe"
)

// Only AVX2 has these. NEON has no gather and no product of 64 bits, and holds just two doubles.

func multiplyBlocks[T Integer](out, x, y []T) (done int, xBits, yBits int64) {
	if done = blocksOf[int64](out); done > 0 {
		xBits, yBits = multiply64Assembly(first[int64](out), first[int64](x), first[int64](y), done)
	}
	return done, xBits, yBits
}

func membersBlocks[T int32 | int64](out []uint64, keys []T, lo T, set []uint64) (done int) {
	if len(set) == 0 {
		return 0
	}
	last := int32(min(64*len(set)-1, math.MaxInt32))
	if done = blocksOf[int32](keys); done > 0 {
		members32Assembly(&out[0], first[int32](keys), done, int32(lo), &set[0], last)
	} else if done = blocksOf[int64](keys); done > 0 {
		members64Assembly(&out[0], first[int64](keys), done, int64(lo), &set[0], last)
	}
	return done
}

func gatherBlocks[T any](dst, src []T, idx []int32) (done int) {
	n := wholeBlocks(len(idx))
	if n == 0 || len(src) == 0 {
		return 0
	}
	if done = gatherWide(dst, src, idx, n); done > 0 {
		return done
	}
	if done = gatherNearWide(dst, src, idx, n); done > 0 {
		return done
	}
	to, from, last := (*byte)(unsafe.Pointer(&dst[0])), (*byte)(unsafe.Pointer(&src[0])), int32(min(len(src)-1, math.MaxInt32))
	switch unsafe.Sizeof(src[0]) {
	case 1:
		return n - gather8Assembly(to, from, &idx[0], n, last)
	case 2:
		return n - gather16Assembly(to, from, &idx[0], n, last)
	case 4:
		return n - gather32Assembly(to, from, &idx[0], n, last)
	case 8:
		return n - gather64Assembly(to, from, &idx[0], n, last)
	case 16:
		return n - gather128Assembly(to, from, &idx[0], n, last)
	default:
		return 0
	}
}

// doubleBlocks is wholeBlocks for doubles, and 0 for floats.
func doubleBlocks[T Float](values []T) int {
	if unsafe.Sizeof(T(0)) != unsafe.Sizeof(float64(0)) {
		return 0
	}
	return wholeBlocks(len(values))
}

func bitsOf[T Float](doubles []T) *int64 { return (*int64)(unsafe.Pointer(&doubles[0])) }

func floatBlocks[T Float](operation floatOperation, out, x, y []T) (done int, byZero bool) {
	if done = doubleBlocks(out); done == 0 {
		return 0, false
	}
	var zeros int64
	switch operation {
	case addition:
		addFloat64Assembly(bitsOf(out), bitsOf(x), bitsOf(y), done)
	case subtraction:
		subtractFloat64Assembly(bitsOf(out), bitsOf(x), bitsOf(y), done)
	case multiplication:
		multiplyFloat64Assembly(bitsOf(out), bitsOf(x), bitsOf(y), done)
	case division:
		zeros, _ = divideFloat64Assembly(bitsOf(out), bitsOf(x), bitsOf(y), done)
	}
	return done, zeros != 0
}

func lessFloatBlocks[T Float](out []bool, x, y []T) (done int) {
	if done = doubleBlocks(x); done > 0 {
		lessFloat64Assembly(&out[0], bitsOf(x), bitsOf(y), done)
	}
	return done
}
