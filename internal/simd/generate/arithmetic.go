package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// pairwise stores what combine makes of each register of x and y. Combine also
// ORs what it likes into two registers, whose lanes are ORed into the results.
func pairwise(name string, l lanes, combine func(x, y, first, second reg.VecVirtual) reg.VecVirtual) {
	kernel(name+l.bits, "func(out, x, y *int"+l.bits+", n int) (first, second int64)")
	out, x, y := pointer("out"), pointer("x"), pointer("y")
	seen := []reg.VecVirtual{zeros(), zeros()}
	forEachBlock(func() {
		for register := range l.size {
			a, b := YMM(), YMM()
			VMOVDQU(x.Offset(32*register), a)
			VMOVDQU(y.Offset(32*register), b)
			VMOVDQU(combine(a, b, seen[0], seen[1]), out.Offset(32*register))
		}
		for _, p := range []Mem{out, x, y} {
			ADDQ(U32(block*l.size), p.Base)
		}
	})
	for i, bits := range seen {
		Store(fold(bits, func(x, y, to Op) { VPOR(x, y, to) }), ReturnIndex(i))
	}
	VZEROUPPER()
	RET()
}

// fold combines the four lanes of 64 bits into one.
func fold(v reg.VecVirtual, combine func(x, y, to Op)) reg.GPVirtual {
	upper, result := XMM(), GP64()
	VEXTRACTI128(U8(1), v, upper)
	combine(upper, v.AsX(), v.AsX())
	VPSRLDQ(U8(8), v.AsX(), upper)
	combine(upper, v.AsX(), upper)
	VMOVQ(upper, result)
	return result
}

// sum adds up lanes of 64 bits. Those of 16 are first added in pairs.
func sum(bits int) {
	kernel(fmt.Sprint("sum", bits), fmt.Sprintf("func(x *int%d, n int) int64", bits))
	x, totals, ones := pointer("x"), []reg.VecVirtual{zeros(), zeros()}, splat32(0x00010001)
	forEachBlock(func() {
		for register := range bits / 8 {
			v := YMM()
			VMOVDQU(x.Offset(32*register), v)
			if bits == 16 {
				VPMADDWD(ones, v, v)
			}
			if bits == 64 {
				VPADDQ(v, totals[register%2], totals[register%2])
				continue
			}
			for i, half := range widened(v) {
				VPADDQ(half, totals[i], totals[i])
			}
		}
		ADDQ(U32(block*bits/8), x.Base)
	})
	VPADDQ(totals[1], totals[0], totals[0])
	Store(fold(totals[0], func(x, y, to Op) { VPADDQ(x, y, to) }), ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func zeros() reg.VecVirtual {
	y := YMM()
	VPXOR(y, y, y)
	return y
}

// add sets the sign of a lane of its first result on overflow.
func add(l lanes) {
	pairwise("add", l, func(x, y, signs, _ reg.VecVirtual) reg.VecVirtual {
		sum := YMM()
		l.add(y, x, sum)
		VPXOR(sum, x, x)
		VPXOR(sum, y, y)
		VPAND(y, x, x)
		VPOR(x, signs, signs)
		return sum
	})
}

// subtract is like add.
func subtract(l lanes) {
	pairwise("subtract", l, func(x, y, signs, _ reg.VecVirtual) reg.VecVirtual {
		difference := YMM()
		l.subtract(y, x, difference)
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
	pairwise("multiply", lanes64, func(x, y, xBits, yBits reg.VecVirtual) reg.VecVirtual {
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

// compare tests two runs of integers, by an instruction that takes x and then y.
func compare(name string, l lanes, test func(x, y, mask Op)) {
	kernel(name+l.bits, "func(out *bool, x, y *int"+l.bits+", n int)")
	out, x, y := pointer("out"), pointer("x"), pointer("y")
	narrow, ones := narrower(l, name+"Order"), splat32(0x01010101)
	forEachBlock(func() {
		flags := narrow(func(register int) reg.VecVirtual {
			v := YMM()
			VMOVDQU(y.Offset(32*register), v)
			test(x.Offset(32*register), v, v)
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
