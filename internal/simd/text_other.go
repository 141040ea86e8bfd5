//go:build !amd64 || purego

package simd

func bitPositionsBlocks([]int32, []uint64) (done bool) { return false }

func shortNumbersBlocks(_, _ []int64, _ []byte, _ []uint64) (done int) { return 0 }

func weaveBlocks(_, _ []byte, _, _ []Span, _ int) (done bool) { return false }

// Views leaves every view to its caller.
func Views[View ~struct{ Head, Tail uint64 }, Range ~uint64]([]View, []byte, []Range) (done int) {
	return 0
}
