package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// gatherKernel repeats body for each block of indices. It checks a whole block at once, and stops before one with an index past last.
func gatherKernel(name string, size int, prepare func(src Mem) (body func(dst, idx Mem))) {
	kernel(fmt.Sprint(name, 8*size), "func(dst, src *byte, idx *int32, n int, last int32) (left int)")
	dst, idx, n, last := pointer("dst"), pointer("idx"), Load(Param("n"), GP64()), splatParam(lanes32, "last")
	body := prepare(pointer("src"))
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
	body(dst, idx)
	ADDQ(U32(4*block), idx.Base)
	ADDQ(U32(size*block), dst.Base)
	SUBQ(U8(block), n)
	JG(LabelRef("block"))
	Label("done")
	Store(n, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// gather copies elements of up to 16 bytes by plain loads, which beat the gather instructions.
func gather(size int) {
	gatherKernel("gather", size, func(src Mem) func(dst, idx Mem) {
		return func(dst, idx Mem) { copyBlock(size, dst, src, idx) }
	})
}

func copyBlock(size int, dst, src, idx Mem) {
	for i := 0; i < block; i += 2 {
		first, second := GP64(), GP64()
		MOVQ(idx.Offset(4*i), second)
		MOVL(second.As32(), first.As32())
		SHRQ(U8(32), second)
		copyElement(size, src, first, dst.Offset(size*i))
		copyElement(size, src, second, dst.Offset(size*(i+1)))
	}
}

// gatherNearWide suits indices that ascend in small steps. It fills each register by permuting the two at its first
// index, so it reads that far past last. A block whose indices spread further is copied as usual.
func gatherNearWide(size int) {
	gatherKernel("gatherNearWide", size, func(src Mem) func(dst, idx Mem) {
		perRegister := wide / size
		beyondWindow := splat32(^uint32(2*perRegister - 1))
		return func(dst, idx Mem) {
			var steps []reg.VecVirtual // for every eight indices, their distances from their register's first
			all := YMM()
			VPXOR(all, all, all)
			for i := 0; i < block; i += 8 {
				first, step := YMM(), YMM()
				VPBROADCASTD(idx.Offset(4*(i-i%perRegister)), first)
				VMOVDQU(idx.Offset(4*i), step)
				VPSUBD(first, step, step)
				VPOR(step, all, all)
				steps = append(steps, step)
			}
			VPTEST(beyondWindow, all)
			JZ(LabelRef("near"))
			copyBlock(size, dst, src, idx)
			JMP(LabelRef("copied"))
			Label("near")
			for i := 0; i < block; i += perRegister {
				first, v := GP64(), ZMM()
				MOVL(idx.Offset(4*i), first.As32())
				window := src.Idx(first, uint8(size))
				if size == 4 {
					VINSERTI64X4(U8(1), steps[i/8+1], steps[i/8].AsZ(), v)
					VPERMI2D(window.Offset(wide), wideLoad(window), v)
				} else {
					VPMOVZXDQ(steps[i/8], v)
					VPERMI2Q(window.Offset(wide), wideLoad(window), v)
				}
				VMOVDQU64(v, dst.Offset(size*i))
			}
			Label("copied")
		}
	})
}

// gatherWide permutes a source of 128 bytes, such as a small dictionary, which stays in two registers.
func gatherWide(size int) {
	gatherKernel("gatherWide", size, func(src Mem) func(dst, idx Mem) {
		first, second := wideLoad(src), wideLoad(src.Offset(wide))
		return func(dst, idx Mem) {
			for i := 0; i < block; i += wide / max(4, size) {
				from, to, v := idx.Offset(4*i), dst.Offset(size*i), ZMM()
				switch size {
				case 1:
					VPMOVDB(wideLoad(from), v.AsX())
					VPERMI2B(second, first, v)
					VMOVDQU(v.AsX(), to)
				case 2:
					VPMOVDW(wideLoad(from), v.AsY())
					VPERMI2W(second, first, v)
					VMOVDQU(v.AsY(), to)
				case 4:
					VMOVDQU64(from, v)
					VPERMI2D(second, first, v)
					VMOVDQU64(v, to)
				default:
					VPMOVZXDQ(from, v)
					VPERMI2Q(second, first, v)
					VMOVDQU64(v, to)
				}
			}
		}
	})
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
