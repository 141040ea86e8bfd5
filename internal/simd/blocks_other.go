//go:build !(amd64 || arm64) || purego

package simd

import "unsafe"

// WithoutAssembly has nothing to turn off here.
func WithoutAssembly() (restore func()) { return func() {} }

// Without assembly no block is done ahead, and the plain loops take everything.

func trueIndicesBlocks([]int32, []bool) (done, found int)      { return 0, 0 }
func between32Blocks([]bool, []int32, int32, int32) (done int) { return 0 }
func between64Blocks([]bool, []int64, int64, int64) (done int) { return 0 }
func widenBlocks[T Integer]([]int64, []T) (done int)           { return 0 }
func minMax32Blocks(x []int32) (done int, lo, hi int32)        { return 0, x[0], x[0] }
func minMax64Blocks(x []int64) (done int, lo, hi int64)        { return 0, x[0], x[0] }
func markTextBlocks([]byte, []byte, uint64, uint64) (done int) { return 0 }

func classifyBlocks([]Classes, []byte, uint64, uint64) (done bool)  { return false }
func markUTF8Blocks(_, _, _ []byte) (done int, found bool)          { return 0, false }
func markNeedleBlocks(_, _, _, _ []byte, _, _, _ uint64) (done int) { return 0 }

func addBlocks[T Integer](_, _, _ []T) (done int, signs int64)      { return 0, 0 }
func subtractBlocks[T Integer](_, _, _ []T) (done int, signs int64) { return 0, 0 }
func sumBlocks[T Integer]([]T) (done int, sum int64)                { return 0, 0 }
func equalBlocks[T Integer](_ []bool, _, _ []T) (done int)          { return 0 }
func lessBlocks[T Integer](_ []bool, _, _ []T) (done int)           { return 0 }

func bitIndicesBlocks([]int32, []uint64, uint64) (done bool) { return false }

// Prefetching is only a hint, and plain Go has no way to give it.
func prefetchBlocks(unsafe.Pointer, int, []int32) {}

func unpack32Blocks([]int32, []byte, uint, uint64) (done bool) { return false }
func unpack64Blocks([]int64, []byte, uint, uint64) (done bool) { return false }
func markHighBitsBlocks([]uint64, []byte) (done bool)          { return false }

func unpackBlocks[T Integer]([]T, []byte, uint, T) (done int)                    { return 0 }
func packedBetweenBlocks([]uint64, []byte, int, uint, uint32, uint32) (done int) { return 0 }

func snappyDescribe(*snappyTable, []byte) {}

func snappyFollow(table *snappyTable, src, dst []byte, s, d, limit int) (nextS, nextD int) {
	return snappyFollowPlain(table, src, dst, s, d, limit)
}
