// Command generate writes the AVX2 and AVX-512 kernels of package simd. Each takes a
// positive multiple of 32 elements; its Go caller checks lengths and does the tail.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const block = 32

func main() {
	ConstraintExpr("!purego")
	indices()
	members(lanes32)
	members(lanes64)
	between(lanes32)
	between(lanes64)
	for _, l := range []lanes{lanes16, lanes32, lanes64} {
		compare("less", l, l.greater)
		compare("equal", l, l.equal)
	}
	for _, l := range []lanes{lanes32, lanes64} {
		add(l)
		subtract(l)
	}
	multiply64()
	floats()
	sum(16)
	sum(32)
	sum(64)
	minMax(lanes32)
	minMax(lanes64)
	widen(16, VPMOVSXWQ)
	widen(32, VPMOVSXDQ)
	for _, size := range []int{1, 2, 4, 8, 16} {
		gather(size)
	}
	for _, size := range []int{1, 2, 4, 8} {
		gatherWide(size)
	}
	gatherNearWide(4)
	gatherNearWide(8)
	prefetch()
	snappyDescribe()
	snappyFollow()
	snappyDescribeWide()
	snappyFollowWide()
	markText()
	markUTF8()
	markNeedle()
	classify()
	bitPositions()
	bitPositionsWide()
	shortNumbers()
	weave()
	views()
	unpackZigzag(lanes32)
	unpackZigzag(lanes64)
	for _, bits := range []int{8, 16, 32, 64} {
		unpack(bits)
	}
	packedBetween()
	markHighBits()
	Generate()
}

// lanes describes a register of integers of one width.
type lanes struct {
	bits           string
	size           int
	broadcast      func(...Op)
	greater, equal func(a, b, mask Op)
	add, subtract  func(...Op)
}

var (
	lanes16 = lanes{"16", 2, VPBROADCASTW, func(a, b, mask Op) { VPCMPGTW(a, b, mask) }, func(a, b, mask Op) { VPCMPEQW(a, b, mask) }, VPADDW, VPSUBW}
	lanes32 = lanes{"32", 4, VPBROADCASTD, func(a, b, mask Op) { VPCMPGTD(a, b, mask) }, func(a, b, mask Op) { VPCMPEQD(a, b, mask) }, VPADDD, VPSUBD}
	lanes64 = lanes{"64", 8, VPBROADCASTQ, func(a, b, mask Op) { VPCMPGTQ(a, b, mask) }, func(a, b, mask Op) { VPCMPEQQ(a, b, mask) }, VPADDQ, VPSUBQ}
)

func kernel(name, signature string) {
	TEXT(name+"Assembly", NOSPLIT, signature)
	Pragma("noescape")
}

func pointer(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }

// forEachBlock repeats body once for each block of the parameter n.
func forEachBlock(body func()) {
	n := Load(Param("n"), GP64())
	Label("block")
	body()
	SUBQ(U8(block), n)
	JG(LabelRef("block"))
}

func splatParam(l lanes, name string) reg.VecVirtual {
	r, y := GP64(), YMM()
	Load(Param(name), r)
	VMOVQ(r, y.AsX())
	l.broadcast(y.AsX(), y)
	return y
}

func splat32(value uint32) reg.VecVirtual {
	r, y := GP32(), YMM()
	MOVL(U32(value), r)
	VMOVD(r, y.AsX())
	VPBROADCASTD(y.AsX(), y)
	return y
}

// narrower returns what packs the lane masks of a block's registers into one byte each.
func narrower(l lanes, table string) func(mask func(register int) reg.VecVirtual) reg.VecVirtual {
	if l.size == 2 {
		return func(mask func(register int) reg.VecVirtual) reg.VecVirtual {
			return packPair(VPACKSSWB, mask(0), mask(1))
		}
	}
	order, unshuffle := GLOBL(table+l.bits, RODATA|NOPTR), YMM()
	for i, lane := range []uint32{0, 4, 1, 5, 2, 6, 3, 7} {
		DATA(4*i, U32(lane))
	}
	VMOVDQU(order, unshuffle)
	return func(mask func(register int) reg.VecVirtual) reg.VecVirtual {
		eight := func(group int) reg.VecVirtual {
			if l.size == 4 {
				return mask(group)
			}
			return packPair(VPACKSSDW, mask(2*group), mask(2*group+1))
		}
		a, b, c, d := eight(0), eight(1), eight(2), eight(3)
		VPACKSSDW(b, a, a)
		VPACKSSDW(d, c, c)
		VPACKSSWB(c, a, a)
		VPERMD(a, unshuffle, a) // packing works within each half of a register
		return a
	}
}

// packPair returns the lanes of two registers at half their width.
func packPair(pack func(...Op), a, b reg.VecVirtual) reg.VecVirtual {
	pack(b, a, a)
	VPERMQ(U8(0b11011000), a, a)
	return a
}

// outside turns v into the mask of its lanes that are below lo or above hi.
func outside(l lanes, v, lo, hi reg.VecVirtual) reg.VecVirtual {
	below := YMM()
	l.greater(v, lo, below)
	l.greater(hi, v, v)
	VPOR(below, v, v)
	return v
}

// between compares 32 values with both ends.
func between(l lanes) {
	t := "int" + l.bits
	kernel("between"+l.bits, "func(out *bool, x *"+t+", n int, lo, hi "+t+")")
	out, x := pointer("out"), pointer("x")
	lo, hi, ones, narrow := splatParam(l, "lo"), splatParam(l, "hi"), splat32(0x01010101), narrower(l, "order")
	forEachBlock(func() {
		flags := narrow(func(register int) reg.VecVirtual {
			v := YMM()
			VMOVDQU(x.Offset(32*register), v)
			return outside(l, v, lo, hi)
		})
		VPANDN(ones, flags, flags)
		VMOVDQU(flags, out)
		ADDQ(U8(block), out.Base)
		ADDQ(U32(block*l.size), x.Base)
	})
	VZEROUPPER()
	RET()
}

func widen(bits int, extend func(...Op)) {
	kernel(fmt.Sprint("widen", bits), fmt.Sprintf("func(dst *int64, src *int%d, n int)", bits))
	dst, src := pointer("dst"), pointer("src")
	forEachBlock(func() {
		for at := 0; at < block; at += 4 {
			y := YMM()
			extend(src.Offset(bits/8*at), y)
			VMOVDQU(y, dst.Offset(8*at))
		}
		ADDQ(U32(bits/8*block), src.Base)
		ADDQ(U32(8*block), dst.Base)
	})
	VZEROUPPER()
	RET()
}

func prefetch() {
	kernel("prefetch", "func(base *byte, size int, idx *int32, n int)")
	base, size, idx := pointer("base"), Load(Param("size"), GP64()), pointer("idx")
	forEachBlock(func() {
		for i := range block {
			offset := GP64()
			MOVL(idx.Offset(4*i), offset.As32())
			IMULQ(size, offset)
			PREFETCHT1(base.Idx(offset, 1))
		}
		ADDQ(U32(4*block), idx.Base)
	})
	RET()
}

// minMax leaves each lane's extremes in lows and highs.
func minMax(l lanes) {
	t := "*int" + l.bits
	kernel("minMax"+l.bits, "func(x "+t+", n int, lows, highs "+t+")")
	x := pointer("x")
	keep := func(v, lo, hi reg.VecVirtual) {
		if l.size == 4 {
			VPMINSD(v, lo, lo)
			VPMAXSD(v, hi, hi)
			return
		}
		less, more := YMM(), YMM()
		VPCMPGTQ(v, lo, less)
		VPCMPGTQ(hi, v, more)
		VBLENDVPD(less, v, lo, lo)
		VBLENDVPD(more, v, hi, hi)
	}
	const chains = 4 // independent, to hide the latency of compare and blend
	var lo, hi [chains]reg.VecVirtual
	for c := range chains {
		lo[c], hi[c] = YMM(), YMM()
		VMOVDQU(x, lo[c])
		VMOVDQU(x, hi[c])
	}
	forEachBlock(func() {
		for register := range l.size {
			v := YMM()
			VMOVDQU(x.Offset(32*register), v)
			keep(v, lo[register%chains], hi[register%chains])
		}
		ADDQ(U32(block*l.size), x.Base)
	})
	for c := 1; c < chains; c++ {
		keep(lo[c], lo[0], hi[0])
		keep(hi[c], lo[0], hi[0])
	}
	VMOVDQU(lo[0], pointer("lows"))
	VMOVDQU(hi[0], pointer("highs"))
	VZEROUPPER()
	RET()
}
