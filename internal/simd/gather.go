package simd

import "unsafe"

// Gather sets dst[i] to src[idx[i]] for every i in idx. It panics on an index
// out of range. dst may be idx itself. T must hold no pointers.
func Gather[T any](dst, src []T, idx []int32) {
	dst = dst[:len(idx)]
	i := gatherBlocks(dst, src, idx)
	for ; i+8 <= len(idx); i += 8 {
		d, x := (*[8]T)(dst[i:i+8]), (*[8]int32)(idx[i:i+8])
		d[0] = src[uint32(x[0])]
		d[1] = src[uint32(x[1])]
		d[2] = src[uint32(x[2])]
		d[3] = src[uint32(x[3])]
		d[4] = src[uint32(x[4])]
		d[5] = src[uint32(x[5])]
		d[6] = src[uint32(x[6])]
		d[7] = src[uint32(x[7])]
	}
	for ; i < len(idx); i++ {
		dst[i] = src[idx[i]]
	}
}

// Prefetch starts to bring src[i] into the cache for each i in idx. Unlike loads,
// these do not hold the processor up, so more misses overlap.
func Prefetch[T any](src []T, idx []int32) {
	if len(src) > 0 {
		prefetchBlocks(unsafe.Pointer(&src[0]), int(unsafe.Sizeof(src[0])), idx)
	}
}

// PrefetchRecords is Prefetch for elements of the given size.
func PrefetchRecords(src []byte, size int, idx []int32) {
	prefetchBlocks(unsafe.Pointer(unsafe.SliceData(src)), size, idx)
}
