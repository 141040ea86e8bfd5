//go:build (amd64 || arm64) && !purego

package simd

func snappyDescribe(table *snappyTable, src []byte) {
	if useAssembly && !snappyDescribeWide(table, src) {
		snappyDescribeAssembly(&table[0], &src[0])
	}
}

func snappyFollow(table *snappyTable, src, dst []byte, s, d, limit int) (nextS, nextD int) {
	if nextS, nextD, done := snappyFollowWide(table, src, dst, s, d, limit); done {
		return nextS, nextD
	}
	if useAssembly {
		return snappyFollowAssembly(&table[0], &src[0], &dst[0], s, d, limit)
	}
	return snappyFollowPlain(table, src, dst, s, d, limit)
}

// repeatOrders has, for each offset up to 16, the shuffle that repeats so many bytes.
var repeatOrders = func() (orders [17][64]byte) { //nolint:unused // by the assembly
	for offset := range orders {
		for i := range orders[offset] {
			orders[offset][i] = byte(i % max(offset, 1))
		}
	}
	return orders
}()
