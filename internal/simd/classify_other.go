//go:build !amd64 || purego

package simd

func classifyBlocks([]Classes, []byte, uint64, uint64) (done bool) { return false }
func bitPositionsBlocks([]int32, []uint64) (done bool)             { return false }
