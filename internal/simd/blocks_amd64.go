//go:build !purego

package simd

import (
	"maps"
	"math"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The functions here run the assembly on the whole blocks at the start of their
// input, and report how many elements that was.

// instructionSets says whether the processor has each set that the assembly needs, by the generator's name for it.
var instructionSets = map[string]bool{"AVX": cpu.X86.HasAVX, "AVX2": cpu.X86.HasAVX2, "BMI": cpu.X86.HasBMI1, "POPCNT": cpu.X86.HasPOPCNT}

// hasAVX2 stands for all of them.
var hasAVX2 = !slices.Contains(slices.Collect(maps.Values(instructionSets)), false)

// WithoutAssembly has the plain loops take everything until restore is called. It is for tests, while no query runs.
func WithoutAssembly() (restore func()) {
	had := hasAVX2
	hasAVX2 = false
	return func() { hasAVX2 = had }
}

// wholeBlocks rounds n down to the 32 elements that each kernel takes per turn.
func wholeBlocks(n int) int {
	if !hasAVX2 {
		return 0
	}
	return n &^ 31
}

func trueIndicesBlocks(dst []int32, flags []bool) (done, found int) {
	if done = wholeBlocks(len(flags)); done > 0 {
		found = trueIndicesAVX2(&dst[0], &flags[0], done)
	}
	return done, found
}

func between32Blocks(out []bool, x []int32, lo, hi int32) (done int) {
	if done = wholeBlocks(len(x)); done > 0 {
		between32AVX2(&out[0], &x[0], done, lo, hi)
	}
	return done
}

func between64Blocks(out []bool, x []int64, lo, hi int64) (done int) {
	if done = wholeBlocks(len(x)); done > 0 {
		between64AVX2(&out[0], &x[0], done, lo, hi)
	}
	return done
}

func widenBlocks(dst []int64, src []int32) (done int) {
	if done = wholeBlocks(len(src)); done > 0 {
		widenAVX2(&dst[0], &src[0], done)
	}
	return done
}

func minMax32Blocks(x []int32) (done int, lo, hi int32) {
	if done = wholeBlocks(len(x)); done == 0 {
		return 0, x[0], x[0]
	}
	var lows, highs [8]int32
	minMax32AVX2(&x[0], done, &lows[0], &highs[0])
	lo, hi = minMax(lows[:], x[0], x[0])
	lo, hi = minMax(highs[:], lo, hi)
	return done, lo, hi
}

func minMax64Blocks(x []int64) (done int, lo, hi int64) {
	if done = wholeBlocks(len(x)); done == 0 {
		return 0, x[0], x[0]
	}
	var lows, highs [4]int64
	minMax64AVX2(&x[0], done, &lows[0], &highs[0])
	lo, hi = minMax(lows[:], x[0], x[0])
	lo, hi = minMax(highs[:], lo, hi)
	return done, lo, hi
}

func markTextBlocks(marks, text []byte, as, bs uint64) (done int) {
	if done = wholeBlocks(len(text)); done > 0 {
		markTextAVX2(&marks[0], &text[0], done, as, bs)
	}
	return done
}

func markNeedleBlocks(marks, x, y, z []byte, as, bs, cs uint64) (done int) {
	if done = wholeBlocks(len(z)); done > 0 {
		markNeedleAVX2(&marks[0], &x[0], &y[0], &z[0], done, as, bs, cs)
	}
	return done
}

// blocksOf is wholeBlocks if T is Lane, and otherwise 0.
func blocksOf[Lane, T Integer](values []T) int {
	if unsafe.Sizeof(T(0)) != unsafe.Sizeof(Lane(0)) {
		return 0
	}
	return wholeBlocks(len(values))
}

func first[Lane, T Integer](values []T) *Lane { return (*Lane)(unsafe.Pointer(&values[0])) }

func addBlocks[T Integer](out, x, y []T) (done int, signs int64) {
	if done = blocksOf[int64](out); done > 0 {
		signs, _ = add64AVX2(first[int64](out), first[int64](x), first[int64](y), done)
	} else if done = blocksOf[int32](out); done > 0 {
		signs, _ = add32AVX2(first[int32](out), first[int32](x), first[int32](y), done)
		signs |= signs << 32
	}
	return done, signs
}

func subtractBlocks[T Integer](out, x, y []T) (done int, signs int64) {
	if done = blocksOf[int64](out); done > 0 {
		signs, _ = subtract64AVX2(first[int64](out), first[int64](x), first[int64](y), done)
	} else if done = blocksOf[int32](out); done > 0 {
		signs, _ = subtract32AVX2(first[int32](out), first[int32](x), first[int32](y), done)
		signs |= signs << 32
	}
	return done, signs
}

func multiplyBlocks[T Integer](out, x, y []T) (done int, xBits, yBits int64) {
	if done = blocksOf[int64](out); done > 0 {
		xBits, yBits = multiply64AVX2(first[int64](out), first[int64](x), first[int64](y), done)
	}
	return done, xBits, yBits
}

func lessBlocks[T Integer](out []bool, x, y []T) (done int) {
	if done = blocksOf[int32](x); done > 0 {
		less32AVX2(&out[0], first[int32](x), first[int32](y), done)
	} else if done = blocksOf[int64](x); done > 0 {
		less64AVX2(&out[0], first[int64](x), first[int64](y), done)
	}
	return done
}

func equalBlocks[T Integer](out []bool, x, y []T) (done int) {
	if done = blocksOf[int32](x); done > 0 {
		equal32AVX2(&out[0], first[int32](x), first[int32](y), done)
	} else if done = blocksOf[int64](x); done > 0 {
		equal64AVX2(&out[0], first[int64](x), first[int64](y), done)
	}
	return done
}

func membersBlocks[T int32 | int64](out []uint64, keys []T, lo T, set []uint64) (done int) {
	if len(set) == 0 {
		return 0
	}
	last := int32(min(64*len(set)-1, math.MaxInt32))
	if done = blocksOf[int32](keys); done > 0 {
		members32AVX2(&out[0], first[int32](keys), done, int32(lo), &set[0], last)
	} else if done = blocksOf[int64](keys); done > 0 {
		members64AVX2(&out[0], first[int64](keys), done, int64(lo), &set[0], last)
	}
	return done
}

func bitIndicesBlocks(dst []int32, words []uint64, flip uint64) (done bool) {
	if done = wholeBlocks(len(dst)) > 0; done {
		bitIndicesAVX2(&dst[0], &words[0], len(dst), flip)
	}
	return done
}

func gatherBlocks[T any](dst, src []T, idx []int32) (done int) {
	n := wholeBlocks(len(idx))
	if n == 0 || len(src) == 0 {
		return 0
	}
	to, from, last := (*byte)(unsafe.Pointer(&dst[0])), (*byte)(unsafe.Pointer(&src[0])), int32(min(len(src)-1, math.MaxInt32))
	switch unsafe.Sizeof(src[0]) {
	case 4:
		return n - gather32AVX2(to, from, &idx[0], n, last)
	case 8:
		return n - gather64AVX2(to, from, &idx[0], n, last)
	case 16:
		return n - gather128AVX2(to, from, &idx[0], n, last)
	default:
		return 0
	}
}

func prefetchBlocks(first unsafe.Pointer, size int, idx []int32) {
	if n := wholeBlocks(len(idx)); n > 0 {
		prefetchAVX2((*byte)(first), size, &idx[0], n)
	}
}
