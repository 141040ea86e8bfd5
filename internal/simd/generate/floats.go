package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The predicates of VCMPPD, which compares its second operand with its first.
const floatEqual, floatNotAtLeast, floatOrdered = U8(0), U8(9), U8(7)

// floats makes the kernels of doubles, which they take as their bits. Division returns the mask of divisors that are zero.
func floats() {
	for _, operation := range []struct {
		name        string
		instruction func(...Op)
	}{{"addFloat", VADDPD}, {"subtractFloat", VSUBPD}, {"multiplyFloat", VMULPD}} {
		pairwise(operation.name, lanes64, func(x, y, _, _ reg.VecVirtual) reg.VecVirtual {
			operation.instruction(y, x, x)
			return x
		})
	}
	pairwise("divideFloat", lanes64, func(x, y, byZero, _ reg.VecVirtual) reg.VecVirtual {
		VDIVPD(y, x, x)
		VCMPPD(floatEqual, zeros(), y, y)
		VPOR(y, byZero, byZero)
		return x
	})
	// NaN is the greatest: x is less unless it is at least y, or is NaN itself.
	compare("lessFloat", lanes64, func(xAt, y, mask Op) {
		x := YMM()
		VMOVDQU(xAt, x)
		VCMPPD(floatNotAtLeast, y, x, mask)
		VCMPPD(floatOrdered, x, x, x)
		VPAND(x, mask, mask)
	})
}
