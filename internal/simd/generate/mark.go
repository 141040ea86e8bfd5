package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// markText needs one signed comparison for control and non-ASCII bytes together.
func markText() {
	kernel("markText", "func(marks, text *byte, n int, a, b uint64)")
	marks, text := pointer("marks"), pointer("text")
	a, b, space := splatParam(lanes64, "a"), splatParam(lanes64, "b"), splat32(0x20202020)
	forEachBlock(func() {
		v, isA, isB, mask := YMM(), YMM(), YMM(), GP32()
		VMOVDQU(text, v)
		VPCMPEQB(v, a, isA)
		VPCMPEQB(v, b, isB)
		VPCMPGTB(v, space, v)
		VPOR(isA, isB, isB)
		VPOR(isB, v, v)
		VPMOVMSKB(v, mask)
		MOVL(mask, marks)
		ADDQ(U8(block), text.Base)
		ADDQ(U8(block/8), marks.Base)
	})
	VZEROUPPER()
	RET()
}
