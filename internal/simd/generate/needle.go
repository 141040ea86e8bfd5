package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// markNeedle compares three texts, which are one text at three offsets, each with its byte.
func markNeedle() {
	kernel("markNeedle", "func(marks, x, y, z *byte, n int, a, b, c uint64)")
	marks, x, y, z := pointer("marks"), pointer("x"), pointer("y"), pointer("z")
	a, b, c := splatParam(lanes64, "a"), splatParam(lanes64, "b"), splatParam(lanes64, "c")
	forEachBlock(func() {
		isA, isB, isC, mask := YMM(), YMM(), YMM(), GP32()
		VPCMPEQB(x, a, isA)
		VPCMPEQB(y, b, isB)
		VPCMPEQB(z, c, isC)
		VPAND(isA, isB, isB)
		VPAND(isB, isC, isC)
		VPMOVMSKB(isC, mask)
		MOVL(mask, marks)
		for _, text := range []Mem{x, y, z} {
			ADDQ(U8(block), text.Base)
		}
		ADDQ(U8(block/8), marks.Base)
	})
	VZEROUPPER()
	RET()
}
