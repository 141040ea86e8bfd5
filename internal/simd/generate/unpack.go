package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// streamAhead is how far ahead packed values are fetched. The processor's own fetching stops at each page of memory.
const streamAhead = 2048

// unpacker returns what takes the next eight values, which fill as many bytes as each has bits. Each half of a
// register is loaded with four, and the plan moves each value's bytes to its lane, and then its bits to the bottom.
func unpacker() (next func() reg.VecVirtual) {
	steps := 0
	packed, plan, width, half := pointer("packed"), pointer("plan"), Load(Param("width"), GP64()), GP64()
	MOVQ(width, half)
	SHRQ(U8(1), half)
	order, lefts, rights := YMM(), YMM(), YMM()
	VMOVDQU(plan, order)
	VMOVDQU(plan.Offset(32), lefts)
	VMOVDQU(plan.Offset(64), rights)
	return func() reg.VecVirtual {
		if steps++; steps%2 == 0 {
			PREFETCHT0(packed.Offset(streamAhead))
		}
		v := YMM()
		VMOVDQU(packed, v.AsX())
		VINSERTI128(U8(1), packed.Idx(half, 1), v, v)
		VPSHUFB(order, v, v)
		VPSLLVD(lefts, v, v)
		VPSRLVD(rights, v, v)
		ADDQ(width, packed.Base)
		return v
	}
}

// widened returns eight lanes of 32 bits as two registers.
func widened(v reg.VecVirtual) []reg.VecVirtual {
	lower, upper := YMM(), YMM()
	VPMOVSXDQ(v.AsX(), lower)
	VEXTRACTI128(U8(1), v, upper.AsX())
	VPMOVSXDQ(upper.AsX(), upper)
	return []reg.VecVirtual{lower, upper}
}

func storeAndAdvance(v reg.VecVirtual, dst Mem) {
	VMOVDQU(v, dst)
	ADDQ(U8(32), dst.Base)
}

func unpack(bits int) {
	kernel(fmt.Sprint("unpack", bits), fmt.Sprintf("func(dst *int%d, packed *byte, n, width int, plan *byte, base int64)", bits))
	dst, next := pointer("dst"), unpacker()
	var l lanes
	var registers func() []reg.VecVirtual
	steps := block / 8
	switch bits {
	case 8:
		narrow := narrower(lanes32, "unpackOrder")
		l, steps = lanes{broadcast: VPBROADCASTB, add: VPADDB}, 1
		registers = func() []reg.VecVirtual { return []reg.VecVirtual{narrow(func(int) reg.VecVirtual { return next() })} }
	case 16:
		l, steps = lanes{broadcast: VPBROADCASTW, add: VPADDW}, 2
		registers = func() []reg.VecVirtual { return []reg.VecVirtual{packPair(VPACKSSDW, next(), next())} }
	case 32:
		l, registers = lanes32, func() []reg.VecVirtual { return []reg.VecVirtual{next()} }
	default:
		l, registers = lanes64, func() []reg.VecVirtual { return widened(next()) }
	}
	base := splatParam(l, "base")
	forEachBlock(func() {
		for range steps {
			for _, v := range registers() {
				l.add(base, v, v)
				storeAndAdvance(v, dst)
			}
		}
	})
	VZEROUPPER()
	RET()
}

// packedBetween compares values in the registers that they are unpacked to, and stores only a bit for each.
func packedBetween() {
	kernel("packedBetween", "func(out *uint64, packed *byte, n, width int, plan *byte, lo, hi int32)")
	out, next, lo, hi := pointer("out"), unpacker(), splatParam(lanes32, "lo"), splatParam(lanes32, "hi")
	narrow := narrower(lanes32, "packedOrder")
	forEachBlock(func() {
		mask := GP32()
		VPMOVMSKB(narrow(func(int) reg.VecVirtual { return outside(lanes32, next(), lo, hi) }), mask)
		NOTL(mask)
		MOVL(mask, out)
		ADDQ(U8(block/8), out.Base)
	})
	VZEROUPPER()
	RET()
}

// unpackZigzag takes any number of values, eight at a time.
func unpackZigzag(l lanes) {
	kernel("unpackZigzag"+l.bits, "func(dst *int"+l.bits+", packed *byte, n, width int, plan *byte, zigzag int32)")
	dst, next, n := pointer("dst"), unpacker(), Load(Param("n"), GP64())
	zigzag, zero := splatParam(lanes32, "zigzag"), zeros()

	Label("eight")
	v, sign := next(), YMM()
	VPAND(zigzag, v, sign)
	VPSUBD(sign, zero, sign)
	VPSRLVD(zigzag, v, v)
	VPXOR(sign, v, v)
	registers := []reg.VecVirtual{v}
	if l.size == 8 {
		registers = widened(v)
	}
	for _, v := range registers {
		storeAndAdvance(v, dst)
	}
	SUBQ(U8(8), n)
	JG(LabelRef("eight"))
	VZEROUPPER()
	RET()
}

func markHighBits() {
	kernel("markHighBits", "func(marks *uint64, data *byte, n int)")
	marks, data := pointer("marks"), pointer("data")
	forEachBlock(func() {
		v, bits := YMM(), GP32()
		VMOVDQU(data, v)
		VPMOVMSKB(v, bits)
		MOVL(bits, marks)
		ADDQ(U8(block/8), marks.Base)
		ADDQ(U8(block), data.Base)
	})
	VZEROUPPER()
	RET()
}
