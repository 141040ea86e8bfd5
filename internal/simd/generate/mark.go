package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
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

// markUTF8 reads the three bytes before text too. It returns all marks ORed together.
func markUTF8() {
	kernel("markUTF8", "func(continuations, faults, text *byte, n int) uint32")
	continuations, faults, text, seen := pointer("continuations"), pointer("faults"), pointer("text"), GP32()
	// Adding 0x0b makes 0xf4 the greatest byte, and those above it the least.
	shift, firstLead := splat8(0x0b), splat8(0xc0)
	leads := []reg.VecVirtual{splat8(0xc2 + 0x0b - 1), splat8(0xe0 + 0x0b - 1), splat8(0xf0 + 0x0b - 1)}
	sign := splat8(0x7f)
	XORL(seen, seen)
	forEachBlock(func() {
		announced, actual, actualMask, faultMask := zeros(), YMM(), GP32(), GP32()
		for back, below := range leads {
			v := YMM()
			VPADDB(text.Offset(-1-back), shift, v)
			VPSUBUSB(below, v, v)
			VPOR(v, announced, announced)
		}
		VPADDB(sign, announced, announced) // sets the sign of all but 0
		VPCMPGTB(text, firstLead, actual)
		VPMOVMSKB(actual, actualMask)
		VPMOVMSKB(announced, faultMask)
		XORL(actualMask, faultMask)
		MOVL(actualMask, continuations)
		MOVL(faultMask, faults)
		ORL(actualMask, seen)
		ORL(faultMask, seen)
		ADDQ(U8(block), text.Base)
		ADDQ(U8(block/8), continuations.Base)
		ADDQ(U8(block/8), faults.Base)
	})
	Store(seen, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
