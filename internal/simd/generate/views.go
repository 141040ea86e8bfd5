package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// views makes the two halves of four views, each in a 64-bit lane, and then pairs them up. It takes a multiple of 4.
func views() {
	kernel("views", "func(out *uint64, text *byte, ranges *uint64, n int)")
	out, text, ranges, n := pointer("out"), pointer("text"), pointer("ranges"), Load(Param("n"), GP64())
	allOnes, longestInline, headBits := splat64(1<<64-1), splat64(12), splat64(32)
	Label("four")
	even, odd := YMM(), YMM()
	for lane := range 4 {
		if from, into := text.Idx(startOfRange(ranges, lane), 1), []reg.VecVirtual{even, odd}[lane%2]; lane < 2 {
			VMOVDQU(from, into.AsX())
		} else {
			VINSERTI128(U8(1), from, into, into)
		}
	}
	_, start, size := loadRanges(ranges)
	first, second, head, tail, shift, t := YMM(), YMM(), YMM(), YMM(), YMM(), YMM()
	VPUNPCKLQDQ(odd, even, first)
	VPUNPCKHQDQ(odd, even, second)
	VPSLLQ(U8(3), size, shift)
	VPSLLVQ(shift, allOnes, t)
	VPANDN(first, t, head)
	VPSLLQ(U8(32), head, head)
	VPOR(size, head, head)

	VPSRLQ(U8(32), first, tail)
	VPSLLQ(U8(32), second, second)
	VPOR(second, tail, tail)
	VPSUBUSW(headBits, shift, shift)
	VPSLLVQ(shift, allOnes, t)
	VPANDN(tail, t, tail)
	VPCMPGTQ(longestInline, size, t)
	VPSLLQ(U8(32), start, start)
	VPBLENDVB(t, start, tail, tail)

	VPUNPCKLQDQ(tail, head, even)
	VPUNPCKHQDQ(tail, head, odd)
	for half, order := range []uint8{0x20, 0x31} {
		VPERM2I128(U8(order), odd, even, t)
		VMOVDQU(t, out.Offset(32*half))
	}
	ADDQ(U8(64), out.Base)
	ADDQ(U8(32), ranges.Base)
	SUBQ(U8(4), n)
	JG(LabelRef("four"))
	VZEROUPPER()
	RET()
}
