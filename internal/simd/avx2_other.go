//go:build !amd64 || purego

package simd

func multiplyBlocks[T Integer](_, _, _ []T) (done int, xBits, yBits int64) { return 0, 0, 0 }
func membersBlocks[T int32 | int64]([]uint64, []T, T, []uint64) (done int) { return 0 }
func gatherBlocks[T any](_, _ []T, _ []int32) (done int)                   { return 0 }

func floatBlocks[T Float](_ floatOperation, _, _, _ []T) (done int, byZero bool) { return 0, false }
func lessFloatBlocks[T Float](_ []bool, _, _ []T) (done int)                     { return 0 }
