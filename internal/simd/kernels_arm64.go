//go:build !purego

package simd

import "math/bits"

// bitPositions lists the bits of each byte, and bitCounts says how many they are.
var bitPositions, bitCounts = func() (positions [256][8]int32, counts [256]uint8) {
	for mask := range positions {
		for rest := uint(mask); rest != 0; rest &= rest - 1 {
			positions[mask][counts[mask]] = int32(bits.TrailingZeros(rest))
			counts[mask]++
		}
	}
	return positions, counts
}()

// useAssembly is false only in tests, since every arm64 processor has NEON.
var useAssembly = true

// The routines have the same contracts as those that the generator writes for AVX2.

//go:noescape
func trueIndicesAssembly(dst *int32, flags *bool, n int) int

//go:noescape
func bitIndicesAssembly(dst *int32, words *uint64, n int, flip uint64) int

//go:noescape
func between32Assembly(out *bool, x *int32, n int, lo int32, hi int32)

//go:noescape
func between64Assembly(out *bool, x *int64, n int, lo int64, hi int64)

//go:noescape
func less16Assembly(out *bool, x *int16, y *int16, n int)

//go:noescape
func less32Assembly(out *bool, x *int32, y *int32, n int)

//go:noescape
func equal16Assembly(out *bool, x *int16, y *int16, n int)

//go:noescape
func equal32Assembly(out *bool, x *int32, y *int32, n int)

//go:noescape
func add32Assembly(out *int32, x *int32, y *int32, n int) (first int64, second int64)

//go:noescape
func subtract32Assembly(out *int32, x *int32, y *int32, n int) (first int64, second int64)

//go:noescape
func less64Assembly(out *bool, x *int64, y *int64, n int)

//go:noescape
func equal64Assembly(out *bool, x *int64, y *int64, n int)

//go:noescape
func add64Assembly(out *int64, x *int64, y *int64, n int) (first int64, second int64)

//go:noescape
func subtract64Assembly(out *int64, x *int64, y *int64, n int) (first int64, second int64)

//go:noescape
func minMax32Assembly(x *int32, n int, lows *int32, highs *int32)

//go:noescape
func minMax64Assembly(x *int64, n int, lows *int64, highs *int64)

//go:noescape
func widen16Assembly(dst *int64, src *int16, n int)

//go:noescape
func widen32Assembly(dst *int64, src *int32, n int)

//go:noescape
func prefetchAssembly(base *byte, size int, idx *int32, n int)

//go:noescape
func snappyDescribeAssembly(table *byte, src *byte)

//go:noescape
func snappyFollowAssembly(table *byte, src *byte, dst *byte, s int, d int, limit int) (nextS int, nextD int)

//go:noescape
func markTextAssembly(marks *byte, text *byte, n int, a uint64, b uint64)

//go:noescape
func markNeedleAssembly(marks *byte, x *byte, y *byte, z *byte, n int, a uint64, b uint64, c uint64)

//go:noescape
func unpackZigzag32Assembly(dst *int32, packed *byte, n int, width int, plan *byte, zigzag int32)

//go:noescape
func unpackZigzag64Assembly(dst *int64, packed *byte, n int, width int, plan *byte, zigzag int32)

//go:noescape
func unpack8Assembly(dst *int8, packed *byte, n int, width int, plan *byte, base int64)

//go:noescape
func unpack16Assembly(dst *int16, packed *byte, n int, width int, plan *byte, base int64)

//go:noescape
func unpack32Assembly(dst *int32, packed *byte, n int, width int, plan *byte, base int64)

//go:noescape
func unpack64Assembly(dst *int64, packed *byte, n int, width int, plan *byte, base int64)

//go:noescape
func packedBetweenAssembly(out *uint64, packed *byte, n int, width int, plan *byte, lo int32, hi int32)

//go:noescape
func markHighBitsAssembly(marks *uint64, data *byte, n int)

//go:noescape
func markUTF8Assembly(continuations *byte, faults *byte, text *byte, n int) uint32

//go:noescape
func sum16Assembly(x *int16, n int) int64

//go:noescape
func sum32Assembly(x *int32, n int) int64

//go:noescape
func sum64Assembly(x *int64, n int) int64

//go:noescape
func classifyAssembly(classes *uint64, text *byte, n int, separators uint64, quotes uint64)
