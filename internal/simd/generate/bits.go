package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// indices makes the kernels that list positions: each byte of a 32-bit mask looks
// up the positions of its bits.
func indices() {
	positions := GLOBL("positions", RODATA|NOPTR)
	for mask := range 256 {
		var packed uint64
		for bit := 7; bit >= 0; bit-- {
			if mask>>bit&1 == 1 {
				packed = packed<<8 | uint64(bit)
			}
		}
		DATA(8*mask, U64(packed))
	}
	list := func(nextMask func(into reg.GPVirtual)) {
		dst, table, found, base, eight := pointer("dst"), GP64(), GP64(), YMM(), splat32(8)
		LEAQ(positions, table)
		XORQ(found, found)
		VPXOR(base, base, base)
		forEachBlock(func() {
			mask := GP64()
			nextMask(mask)
			for range 4 {
				part, rows := GP64(), YMM()
				MOVBQZX(mask.As8(), part)
				SHRQ(U8(8), mask)
				VPMOVZXBD(Mem{Base: table, Index: part, Scale: 8}, rows)
				VPADDD(base, rows, rows)
				VMOVDQU(rows, dst.Idx(found, 4))
				POPCNTQ(part, part)
				ADDQ(part, found)
				VPADDD(eight, base, base)
			}
		})
		Store(found, ReturnIndex(0))
		VZEROUPPER()
		RET()
	}

	kernel("trueIndices", "func(dst *int32, flags *bool, n int) int")
	flags := pointer("flags")
	list(func(mask reg.GPVirtual) {
		y := YMM()
		VMOVDQU(flags, y)
		VPSLLW(U8(7), y, y)
		VPMOVMSKB(y, mask.As32())
		ADDQ(U8(block), flags.Base)
	})

	kernel("bitIndices", "func(dst *int32, words *uint64, n int, flip uint64) int")
	words, flip := pointer("words"), Load(Param("flip"), GP64())
	list(func(mask reg.GPVirtual) {
		MOVL(words, mask.As32())
		XORQ(flip, mask)
		ADDQ(U8(block/8), words.Base)
	})
}

// members gathers, for eight keys at a time, the 32 bits of the set around each
// key, and moves the key's own bit to the sign.
func members(l lanes) {
	t := "int" + l.bits
	kernel("members"+l.bits, "func(out *uint64, keys *"+t+", n int, lo "+t+", set *uint64, last int32)")
	out, keys, set := pointer("out"), pointer("keys"), pointer("set")
	lo, last, low5, zero := splatParam(l, "lo"), splatParam(lanes32, "last"), splat32(31), splat32(0)
	forEachBlock(func() {
		for group := range 4 {
			at, inside, words, index, mask := YMM(), YMM(), YMM(), YMM(), GP32()
			VMOVDQU(keys.Offset(8*l.size*group), at)
			if l.size == 4 {
				VPSUBD(lo, at, at)
			} else {
				next, highs := YMM(), YMM()
				VMOVDQU(keys.Offset(64*group+32), next)
				VPSUBQ(lo, at, at)
				VPSUBQ(lo, next, next)
				VSHUFPS(U8(0b11011101), next, at, highs)
				VSHUFPS(U8(0b10001000), next, at, at)
				VPCMPEQD(zero, highs, highs)
				VPCMPEQD(zero, highs, highs) // all ones where the distance needs over 32 bits
				VPOR(highs, at, at)
				VPERMQ(U8(0b11011000), at, at)
			}
			VPMINUD(last, at, inside)
			VPCMPEQD(at, inside, inside)
			VPSRLD(U8(5), at, index)
			VPXOR(words, words, words)
			VPGATHERDD(inside, Mem{Base: set.Base, Index: index, Scale: 4}, words)
			VPANDN(low5, at, at)
			VPSLLVD(at, words, words)
			VMOVMSKPS(words, mask)
			MOVB(mask.As8(), out.Offset(group))
		}
		ADDQ(U8(block/8), out.Base)
		ADDQ(U32(block*l.size), keys.Base)
	})
	VZEROUPPER()
	RET()
}
