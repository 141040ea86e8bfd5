package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The table describes the element that would start at each byte of a window,
// and of a few bytes more, since elements are taken in fours.
const (
	window    = 1024
	described = window + 64

	lengthAt   = 0             // bytes: its output's length, or 0xff if it is not simple
	stepAt     = described     // bytes: its length in the input
	twoStepAt  = 2 * described // bytes: the same, together with the next element
	fourStepAt = 3 * described // bytes: the same, for four elements
	offsetAt   = 4 * described // words: how far back it copies from, or 0 for a literal

	// A simple element is one load and one store of this many bytes.
	simpleLength = 16
)

func constant(name string, data []byte) Mem {
	m := GLOBL(name, RODATA|NOPTR)
	for i := 0; i < len(data); i += 8 {
		DATA(i, U64(binary.LittleEndian.Uint64(data[i:])))
	}
	return m
}

// bytesOf fills both halves of a register with value(0) to value(15).
func bytesOf(name string, value func(i int) int) Mem {
	data := make([]byte, 32)
	for i := range data {
		data[i] = byte(value(i % 16))
	}
	return constant(name, data)
}

func splat8(value uint32) reg.VecVirtual { return splat32(value * 0x01010101) }

func snappyDescribe() {
	stepByKind := bytesOf("stepByKind", func(i int) int { return []int{2, 2, 3, 5}[i%4] })
	lanePosition := bytesOf("lanePosition", func(i int) int { return i })
	longest := bytesOf("longest", func(i int) int { return []int{15, 11, simpleLength, 0}[i%4] })

	kernel("snappyDescribe", "func(table, src *byte)")
	table, src := pointer("table"), pointer("src")
	one, three, seven, low6, zero, steps, limits := splat8(1), splat8(3), splat8(7), splat8(63), YMM(), YMM(), YMM()
	VPXOR(zero, zero, zero)
	VMOVDQU(stepByKind, steps)
	VMOVDQU(longest, limits)
	i := GP64()
	XORQ(i, i)
	Label("describe")
	tag, kind, upper, isLiteral, isShort := YMM(), YMM(), YMM(), YMM(), YMM()
	VMOVDQU(src.Idx(i, 1), tag)
	VPAND(three, tag, kind)
	VPSRLW(U8(2), tag, upper)
	VPAND(low6, upper, upper)
	VPCMPEQB(zero, kind, isLiteral)
	VPCMPEQB(one, kind, isShort)

	step, t := YMM(), YMM()
	VPSHUFB(kind, steps, step)
	VPAND(isLiteral, upper, t)
	VPADDB(t, step, step)
	VMOVDQU(step, table.Offset(stepAt).Idx(i, 1))

	length, low, high := YMM(), YMM(), YMM()
	VPAND(seven, upper, t)
	VPADDB(three, t, t)
	VPBLENDVB(isShort, t, upper, length)
	VPADDB(one, length, length)
	VPANDN(src.Offset(1).Idx(i, 1), isLiteral, low)
	VPANDN(src.Offset(2).Idx(i, 1), isLiteral, high)
	VPSRLW(U8(5), tag, t)
	VPAND(seven, t, t)
	VPBLENDVB(isShort, t, high, high)

	Comment("An element is not simple if it is long, or overlaps its own output.")
	long, overlaps := YMM(), YMM()
	VPSHUFB(kind, limits, long)
	VPCMPGTB(long, length, long)
	VPSUBUSB(low, length, overlaps)
	VPCMPGTB(zero, overlaps, overlaps)
	VPOR(isLiteral, high, t)
	VPCMPEQB(zero, t, t)
	VPAND(t, overlaps, overlaps)
	VPOR(long, length, length)
	VPOR(overlaps, length, length)
	VMOVDQU(length, table.Offset(lengthAt).Idx(i, 1))

	VPUNPCKLBW(high, low, t)
	VPUNPCKHBW(high, low, high)
	VPERM2I128(U8(0x20), high, t, low)
	VPERM2I128(U8(0x31), high, t, high)
	VMOVDQU(low, table.Offset(offsetAt).Idx(i, 2))
	VMOVDQU(high, table.Offset(offsetAt+32).Idx(i, 2))
	ADDQ(U8(32), i)
	CMPQ(i, U32(described))
	JB(LabelRef("describe"))

	position, sixteen, bias := YMM(), splat8(16), splat8(0x70)
	VMOVDQU(lanePosition, position)
	// double adds to each step the step found where it leads, at most reach bytes on.
	double := func(label string, from, to, reach, count int) {
		XORQ(i, i)
		Label(label)
		sum, at := YMM(), YMM()
		VMOVDQU(table.Offset(from).Idx(i, 1), sum)
		VPADDB(position, sum, at)
		for ahead := 0; ahead <= reach; ahead += 16 {
			there, index := YMM(), YMM()
			VMOVDQU(table.Offset(from+ahead).Idx(i, 1), there)
			VPADDUSB(bias, at, index) // sets the top bit, which selects zero, unless 0 <= at < 16
			VPSHUFB(index, there, there)
			VPADDB(there, sum, sum)
			if ahead < reach {
				VPSUBB(sixteen, at, at)
			}
		}
		VMOVDQU(sum, table.Offset(to).Idx(i, 1))
		ADDQ(U8(32), i)
		CMPQ(i, U32(count))
		JB(LabelRef(label))
	}
	double("two", stepAt, twoStepAt, 16, window+32)
	double("four", twoStepAt, fourStepAt, 32, window)
	VZEROUPPER()
	RET()
}

// snappyFollow decodes from src[s] to dst[d] until it passes the window or the
// limit, or meets an element that it leaves to Go: a corrupt one, a literal of
// over 60 bytes, or a copy with a four-byte offset.
func snappyFollow() {
	var repeats []byte // for each offset up to 16, the shuffle that repeats so many bytes
	for offset := range 17 {
		for i := range 64 {
			repeats = append(repeats, byte(i%max(offset, 1)))
		}
	}
	patterns := constant("patterns", repeats)

	kernel("snappyFollow", "func(table, src, dst *byte, s, d, limit int) (nextS, nextD int)")
	Comment("s becomes the address just past an element's tag, where a literal's bytes")
	Comment("are; the table's bases are shifted so that such addresses index it.")
	bytes, words, src, dst := pointer("table"), pointer("table"), pointer("src").Base, pointer("dst").Base
	s, out, limit, end := Load(Param("s"), GP64()), Load(Param("d"), GP64()), Load(Param("limit"), GP64()), GP64()
	INCQ(src)
	ADDQ(src, s)
	SUBQ(src, bytes.Base)
	SUBQ(src, words.Base)
	SUBQ(src, words.Base)
	LEAQ(Mem{Base: src, Disp: window}, end)
	ADDQ(dst, out)
	ADDQ(dst, limit)

	length, back, from, step := GP64(), GP64(), GP64(), GP64()
	findSource := func() {
		MOVWQZX(words.Offset(offsetAt).Idx(s, 2), back)
		NEGQ(back)
		LEAQ(Mem{Base: out, Index: back, Scale: 1}, from)
	}
	simple := func() {
		MOVBQSX(bytes.Offset(lengthAt).Idx(s, 1), length)
		TESTQ(length, length)
		JS(LabelRef("general"))
		findSource()
		source, data := GP64(), XMM()
		MOVQ(from, source)
		CMOVQEQ(s, source)
		CMPQ(from, dst)
		JB(LabelRef("general"))
		VMOVDQU(Mem{Base: source}, data)
		VMOVDQU(data, Mem{Base: out})
		ADDQ(length, out)
	}

	Label("four")
	Comment("Only the step over all four is on the critical path.")
	third := GP64()
	MOVBQZX(bytes.Offset(fourStepAt).Idx(s, 1), step)
	MOVBQZX(bytes.Offset(twoStepAt).Idx(s, 1), third)
	ADDQ(s, step)
	ADDQ(s, third)
	two := func() {
		simple()
		MOVBQZX(bytes.Offset(stepAt).Idx(s, 1), length)
		ADDQ(length, s)
		simple()
	}
	two()
	MOVQ(third, s)
	two()
	MOVQ(step, s)
	Label("check")
	CMPQ(out, limit)
	JAE(LabelRef("done"))
	CMPQ(s, end)
	JB(LabelRef("four"))
	Label("done")
	SUBQ(dst, out)
	SUBQ(Load(Param("src"), GP64()), s)
	DECQ(s)
	Store(s, ReturnIndex(0))
	Store(out, ReturnIndex(1))
	VZEROUPPER()
	RET()

	Label("general")
	kind := GP64()
	MOVBQZX(Mem{Base: s, Disp: -1}, kind)
	MOVQ(kind, length)
	SHRQ(U8(2), length)
	ANDQ(U8(3), kind)
	JZ(LabelRef("literal"))
	CMPQ(kind, U8(2))
	JA(LabelRef("done"))
	JE(LabelRef("copy"))
	ANDQ(U8(7), length)
	ADDQ(U8(3), length)
	Label("copy")
	findSource()
	CMPQ(from, dst)
	JB(LabelRef("done"))
	NEGQ(back)
	JZ(LabelRef("done"))
	CMPQ(back, U8(16))
	JA(LabelRef("far"))
	SHLQ(U8(6), back)
	shuffles, seed := GP64(), YMM()
	LEAQ(patterns, shuffles)
	VBROADCASTI128(Mem{Base: from}, seed)
	for at := 0; at < 64; at += 32 {
		data := YMM()
		VPSHUFB(Mem{Base: shuffles, Index: back, Scale: 1, Disp: at}, seed, data)
		VMOVDQU(data, Mem{Base: out, Disp: at})
	}
	JMP(LabelRef("advance"))
	Label("literal")
	CMPQ(length, U8(60))
	JAE(LabelRef("done"))
	MOVQ(s, from)
	Label("far")
	for at := 0; at < 64; at += 16 { // 16 at a time, since the source may be as near as that
		data := XMM()
		VMOVDQU(Mem{Base: from, Disp: at}, data)
		VMOVDQU(data, Mem{Base: out, Disp: at})
	}
	Label("advance")
	LEAQ(Mem{Base: out, Index: length, Scale: 1, Disp: 1}, out)
	MOVBQZX(bytes.Offset(stepAt).Idx(s, 1), step)
	ADDQ(step, s)
	JMP(LabelRef("check"))
}
