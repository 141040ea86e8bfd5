package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// weave copies a register's worth of each piece whatever its length, and loops only for a longer one.
func weave() {
	const spanSize = 16
	kernel("weave", "func(dst, text *byte, prefixes, pieces *int, columns, rows int)")
	dst, text, prefixes, pieces := pointer("dst"), pointer("text"), pointer("prefixes"), pointer("pieces")
	columns, rows := Load(Param("columns"), GP64()), Load(Param("rows"), GP64())
	stride, lastPrefix, prefix, piece := GP64(), GP64(), GP64(), GP64()
	IMUL3Q(U8(spanSize), rows, stride)
	IMUL3Q(U8(spanSize), columns, lastPrefix)
	ADDQ(prefixes.Base, lastPrefix)
	put := func(label string, span reg.Register) {
		from, left, y := GP64(), GP64(), YMM()
		MOVQ(Mem{Base: span}, from)
		MOVQ(Mem{Base: span, Disp: 8}, left)
		SUBQ(from, left)
		Label(label)
		VMOVDQU(text.Idx(from, 1), y)
		VMOVDQU(y, dst)
		CMPQ(left, U8(block))
		JLE(LabelRef(label + "Done"))
		ADDQ(U8(block), from)
		ADDQ(U8(block), dst.Base)
		SUBQ(U8(block), left)
		JMP(LabelRef(label))
		Label(label + "Done")
		ADDQ(left, dst.Base)
	}
	Label("row")
	MOVQ(prefixes.Base, prefix)
	MOVQ(pieces.Base, piece)
	Label("column")
	put("prefix", prefix)
	put("piece", piece)
	ADDQ(U8(spanSize), prefix)
	ADDQ(stride, piece)
	CMPQ(prefix, lastPrefix)
	JB(LabelRef("column"))
	put("suffix", prefix)
	ADDQ(U8(spanSize), pieces.Base)
	DECQ(rows)
	JG(LabelRef("row"))
	VZEROUPPER()
	RET()
}
