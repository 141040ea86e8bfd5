package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// classify fills the four words of a simd.Classes, a half of each at a time. It takes a multiple of 64 bytes.
func classify() {
	kernel("classify", "func(classes *uint64, text *byte, n int, separators, quotes uint64)")
	classes, text := pointer("classes"), pointer("text")
	separator, quote := splatParam(lanes64, "separators"), splatParam(lanes64, "quotes")
	lineFeed, carriageReturn, one := splat32(0x0a0a0a0a), splat32(0x0d0d0d0d), splat32(0x01010101)
	n := Load(Param("n"), GP64())
	Label("block")
	for half := range 2 {
		v, other := YMM(), YMM()
		isSeparator, isLineEnd, isQuote, isUnusual := YMM(), YMM(), YMM(), YMM()
		VMOVDQU(text.Offset(block*half), v)
		VPCMPEQB(v, separator, isSeparator)
		VPCMPEQB(v, lineFeed, isLineEnd)
		VPCMPEQB(v, carriageReturn, other)
		VPOR(other, isLineEnd, isLineEnd)
		VPCMPEQB(v, quote, isQuote)
		VPCMPGTB(v, one, isUnusual)
		for word, class := range []reg.VecVirtual{isSeparator, isLineEnd, isQuote, isUnusual} {
			mask := GP32()
			VPMOVMSKB(class, mask)
			MOVL(mask, classes.Offset(8*word+4*half))
		}
	}
	ADDQ(U8(2*block), text.Base)
	ADDQ(U8(4*8), classes.Base)
	SUBQ(U8(2*block), n)
	JG(LabelRef("block"))
	VZEROUPPER()
	RET()
}

// bitPositions lists ten bits of a word whether it has them or not, so that it seldom has to guess at a branch.
func bitPositions() {
	const atOnce = 10
	kernel("bitPositions", "func(dst *int32, words *uint64, n int)")
	dst, words, n, base := pointer("dst"), pointer("words"), Load(Param("n"), GP64()), GP64()
	word, count, next := GP64(), GP64(), GP64()
	XORQ(base, base)
	Label("word")
	MOVQ(words, word)
	POPCNTQ(word, count)
	LEAQ(dst.Idx(count, 4), next)
	Label("bits")
	for i := range atOnce {
		position := GP64()
		TZCNTQ(word, position)
		BLSRQ(word, word)
		ADDQ(base, position)
		MOVL(position.As32(), dst.Offset(4*i))
	}
	ADDQ(U8(4*atOnce), dst.Base)
	SUBQ(U8(atOnce), count)
	JG(LabelRef("bits"))
	MOVQ(next, dst.Base)
	ADDQ(U8(8), words.Base)
	ADDQ(U8(64), base)
	DECQ(n)
	JG(LabelRef("word"))
	RET()
}
