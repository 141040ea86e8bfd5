//go:build !amd64 || purego

package simd

func unpack32Blocks([]int32, []byte, uint, uint64) (done bool) { return false }
func unpack64Blocks([]int64, []byte, uint, uint64) (done bool) { return false }
func markHighBitsBlocks([]uint64, []byte) (done bool)          { return false }
