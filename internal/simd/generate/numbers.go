package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func splat64(value uint64) reg.VecVirtual {
	r, y := GP64(), YMM()
	MOVQ(U64(value), r)
	VMOVQ(r, y.AsX())
	VPBROADCASTQ(y.AsX(), y)
	return y
}

func startOfRange(ranges Mem, lane int) reg.Register {
	start := GP64()
	MOVQ(ranges.Offset(8*lane), start)
	SHLQ(U8(30), start)
	SHRQ(U8(34), start)
	return start
}

func loadRanges(ranges Mem) (four, starts, sizes reg.VecVirtual) {
	four, starts, sizes = YMM(), YMM(), YMM()
	VMOVDQU(ranges, four)
	VPSLLQ(U8(30), four, starts)
	VPSRLQ(U8(34), starts, starts)
	VPSRLQ(U8(34), four, sizes)
	VPSUBQ(starts, sizes, sizes)
	return four, starts, sizes
}

// shortNumbers does what simd.shortNumber does, with one number in each 64-bit lane. It takes a multiple of 4.
func shortNumbers() {
	const bytes = 0x0101010101010101
	kernel("shortNumbers", "func(unscaled, scales *int64, text *byte, ranges *uint64, n int)")
	unscaled, scales, text, ranges, n := pointer("unscaled"), pointer("scales"), pointer("text"), pointer("ranges"), Load(Param("n"), GP64())
	table, constants := GLOBL("numberConstants", RODATA|NOPTR), 0
	constant := func(value uint64) Mem { // there are too many for the registers
		for lane := range 4 {
			DATA(32*constants+8*lane, U64(value))
		}
		constants++
		return table.Offset(32 * (constants - 1))
	}
	zero, allOnes, eight := splat64(0), splat64(1<<64-1), splat64(8)
	Label("four")
	w, high := YMM(), XMM()
	for lane := range 4 {
		start, half := startOfRange(ranges, lane), []reg.Register{w.AsX(), high}[lane/2]
		if lane%2 == 0 {
			VMOVQ(text.Idx(start, 1), half)
		} else {
			VPINSRQ(U8(1), text.Idx(start, 1), half, half)
		}
	}
	VINSERTI128(U8(1), high, w, w)
	r, t, size := loadRanges(ranges)

	minus, wrong := YMM(), YMM()
	VPXOR(constant('0'*bytes), w, w)
	VPAND(constant(0xff), w, t)
	VPCMPEQQ(constant('-'^'0'), t, minus)
	VPAND(minus, t, t)
	VPXOR(t, w, w)
	VPSUBQ(size, eight, t)
	VPSRLQ(U8(3), t, wrong)
	VPSLLQ(U8(3), t, t)
	VPSLLVQ(t, w, w)

	point, unit, whole, none := YMM(), YMM(), YMM(), YMM()
	VPCMPEQB(constant(('.'^'0')*bytes), w, point)
	VPANDN(w, point, w)
	VPSUBUSB(constant(9*bytes), w, t)
	VPOR(t, wrong, wrong)
	ones := constant(bytes)
	VPAND(ones, point, unit)
	VPADDQ(allOnes, unit, whole)
	VPAND(whole, unit, t)
	VPOR(t, wrong, wrong)
	VPSRLQ(U8(56), point, t)
	VPOR(t, wrong, wrong)

	scale := YMM()
	VPOR(whole, point, t)
	VPANDN(ones, t, t)
	VPSADBW(zero, t, scale)
	VPCMPEQQ(zero, point, none)
	VPANDN(whole, none, whole)
	VPAND(whole, w, t)
	VPXOR(t, w, w)
	VPSLLQ(U8(8), t, t)
	VPOR(t, w, w)

	VPMADDUBSW(constant((10|1<<8)*0x0001000100010001), w, w)
	VPMADDWD(constant((100|1<<16)*0x0000000100000001), w, w)
	VPSRLQ(U8(32), w, t)
	VPMULUDQ(constant(10_000), w, w)
	VPADDQ(t, w, w)
	VPCMPEQQ(zero, w, t)
	VPAND(minus, t, t)
	VPOR(t, wrong, wrong)
	VPXOR(minus, w, w)
	VPSUBQ(minus, w, w)

	absent := YMM()
	VPCMPEQQ(zero, wrong, wrong)
	VPAND(wrong, w, w)
	VPXOR(allOnes, wrong, wrong)
	VPOR(wrong, scale, scale)
	VPSLLQ(U8(60), r, absent)
	VPCMPEQQ(zero, absent, absent)
	VPANDN(w, absent, w)
	VPANDN(scale, absent, scale)
	VMOVDQU(w, unscaled)
	VMOVDQU(scale, scales)
	for _, p := range []Mem{unscaled, scales, ranges} {
		ADDQ(U8(32), p.Base)
	}
	SUBQ(U8(4), n)
	JG(LabelRef("four"))
	VZEROUPPER()
	RET()
}
