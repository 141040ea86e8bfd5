//go:build !purego

package simd

import "unsafe"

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
