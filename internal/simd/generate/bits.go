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

// members fetches, for eight keys at a time, the 32 bits of the set around each key, and moves the key's own bit to the
// sign. If all of a block's keys lie in the 256 bits around its first, as sorted keys do, those are permuted; else gathered.
func members(l lanes) {
	t := "int" + l.bits
	kernel("members"+l.bits, "func(out *uint64, keys *"+t+", n int, lo "+t+", set *uint64, last int32)")
	out, keys, set := pointer("out"), pointer("keys"), pointer("set")
	lo, last, low5, beyondWindow := splatParam(l, "lo"), splatParam(lanes32, "last"), splat32(31), splat32(^uint32(255))
	lastWord := GP64()
	Load(Param("last"), lastWord.As32())
	SHRL(U8(5), lastWord.As32())
	forEachBlock(func() {
		var places [4]reg.VecVirtual
		for group := range places {
			places[group] = distances(l, keys.Offset(8*l.size*group), lo)
		}
		keep := func(group int, words reg.VecVirtual) {
			shifts, mask := YMM(), GP32()
			VPANDN(low5, places[group], shifts)
			VPSLLVD(shifts, words, words)
			VMOVMSKPS(words, mask)
			MOVB(mask.As8(), out.Offset(group))
		}
		start, spread, firstWord, endWord := YMM(), YMM(), GP64(), GP64()
		VPBROADCASTD(places[0].AsX(), start)
		VPANDN(start, low5, start)
		VPXOR(spread, spread, spread)
		for _, at := range places {
			inWindow := YMM()
			VPSUBD(start, at, inWindow)
			VPOR(inWindow, spread, spread)
		}
		VPTEST(beyondWindow, spread)
		JNZ(LabelRef("scattered"))
		VMOVD(start.AsX(), firstWord.As32())
		SHRL(U8(5), firstWord.As32())
		LEAQ(Mem{Base: firstWord, Disp: 7}, endWord)
		CMPQ(endWord, lastWord)
		JA(LabelRef("scattered"))
		for group, at := range places {
			words := YMM()
			VPSUBD(start, at, words)
			VPSRLD(U8(5), words, words)
			VPERMD(set.Idx(firstWord, 4), words, words)
			keep(group, words)
		}
		JMP(LabelRef("next"))
		Label("scattered")
		for group, at := range places {
			inside, index, words := YMM(), YMM(), YMM()
			VPMINUD(last, at, inside)
			VPCMPEQD(at, inside, inside)
			VPSRLD(U8(5), at, index)
			VPXOR(words, words, words)
			VPGATHERDD(inside, Mem{Base: set.Base, Index: index, Scale: 4}, words)
			keep(group, words)
		}
		Label("next")
		ADDQ(U8(block/8), out.Base)
		ADDQ(U32(block*l.size), keys.Base)
	})
	VZEROUPPER()
	RET()
}

// distances returns how far eight keys are above lo, or all ones where that needs over 32 bits.
func distances(l lanes, keys Mem, lo reg.VecVirtual) reg.VecVirtual {
	at := YMM()
	VMOVDQU(keys, at)
	l.subtract(lo, at, at)
	if l.size == 4 {
		return at
	}
	next, highs := YMM(), YMM()
	VMOVDQU(keys.Offset(32), next)
	VPSUBQ(lo, next, next)
	VSHUFPS(U8(0b11011101), next, at, highs)
	VSHUFPS(U8(0b10001000), next, at, at)
	VPXOR(next, next, next)
	VPCMPEQD(next, highs, highs)
	VPCMPEQD(next, highs, highs)
	VPOR(highs, at, at)
	VPERMQ(U8(0b11011000), at, at)
	return at
}

// bitPositionsWide packs the positions of a word's bits together, and lists sixteen at a time whether it has them or not.
func bitPositionsWide() {
	const atOnce = 16
	kernel("bitPositionsWide", "func(dst *int32, words *uint64, n int)")
	dst, words, n := pointer("dst"), pointer("words"), Load(Param("n"), GP64())
	positions := wideTable("wordPositions", func(i int) int { return i })
	base, step, count, next, bits, packed := ZMM(), ZMM(), GP64(), GP64(), K(), ZMM()
	VPBROADCASTD(splat32(64).AsX(), step)
	VPXORD(base, base, base)
	Label("word")
	KMOVQ(words, bits)
	POPCNTQ(words, count)
	LEAQ(dst.Idx(count, 4), next)
	VMOVDQU64(positions, packed)
	VPCOMPRESSB(positions, bits, packed)
	Label("bits")
	rows := wideResult(VPMOVZXBD, packed.AsX())
	VPADDD(base, rows, rows)
	VMOVDQU64(rows, dst)
	VALIGND(U8(atOnce/4), packed, packed, packed)
	ADDQ(U8(4*atOnce), dst.Base)
	SUBQ(U8(atOnce), count)
	JG(LabelRef("bits"))
	MOVQ(next, dst.Base)
	ADDQ(U8(8), words.Base)
	VPADDD(step, base, base)
	DECQ(n)
	JG(LabelRef("word"))
	VZEROUPPER()
	RET()
}
