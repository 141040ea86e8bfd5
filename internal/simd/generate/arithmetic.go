package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// pairwise64 stores what combine makes of each four lanes of x and y. Combine also
// ORs what it likes into two registers, whose lanes are ORed into the results.
func pairwise64(name string, combine func(x, y, first, second reg.VecVirtual) reg.VecVirtual) {
	kernel(name, "func(out, x, y *int64, n int) (first, second int64)")
	out, x, y := pointer("out"), pointer("x"), pointer("y")
	seen := []reg.VecVirtual{zeros(), zeros()}
	forEachBlock(func() {
		for register := range lanes64.size {
			a, b := YMM(), YMM()
			VMOVDQU(x.Offset(32*register), a)
			VMOVDQU(y.Offset(32*register), b)
			VMOVDQU(combine(a, b, seen[0], seen[1]), out.Offset(32*register))
		}
		for _, p := range []Mem{out, x, y} {
			ADDQ(U32(block*lanes64.size), p.Base)
		}
	})
	for i, bits := range seen {
		upper, result := XMM(), GP64()
		VEXTRACTI128(U8(1), bits, upper)
		VPOR(upper, bits.AsX(), bits.AsX())
		VPSRLDQ(U8(8), bits.AsX(), upper)
		VPOR(upper, bits.AsX(), upper)
		VMOVQ(upper, result)
		Store(result, ReturnIndex(i))
	}
	VZEROUPPER()
	RET()
}

func zeros() reg.VecVirtual {
	y := YMM()
	VPXOR(y, y, y)
	return y
}

// add64 sets the sign of its first result on overflow.
func add64() {
	pairwise64("add64", func(x, y, signs, _ reg.VecVirtual) reg.VecVirtual {
		sum := YMM()
		VPADDQ(y, x, sum)
		VPXOR(sum, x, x)
		VPXOR(sum, y, y)
		VPAND(y, x, x)
		VPOR(x, signs, signs)
		return sum
	})
}

// subtract64 sets the sign of its first result on overflow.
func subtract64() {
	pairwise64("subtract64", func(x, y, signs, _ reg.VecVirtual) reg.VecVirtual {
		difference := YMM()
		VPSUBQ(y, x, difference)
		VPXOR(x, y, y)
		VPXOR(difference, x, x)
		VPAND(y, x, x)
		VPOR(x, signs, signs)
		return difference
	})
}

// multiply64 builds each product from 32-bit halves, and returns the bits in which
// any x and any y differ from their signs.
func multiply64() {
	pairwise64("multiply64", func(x, y, xBits, yBits reg.VecVirtual) reg.VecVirtual {
		zero := zeros()
		crossProduct := func(v, other, bits reg.VecVirtual) reg.VecVirtual {
			t := YMM()
			VPCMPGTQ(v, zero, t)
			VPXOR(v, t, t)
			VPOR(t, bits, bits)
			VPSRLQ(U8(32), v, t)
			VPMULUDQ(other, t, t)
			return t
		}
		high := crossProduct(x, y, xBits)
		VPADDQ(crossProduct(y, x, yBits), high, high)
		VPSLLQ(U8(32), high, high)
		VPMULUDQ(y, x, x)
		VPADDQ(high, x, x)
		return x
	})
}

// less compares two runs of integers.
func less(l lanes) {
	kernel("less"+l.bits, "func(out *bool, x, y *int"+l.bits+", n int)")
	out, x, y := pointer("out"), pointer("x"), pointer("y")
	narrow, ones := narrower(l, "lessOrder"), splat32(0x01010101)
	forEachBlock(func() {
		flags := narrow(func(register int) reg.VecVirtual {
			v := YMM()
			VMOVDQU(y.Offset(32*register), v)
			l.greater(x.Offset(32*register), v, v)
			return v
		})
		VPAND(ones, flags, flags)
		VMOVDQU(flags, out)
		ADDQ(U8(block), out.Base)
		ADDQ(U32(block*l.size), x.Base)
		ADDQ(U32(block*l.size), y.Base)
	})
	VZEROUPPER()
	RET()
}
