package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// unpack takes eight values at a time, which fill as many bytes as each has bits. Each half of a register
// is loaded with four, and the plan moves each value's bytes to its lane, and then its first bit to the top.
func unpack(l lanes) {
	kernel("unpack"+l.bits, "func(dst *int"+l.bits+", packed *byte, n, width int, plan *byte, zigzag int32)")
	dst, packed, plan := pointer("dst"), pointer("packed"), pointer("plan")
	n, width, half := Load(Param("n"), GP64()), Load(Param("width"), GP64()), GP64()
	MOVQ(width, half)
	SHRQ(U8(1), half)
	order, lefts, rights, zero := YMM(), YMM(), YMM(), YMM()
	VMOVDQU(plan, order)
	VMOVDQU(plan.Offset(32), lefts)
	VMOVDQU(plan.Offset(64), rights)
	VPXOR(zero, zero, zero)
	zigzag := splatParam(lanes32, "zigzag")

	Label("eight")
	v, sign := YMM(), YMM()
	VMOVDQU(packed, v.AsX())
	VINSERTI128(U8(1), packed.Idx(half, 1), v, v)
	VPSHUFB(order, v, v)
	VPSLLVD(lefts, v, v)
	VPSRLVD(rights, v, v)
	VPAND(zigzag, v, sign)
	VPSUBD(sign, zero, sign)
	VPSRLVD(zigzag, v, v)
	VPXOR(sign, v, v)
	if l.size == 4 {
		VMOVDQU(v, dst)
	} else {
		upper, wide := XMM(), YMM()
		VEXTRACTI128(U8(1), v, upper)
		VPMOVSXDQ(v.AsX(), wide)
		VMOVDQU(wide, dst)
		VPMOVSXDQ(upper, wide)
		VMOVDQU(wide, dst.Offset(32))
	}
	ADDQ(width, packed.Base)
	ADDQ(U8(8*l.size), dst.Base)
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
