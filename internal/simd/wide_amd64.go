//go:build !purego

package simd

import (
	"math"
	"unsafe"
)

// The functions here run the routines for AVX-512, and report whether they could.

func snappyDescribeWide(table *snappyTable, src []byte) (done bool) {
	if done = useWide(); done {
		snappyDescribeWideAssembly(&table[0], &src[0])
	}
	return done
}

func snappyFollowWide(table *snappyTable, src, dst []byte, s, d, limit int) (nextS, nextD int, done bool) {
	if done = useWide(); done {
		nextS, nextD = snappyFollowWideAssembly(&table[0], &src[0], &dst[0], s, d, limit)
	}
	return nextS, nextD, done
}

// recentOrders has, for each offset up to 64, where bytes come from: those before a copy, and then the copy's.
// The 64 from the copy's length on are thus the permutation that moves the last 64 bytes of output past it.
var recentOrders = func() (orders [65][128]byte) { //nolint:unused // by the assembly
	for offset := 1; offset < len(orders); offset++ {
		for i := range 64 {
			orders[offset][i], orders[offset][64+i] = byte(i), byte(64-offset+i%offset)
		}
	}
	return orders
}()

// gatherWide takes whole blocks from a source that fits two registers. It returns how many elements that was.
func gatherWide[T any](dst, src []T, idx []int32, n int) (done int) {
	var table [128]byte
	size := int(unsafe.Sizeof(src[0]))
	if len(src)*size > len(table) || !useWide() {
		return 0
	}
	copy(table[:], unsafe.Slice((*byte)(unsafe.Pointer(&src[0])), len(src)*size))
	to, last := (*byte)(unsafe.Pointer(&dst[0])), int32(len(src)-1)
	switch size {
	case 1:
		return n - gatherWide8Assembly(to, &table[0], &idx[0], n, last)
	case 2:
		return n - gatherWide16Assembly(to, &table[0], &idx[0], n, last)
	case 4:
		return n - gatherWide32Assembly(to, &table[0], &idx[0], n, last)
	case 8:
		return n - gatherWide64Assembly(to, &table[0], &idx[0], n, last)
	default:
		return 0
	}
}

// gatherNearWide is gatherWide for indices that seem to ascend in small steps, as those of a filter that keeps most rows do.
func gatherNearWide[T any](dst, src []T, idx []int32, n int) (done int) {
	const windowBytes, sampled = 128, 31
	size := int(unsafe.Sizeof(src[0]))
	isNear := uint32(idx[sampled]-idx[0]) < 2*sampled && uint32(idx[n-1]-idx[0]) < uint32(n+n/2)
	if !isNear || len(src)*size < windowBytes || !useWide() {
		return 0
	}
	to, from := (*byte)(unsafe.Pointer(&dst[0])), (*byte)(unsafe.Pointer(&src[0]))
	last := int32(min(len(src)-windowBytes/size, math.MaxInt32))
	switch size {
	case 4:
		return n - gatherNearWide32Assembly(to, from, &idx[0], n, last)
	case 8:
		return n - gatherNearWide64Assembly(to, from, &idx[0], n, last)
	default:
		return 0
	}
}

func bitPositionsWide(dst []int32, words []uint64) (done bool) {
	if done = useWide() && len(words) > 0; done {
		bitPositionsWideAssembly(&dst[0], &words[0], len(words))
	}
	return done
}
