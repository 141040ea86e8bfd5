//go:build (amd64 || arm64) && !purego

package simd

import "unsafe"

// The functions here run the assembly on the whole blocks at the start of their
// input, and report how many elements that was.

// WithoutAssembly has the plain loops take everything until restore is called. It is for tests, while no query runs.
func WithoutAssembly() (restore func()) {
	had := useAssembly
	useAssembly = false
	return func() { useAssembly = had }
}

// wholeBlocks rounds n down to the 32 elements that each kernel takes per turn.
func wholeBlocks(n int) int {
	if !useAssembly {
		return 0
	}
	return n &^ 31
}

func trueIndicesBlocks(dst []int32, flags []bool) (done, found int) {
	if done = wholeBlocks(len(flags)); done > 0 {
		found = trueIndicesAssembly(&dst[0], &flags[0], done)
	}
	return done, found
}

func between32Blocks(out []bool, x []int32, lo, hi int32) (done int) {
	if done = wholeBlocks(len(x)); done > 0 {
		between32Assembly(&out[0], &x[0], done, lo, hi)
	}
	return done
}

func between64Blocks(out []bool, x []int64, lo, hi int64) (done int) {
	if done = wholeBlocks(len(x)); done > 0 {
		between64Assembly(&out[0], &x[0], done, lo, hi)
	}
	return done
}

func widenBlocks[T Integer](dst []int64, src []T) (done int) {
	if done = blocksOf[int32](src); done > 0 {
		widen32Assembly(&dst[0], first[int32](src), done)
	} else if done = blocksOf[int16](src); done > 0 {
		widen16Assembly(&dst[0], first[int16](src), done)
	}
	return done
}

func minMax32Blocks(x []int32) (done int, lo, hi int32) {
	if done = wholeBlocks(len(x)); done == 0 {
		return 0, x[0], x[0]
	}
	var lows, highs [8]int32
	minMax32Assembly(&x[0], done, &lows[0], &highs[0])
	lo, hi = minMax(lows[:], x[0], x[0])
	lo, hi = minMax(highs[:], lo, hi)
	return done, lo, hi
}

func minMax64Blocks(x []int64) (done int, lo, hi int64) {
	if done = wholeBlocks(len(x)); done == 0 {
		return 0, x[0], x[0]
	}
	var lows, highs [4]int64
	minMax64Assembly(&x[0], done, &lows[0], &highs[0])
	lo, hi = minMax(lows[:], x[0], x[0])
	lo, hi = minMax(highs[:], lo, hi)
	return done, lo, hi
}

func markTextBlocks(marks, text []byte, as, bs uint64) (done int) {
	if done = wholeBlocks(len(text)); done > 0 {
		markTextAssembly(&marks[0], &text[0], done, as, bs)
	}
	return done
}

func classifyBlocks(classes []Classes, text []byte, separators, quotes uint64) (done bool) {
	if done = useAssembly && len(classes) > 0; done {
		classifyAssembly(&classes[0].Separators, &text[0], len(text), separators, quotes)
	}
	return done
}

// markUTF8Blocks also reads the three bytes before text.
func markUTF8Blocks(continuations, faults, text []byte) (done int, found bool) {
	if done = wholeBlocks(len(text)); done > 0 {
		found = markUTF8Assembly(&continuations[0], &faults[0], &text[0], done) != 0
	}
	return done, found
}

func markNeedleBlocks(marks, x, y, z []byte, as, bs, cs uint64) (done int) {
	if done = wholeBlocks(len(z)); done > 0 {
		markNeedleAssembly(&marks[0], &x[0], &y[0], &z[0], done, as, bs, cs)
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
		signs, _ = add64Assembly(first[int64](out), first[int64](x), first[int64](y), done)
	} else if done = blocksOf[int32](out); done > 0 {
		signs, _ = add32Assembly(first[int32](out), first[int32](x), first[int32](y), done)
		signs |= signs << 32
	}
	return done, signs
}

func subtractBlocks[T Integer](out, x, y []T) (done int, signs int64) {
	if done = blocksOf[int64](out); done > 0 {
		signs, _ = subtract64Assembly(first[int64](out), first[int64](x), first[int64](y), done)
	} else if done = blocksOf[int32](out); done > 0 {
		signs, _ = subtract32Assembly(first[int32](out), first[int32](x), first[int32](y), done)
		signs |= signs << 32
	}
	return done, signs
}

func sumBlocks[T Integer](x []T) (done int, sum int64) {
	if done = blocksOf[int64](x); done > 0 {
		sum = sum64Assembly(first[int64](x), done)
	} else if done = blocksOf[int32](x); done > 0 {
		sum = sum32Assembly(first[int32](x), done)
	} else if done = blocksOf[int16](x); done > 0 {
		sum = sum16Assembly(first[int16](x), done)
	}
	return done, sum
}

func lessBlocks[T Integer](out []bool, x, y []T) (done int) {
	if done = blocksOf[int32](x); done > 0 {
		less32Assembly(&out[0], first[int32](x), first[int32](y), done)
	} else if done = blocksOf[int64](x); done > 0 {
		less64Assembly(&out[0], first[int64](x), first[int64](y), done)
	} else if done = blocksOf[int16](x); done > 0 {
		less16Assembly(&out[0], first[int16](x), first[int16](y), done)
	}
	return done
}

func equalBlocks[T Integer](out []bool, x, y []T) (done int) {
	if done = blocksOf[int32](x); done > 0 {
		equal32Assembly(&out[0], first[int32](x), first[int32](y), done)
	} else if done = blocksOf[int64](x); done > 0 {
		equal64Assembly(&out[0], first[int64](x), first[int64](y), done)
	} else if done = blocksOf[int16](x); done > 0 {
		equal16Assembly(&out[0], first[int16](x), first[int16](y), done)
	}
	return done
}

func bitIndicesBlocks(dst []int32, words []uint64, flip uint64) (done bool) {
	if done = wholeBlocks(len(dst)) > 0; done {
		bitIndicesAssembly(&dst[0], &words[0], len(dst), flip)
	}
	return done
}

func prefetchBlocks(first unsafe.Pointer, size int, idx []int32) {
	if n := wholeBlocks(len(idx)); n > 0 {
		prefetchAssembly((*byte)(first), size, &idx[0], n)
	}
}
