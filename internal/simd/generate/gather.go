package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// gather copies elements of up to 16 bytes by plain loads, which beat the gather
// instructions. It checks a whole block's indices at once, and stops before a block with one past last.
func gather(size int) {
	kernel(fmt.Sprint("gather", 8*size), "func(dst, src *byte, idx *int32, n int, last int32) (left int)")
	dst, src, idx, n, last := pointer("dst"), pointer("src"), pointer("idx"), Load(Param("n"), GP64()), splatParam(lanes32, "last")
	Label("block")
	greatest, allOK := YMM(), GP32()
	VPMAXUD(idx, last, greatest)
	for at := 32; at < 4*block; at += 32 {
		VPMAXUD(idx.Offset(at), greatest, greatest)
	}
	VPCMPEQD(last, greatest, greatest)
	VPMOVMSKB(greatest, allOK)
	INCL(allOK)
	JNZ(LabelRef("done"))
	for i := 0; i < block; i += 2 {
		first, second := GP64(), GP64()
		MOVQ(idx.Offset(4*i), second)
		MOVL(second.As32(), first.As32())
		SHRQ(U8(32), second)
		for j, at := range []reg.GPVirtual{first, second} {
			copyElement(size, src, at, dst.Offset(size*(i+j)))
		}
	}
	ADDQ(U32(4*block), idx.Base)
	ADDQ(U32(size*block), dst.Base)
	SUBQ(U8(block), n)
	JG(LabelRef("block"))
	Label("done")
	Store(n, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// copyElement may overwrite at.
func copyElement(size int, src Mem, at reg.GPVirtual, to Mem) {
	switch size {
	case 1:
		MOVBLZX(src.Idx(at, 1), at.As32())
		MOVB(at.As8L(), to)
	case 2:
		MOVWLZX(src.Idx(at, 2), at.As32())
		MOVW(at.As16(), to)
	case 4:
		MOVL(src.Idx(at, 4), at.As32())
		MOVL(at.As32(), to)
	case 8:
		MOVQ(src.Idx(at, 8), at)
		MOVQ(at, to)
	default:
		element := XMM()
		ADDQ(at, at)
		VMOVDQU(src.Idx(at, 8), element)
		VMOVDQU(element, to)
	}
}
