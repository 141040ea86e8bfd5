package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// This is the decoder of snappy.go for AVX-512, whose permutations of 128 bytes allow two things more. The table
// describes whole sequences, which halves the work of following them. And a copy from the last 64 bytes, as
// sorted keys have, is taken from a register, with no branch on its length or overlap.
const (
	wideLiteralAt = 0 * described // the short literal's length, or 0
	wideTotalAt   = 1 * described // the sequence's bytes in the output
	wideStepAt    = 2 * described // and in the input
	widePairAt    = 3 * described // the step over two sequences
	wideFourAt    = 4 * described // and over four
	wideRecentAt  = 5 * described // the copy's offset if that is at most wide, or else 0
	wideSourceAt  = 6 * described // in two bytes: where a simple sequence's copy reads, from reach before its output; or else 0

	reach = 1 << 16
)

func snappyDescribeWide() {
	kernel("snappyDescribeWide", "func(table, src *byte)")
	table, src, i := pointer("table"), pointer("src"), GP64()
	array := func(at int) Mem { return table.Offset(at).Idx(i, 1) }
	positions := wideTable("widePositions", func(i int) int { return i })
	describeSequences := sequenceDescriber(positions)
	forEachWide("sequences", i, described, func() { describeSequences(src.Idx(i, 1), array, table.Offset(wideSourceAt).Idx(i, 2)) })

	twice := func(steps, following reg.VecVirtual) reg.VecVirtual {
		return wideResult(VPADDB, steps, bytesAt(wideResult(VPADDB, steps, positions), steps, following))
	}
	forEachWide("chains", i, window, func() {
		following := wideLoad(array(wideStepAt + wide))
		pairs := twice(wideLoad(array(wideStepAt)), following)
		VMOVDQU64(pairs, array(widePairAt))
		// Only the first of the following pairs are reached, and those end in the same register.
		VMOVDQU64(twice(pairs, twice(following, following)), array(wideFourAt))
	})
	VZEROUPPER()
	RET()
}

// sequenceDescriber loads the constants, and returns what describes the sequences that start in a register's worth of text.
func sequenceDescriber(positions reg.VecVirtual) func(text Mem, array func(at int) Mem, sources Mem) {
	shortLiteral := func(extra int) func(tag int) int {
		return func(tag int) int {
			if length := tag>>2 + 1; tag&3 == 0 && length <= longestLiteral {
				return length + extra
			}
			return 0
		}
	}
	// A permutation of one register goes by the low six bits of each byte.
	literals, literalSteps := wideTable("wideLiterals", shortLiteral(0)), wideTable("wideLiteralSteps", shortLiteral(1))
	copySteps := wideTable("wideCopySteps", func(tag int) int { return []int{0, 2, 3, 5}[tag&3] })
	farLengths := wideTable("wideFarLengths", func(upperSix int) int { return upperSix + 1 })
	nearLengths := wideTable("wideNearLengths", func(upperSix int) int { return upperSix&7 + 4 })
	nearHighs := wideTable("wideNearHighs", func(upperSix int) int { return upperSix >> 3 })
	lowerHalf := wideTable("wideLowerHalf", func(i int) int { return i%2*wide + i/2 })
	upperHalf := wideTable("wideUpperHalf", func(i int) int { return i%2*wide + i/2 + wide/2 })
	zero, one, two, shortCopy, widest := wideSplat(0), wideSplat(1), wideSplat(2), wideSplat(longestCopy), wideSplat(wide)

	return func(text Mem, array func(at int) Mem, sources Mem) {
		here, following := wideLoad(text), wideLoad(text.Offset(wide))
		fitsTable := maskResult(VPCMPUB, below, widest, here)
		literal := zeroingResult(VPERMB_Z, literals, here, fitsTable)
		literalStep := zeroingResult(VPERMB_Z, literalSteps, here, fitsTable)
		VMOVDQU64(literal, array(wideLiteralAt))

		copyAt := wideResult(VPADDB, literalStep, positions)
		tag := bytesAt(copyAt, here, following)
		low := bytesAt(wideResult(VPADDB, one, copyAt), here, following)
		high := bytesAt(wideResult(VPADDB, two, copyAt), here, following)
		VMOVDQU64(wideResult(VPADDB, literalStep, wideResult(VPERMB, copySteps, tag)), array(wideStepAt))

		// Only copies with an offset of one byte, called near, or of two count. Their kinds are 1 and 2.
		isCopy := maskResult(VPTESTMB, two, wideResult(VPADDB, one, tag))
		isNear, upperSix := maskResult(VPTESTMB, one, tag, isCopy), wideResult(VPSRLW, U8(2), tag)
		length := wideResult(VPERMB, farLengths, upperSix)
		VPERMB(nearLengths, upperSix, isNear, length)
		VPERMB(nearHighs, upperSix, isNear, high)
		total := wideResult(VPADDB, literal, length)
		VMOVDQU64(total, array(wideTotalAt))

		isClose := maskResult(VPTESTNMB, high, high, isCopy)
		isRecent := maskResult(VPCMPUB, atMost, widest, low, isClose)
		VMOVDQU64(zeroingResult(VPADDB_Z, zero, low, isRecent), array(wideRecentAt))

		isSimple := maskResult(VPCMPUB, atMost, shortCopy, length, isCopy)
		KANDNQ(isSimple, maskResult(VPCMPUB, below, total, low, isClose), isSimple)
		// The source is the literal's length less the offset, in 16 bits.
		VPADDB(one, high, maskResult(VPCMPUB, above, literal, low), high)
		low, high = zeroingResult(VPSUBB_Z, low, literal, isSimple), zeroingResult(VPSUBB_Z, high, zero, isSimple)
		VMOVDQU64(bytesAt(lowerHalf, low, high), sources)
		VMOVDQU64(bytesAt(upperHalf, low, high), sources.Offset(wide))
	}
}

// snappyFollowWide has the contract of snappyFollow. It has a loop for simple sequences and one for recent
// copies, and stays in each for as long as it can.
func snappyFollowWide() {
	kernel("snappyFollowWide", "func(table, src, dst *byte, s, d, limit int) (nextS, nextD int)")
	// A source above floor is inside dst. It is set once, so a few simple sequences are not taken for such.
	floor, zero := GP64(), GP64()
	XORQ(zero, zero)
	MOVQ(U32(reach), floor)
	SUBQ(Load(Param("d"), GP64()), floor)
	CMOVQCS(zero, floor)
	f, history, orders := newFollower(), ZMM(), GP64()
	LEAQ(NewDataAddr(Symbol{Name: "·recentOrders"}, 0), orders)

	Label("choose")
	f.stopAtLimits()
	first := GP64()
	LEAQ(Mem{Base: f.out, Disp: -wide}, first)
	CMPQ(first, f.dst)
	JB(LabelRef("general"))
	CMPB(f.bytes.Offset(wideRecentAt).Idx(f.s, 1), U8(0))
	JE(LabelRef("simple"))
	VMOVDQU64(Mem{Base: f.out, Disp: -wide}, history)
	Label("recent")
	f.twoSequences(f.after(widePairAt), func() { f.recentSequence(history, orders) })
	f.stopAtLimits()
	JMP(LabelRef("recent"))

	Label("simple")
	Comment("Only the step over all four sequences is on the critical path.")
	for _, afterTwo := range []reg.Register{f.after(widePairAt), f.after(wideFourAt)} {
		f.twoSequences(afterTwo, func() { f.simpleSequence(floor) })
	}
	f.stopAtLimits()
	JMP(LabelRef("simple"))

	Label("notSimple")
	CMPB(f.bytes.Offset(wideRecentAt).Idx(f.s, 1), U8(0))
	JNE(LabelRef("choose"))
	Label("general")
	f.wideElement()
	JMP(LabelRef("choose"))
	f.done()
}

func (f follower) stopAtLimits() {
	CMPQ(f.out, f.limit)
	JAE(LabelRef("done"))
	CMPQ(f.s, f.end)
	JAE(LabelRef("done"))
}

// after returns where a step leads.
func (f follower) after(step int) reg.Register {
	next := f.load(step, f.s)
	ADDQ(f.s, next)
	return next
}

func (f follower) twoSequences(afterBoth reg.Register, sequence func()) {
	sequence()
	ADDQ(f.load(wideStepAt, f.s), f.s)
	sequence()
	MOVQ(afterBoth, f.s)
}

// simpleSequence decodes one, and jumps to "notSimple" for any other.
func (f follower) simpleSequence(floor reg.Register) {
	source, literal, copied := GP64(), XMM(), XMM()
	MOVWQZX(f.words.Offset(wideSourceAt).Idx(f.s, 2), source)
	CMPQ(source, floor)
	JBE(LabelRef("notSimple"))
	VMOVDQU(Mem{Base: f.s}, literal)
	VMOVDQU(Mem{Base: f.out, Index: source, Scale: 1, Disp: -reach}, copied)
	VMOVDQU(literal, Mem{Base: f.out})
	VMOVDQU(copied, Mem{Base: f.out, Index: f.load(wideLiteralAt, f.s), Scale: 1})
	ADDQ(f.load(wideTotalAt, f.s), f.out)
}

// recentSequence makes the last 64 bytes of output from those before and the literal. It jumps to "general" if the copy reads further back.
func (f follower) recentSequence(history reg.VecVirtual, orders reg.Register) {
	order := f.load(wideRecentAt, f.s)
	SHLQ(U8(7), order)
	JZ(LabelRef("general"))
	literal, literalLength, total := ZMM(), f.load(wideLiteralAt, f.s), f.load(wideTotalAt, f.s)
	VMOVDQU(Mem{Base: f.s}, literal.AsX())
	VMOVDQU(literal.AsX(), Mem{Base: f.out})
	ADDQ(total, f.out)
	SUBQ(literalLength, total)
	ADDQ(total, order)
	positions := wideResult(VPBROADCASTB, f.bytes.Offset(wideLiteralAt).Idx(f.s, 1))
	VPADDB(Mem{Base: orders, Index: order, Scale: 1}, positions, positions)
	VPERMT2B(literal, positions, history)
	VMOVDQU64(history, Mem{Base: f.out, Disp: -wide})
}

// wideElement decodes any short literal, and then a literal or a copy that one move can do. It jumps to "done" for any other.
func (f follower) wideElement() {
	literal, literalLength := XMM(), f.load(wideLiteralAt, f.s)
	VMOVDQU(Mem{Base: f.s}, literal)
	VMOVDQU(literal, Mem{Base: f.out})
	ADDQ(literalLength, f.out)
	CMPQ(literalLength, U8(1))
	SBBQ(I8(-1), literalLength) // adds the tag's byte, unless there is no literal
	ADDQ(literalLength, f.s)

	tag, length, from, offset := GP64(), GP64(), GP64(), GP64()
	MOVBQZX(Mem{Base: f.s, Disp: -1}, tag)
	MOVQ(tag, length)
	ANDQ(U8(3), tag)
	JZ(LabelRef("literal"))
	SHRQ(U8(5), length)
	SHLQ(U8(8), length)
	MOVB(Mem{Base: f.s}, length.As8())
	MOVWQZX(Mem{Base: f.s}, offset)
	CMPQ(tag, U8(2))
	CMOVQCS(length, offset)
	CMOVLHI(Mem{Base: f.s}, offset.As32())
	MOVQ(f.load(wideTotalAt, f.s), length)
	CMPQ(offset, length)
	JB(LabelRef("done"))
	MOVQ(f.out, from)
	SUBQ(f.dst, from)
	SUBQ(offset, from)
	JB(LabelRef("done"))
	ADDQ(f.dst, from)
	ADDQ(f.load(wideStepAt, f.s), f.s)
	JMP(LabelRef("move"))
	Label("literal")
	SHRQ(U8(2), length)
	INCQ(length)
	CMPQ(length, U8(60))
	JA(LabelRef("done"))
	MOVQ(f.s, from)
	LEAQ(Mem{Base: f.s, Index: length, Scale: 1, Disp: 1}, f.s)
	Label("move")
	VMOVDQU64(wideLoad(Mem{Base: from}), Mem{Base: f.out})
	ADDQ(length, f.out)
}
