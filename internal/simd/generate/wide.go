package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The helpers here write AVX-512.

const wide = 64 // bytes in a register

// wideTable loads a register with value(0) to value(63).
func wideTable(name string, value func(i int) int) reg.VecVirtual {
	data := make([]byte, wide)
	for i := range data {
		data[i] = byte(value(i))
	}
	return wideLoad(constant(name, data))
}

func wideSplat(value uint32) reg.VecVirtual {
	r, z := GP32(), ZMM()
	MOVL(U32(value), r)
	VPBROADCASTB(r, z)
	return z
}

func wideLoad(from Op) reg.VecVirtual { return wideResult(VMOVDQU64, from) }

// wideResult runs an instruction whose last operand is a new register.
func wideResult(instruction func(...Op), operands ...Op) reg.VecVirtual {
	z := ZMM()
	instruction(append(operands, z)...)
	return z
}

// zeroingResult is wideResult with zeros where a mask is off.
func zeroingResult(instruction func(y, x, mask, result Op), y, x, mask Op) reg.VecVirtual {
	z := ZMM()
	instruction(y, x, mask, z)
	return z
}

// maskResult is wideResult for a comparison.
func maskResult(instruction func(...Op), operands ...Op) reg.OpmaskVirtual {
	k := K()
	instruction(append(operands, k)...)
	return k
}

// bytesAt returns the bytes of two registers at the given positions.
func bytesAt(positions reg.VecVirtual, first, second Op) reg.VecVirtual {
	found := wideLoad(positions)
	VPERMI2B(second, first, found)
	return found
}

// forEachWide repeats body with i at each register's worth of so many bytes.
func forEachWide(label string, i reg.Register, bytes uint32, body func()) {
	XORQ(i, i)
	Label(label)
	body()
	ADDQ(U8(wide), i)
	CMPQ(i, U32(bytes))
	JB(LabelRef(label))
}

// The predicates of VPCMPUB, which compares its second operand with its first.
const below, atMost, above = U8(1), U8(2), U8(6)
