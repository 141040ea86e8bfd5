//go:build !purego

package simd

func snappyDescribeWide(*snappyTable, []byte) (done bool) { return false }

func snappyFollowWide(_ *snappyTable, _, _ []byte, _, _, _ int) (nextS, nextD int, done bool) {
	return 0, 0, false
}
