package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The table has these arrays, which describe what would start at each byte of a
// window and a little past it. A sequence is a copy, with the short literal before
// it if there is one.
const (
	window    = 1024
	described = window + 64

	stepAt     = 0 * described // an element's bytes in the input
	literalAt  = 1 * described // a short literal's length, else 0
	skipAt     = 2 * described // a short literal's step, else 0
	lengthAt   = 3 * described // a copy's length
	gapAt      = 4 * described // see below
	sequenceAt = 5 * described // a sequence's step
	pairAt     = 6 * described // the step over two sequences
	offsetAt   = 7 * described // a copy's offset, in two bytes

	// A simple sequence is two loads and then two stores, of 16 bytes each. Its copy
	// is short, and does not read what the sequence writes: the literal is shorter
	// than the gap, which is offset-length+1, or 0 for anything but a short copy.
	// Loading first lets sorted keys, each copied from the one before, be forwarded
	// from the previous store instead of waiting for the cache.
	longestCopy    = 16
	longestLiteral = 12 // so that a sequence's step is at most 16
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
	tooLong := bytesOf("tooLong", func(i int) int { return []int{longestLiteral, longestCopy, longestCopy, 0}[i%4] + 1 })
	lanePosition := bytesOf("lanePosition", func(i int) int { return 0x70 + i })

	kernel("snappyDescribe", "func(table, src *byte)")
	table, src, i := pointer("table"), pointer("src"), GP64()
	loop := func(label string, count uint32, body func()) {
		XORQ(i, i)
		Label(label)
		body()
		ADDQ(U8(32), i)
		CMPQ(i, U32(count))
		JB(LabelRef(label))
	}
	array := func(at int) Mem { return table.Offset(at).Idx(i, 1) }
	one, three, seven, low6, zero := splat8(1), splat8(3), splat8(7), splat8(63), splat8(0)
	steps, limits := YMM(), YMM()
	VMOVDQU(stepByKind, steps)
	VMOVDQU(tooLong, limits)

	loop("elements", described, func() {
		tag, kind, length, isLiteral, isNear := YMM(), YMM(), YMM(), YMM(), YMM()
		VMOVDQU(src.Idx(i, 1), tag)
		VPAND(three, tag, kind)
		VPSRLW(U8(2), tag, length)
		VPAND(low6, length, length)
		VPCMPEQB(zero, kind, isLiteral)
		VPCMPEQB(one, kind, isNear)

		step, t := YMM(), YMM()
		VPSHUFB(kind, steps, step)
		VPAND(isLiteral, length, t)
		VPADDB(t, step, step)
		VMOVDQU(step, array(stepAt))

		VPAND(seven, length, t)
		VPADDB(three, t, t)
		VPBLENDVB(isNear, t, length, length)
		lengthLessOne, isShort := length, YMM()
		length = YMM()
		VPADDB(one, lengthLessOne, length)
		VMOVDQU(length, array(lengthAt))
		VPSHUFB(kind, limits, isShort)
		VPCMPGTB(length, isShort, isShort)

		VPAND(isShort, isLiteral, t)
		VPAND(t, step, step)
		VMOVDQU(step, array(skipAt))
		VPAND(t, length, length)
		VMOVDQU(length, array(literalAt))
		VPANDN(isShort, isLiteral, isShort)

		low, high, gap := YMM(), YMM(), YMM()
		VMOVDQU(src.Offset(1).Idx(i, 1), low)
		VMOVDQU(src.Offset(2).Idx(i, 1), high)
		VPSRLW(U8(5), tag, t)
		VPAND(seven, t, t)
		VPBLENDVB(isNear, t, high, high)
		VPCMPEQB(zero, high, t)
		VPANDN(low6, t, t) // an offset of 256 or more leaves gap enough
		VPOR(low, t, gap)
		VPSUBUSB(lengthLessOne, gap, gap)
		VPAND(isShort, gap, gap)
		VMOVDQU(gap, array(gapAt))

		VPUNPCKLBW(high, low, t)
		VPUNPCKHBW(high, low, high)
		VPERM2I128(U8(0x20), high, t, low)
		VPERM2I128(U8(0x31), high, t, high)
		VMOVDQU(low, table.Offset(offsetAt).Idx(i, 2))
		VMOVDQU(high, table.Offset(offsetAt+32).Idx(i, 2))
	})

	position, sign := YMM(), splat8(0x80)
	VMOVDQU(lanePosition, position)
	// chain adds to each first step the second step found where it leads, which is
	// in the same 16 bytes or the next. A shuffle gives 0 for an index with its sign set.
	chain := func(first, second, sum int) func() {
		return func() {
			total, at, here, next := YMM(), YMM(), YMM(), YMM()
			VMOVDQU(array(first), total)
			VMOVDQU(array(second), here)
			VMOVDQU(array(second+16), next)
			VPADDB(position, total, at)
			VPSHUFB(at, here, here)
			VPXOR(sign, at, at)
			VPSHUFB(at, next, next)
			VPADDB(here, total, total)
			VPADDB(next, total, total)
			VMOVDQU(total, array(sum))
		}
	}
	loop("sequences", window+32, chain(skipAt, stepAt, sequenceAt))
	loop("pairs", window, chain(sequenceAt, sequenceAt, pairAt))
	VZEROUPPER()
	RET()
}

// A follower has the registers of snappyFollow.
type follower struct {
	// s is the address just past an element's tag, where a literal's bytes are. The
	// table's bases are shifted so that such addresses index it.
	s            reg.Register
	bytes, words Mem
	dst, out     reg.Register
	// The loops stop once s reaches end, or out reaches limit.
	end, limit reg.Register
}

func newFollower() follower {
	f := follower{
		s: Load(Param("s"), GP64()), bytes: pointer("table"), words: pointer("table"),
		dst: pointer("dst").Base, out: Load(Param("d"), GP64()), end: pointer("src").Base, limit: Load(Param("limit"), GP64()),
	}
	INCQ(f.end)
	ADDQ(f.end, f.s)
	SUBQ(f.end, f.bytes.Base)
	SUBQ(f.end, f.words.Base)
	SUBQ(f.end, f.words.Base)
	ADDQ(U32(window), f.end)
	ADDQ(f.dst, f.out)
	ADDQ(f.dst, f.limit)
	return f
}

// done returns the positions that have been reached.
func (f follower) done() {
	Label("done")
	SUBQ(f.dst, f.out)
	SUBQ(pointer("src").Base, f.s)
	DECQ(f.s)
	Store(f.s, ReturnIndex(0))
	Store(f.out, ReturnIndex(1))
	VZEROUPPER()
	RET()
}

func (f follower) load(array int, at reg.Register) reg.GPVirtual {
	r := GP64()
	MOVBQZX(f.bytes.Offset(array).Idx(at, 1), r)
	return r
}

// snappyFollow decodes from src[s] to dst[d] until it passes the window or the
// limit, or meets an element that it leaves to Go: a corrupt one, or a literal of
// over 60 bytes.
func snappyFollow() {
	kernel("snappyFollow", "func(table, src, dst *byte, s, d, limit int) (nextS, nextD int)")
	f := newFollower()

	Label("pair")
	Comment("Only the step over both sequences is on the critical path.")
	next, literal, copyAt := f.load(pairAt, f.s), XMM(), GP64()
	ADDQ(f.s, next)
	afterLiteral := GP64()
	f.sequence(literal, copyAt, afterLiteral)
	ADDQ(f.load(sequenceAt, f.s), f.s)
	f.sequence(literal, copyAt, afterLiteral)
	MOVQ(next, f.s)
	Label("check")
	CMPQ(f.out, f.limit)
	JAE(LabelRef("done"))
	CMPQ(f.s, f.end)
	JB(LabelRef("pair"))
	f.done()

	Label("general")
	VMOVDQU(literal, Mem{Base: f.out})
	MOVQ(afterLiteral, f.out)
	MOVQ(copyAt, f.s)
	f.element()
	JMP(LabelRef("check"))
}

// sequence decodes a simple sequence, and jumps to "general" for any other.
func (f follower) sequence(literal, copyAt, afterLiteral reg.Register) {
	literalLength, offset, from, copied := f.load(literalAt, f.s), GP64(), GP64(), XMM()
	MOVBQZX(f.bytes.Offset(skipAt).Idx(f.s, 1), copyAt)
	ADDQ(f.s, copyAt)
	VMOVDQU(Mem{Base: f.s}, literal)
	LEAQ(Mem{Base: f.out, Index: literalLength, Scale: 1}, afterLiteral)
	CMPB(literalLength.As8L(), f.bytes.Offset(gapAt).Idx(copyAt, 1))
	JAE(LabelRef("general"))
	MOVWQZX(f.words.Offset(offsetAt).Idx(copyAt, 2), offset)
	MOVQ(afterLiteral, from)
	SUBQ(offset, from)
	CMPQ(from, f.dst)
	JB(LabelRef("general"))
	VMOVDQU(Mem{Base: from}, copied)
	VMOVDQU(literal, Mem{Base: f.out})
	VMOVDQU(copied, Mem{Base: afterLiteral})
	LEAQ(Mem{Base: afterLiteral, Index: f.load(lengthAt, copyAt), Scale: 1}, f.out)
}

// element decodes one element of up to 64 bytes, and jumps to "done" for any other.
func (f follower) element() {
	kind, length, offset, from := GP64(), f.load(lengthAt, f.s), GP64(), GP64()
	MOVBQZX(Mem{Base: f.s, Disp: -1}, kind)
	ANDQ(U8(3), kind)
	JZ(LabelRef("literal"))
	MOVWQZX(f.words.Offset(offsetAt).Idx(f.s, 2), offset)
	CMPQ(kind, U8(3))
	CMOVLEQ(Mem{Base: f.s}, offset.As32())
	MOVQ(f.out, from)
	SUBQ(f.dst, from)
	SUBQ(offset, from)
	JB(LabelRef("done"))
	ADDQ(f.dst, from)
	CMPQ(offset, U8(16))
	JA(LabelRef("far"))
	SHLQ(U8(6), offset)
	JZ(LabelRef("done"))
	shuffles, seed := GP64(), YMM()
	LEAQ(NewDataAddr(Symbol{Name: "·repeatOrders"}, 0), shuffles)
	VBROADCASTI128(Mem{Base: from}, seed)
	for at := 0; at < 64; at += 32 {
		data := YMM()
		VPSHUFB(Mem{Base: shuffles, Index: offset, Scale: 1, Disp: at}, seed, data)
		VMOVDQU(data, Mem{Base: f.out, Disp: at})
	}
	JMP(LabelRef("advance"))
	Label("literal")
	CMPQ(length, U8(60))
	JA(LabelRef("done"))
	MOVQ(f.s, from)
	Label("far")
	for at := 0; at < 64; at += 16 { // 16 at a time, since the source may be as near as that
		data := XMM()
		VMOVDQU(Mem{Base: from, Disp: at}, data)
		VMOVDQU(data, Mem{Base: f.out, Disp: at})
	}
	Label("advance")
	ADDQ(length, f.out)
	ADDQ(f.load(stepAt, f.s), f.s)
}
