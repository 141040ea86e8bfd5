//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// From bytes to bits, and from bits to positions. R0 is the output, R1 the input, and R2 counts.

#define SPLAT(word, v) \
	MOVD word, R6; \
	VDUP R6, v.D2

// MARK_TEXT needs one signed comparison for control and non-ASCII bytes together.
#define MARK_TEXT(v, n) \
	VCMEQ V28.B16, v.B16, V0.B16; \
	VCMEQ V29.B16, v.B16, V1.B16; \
	GREATER8(n, 30, n); \
	VORR  V0.B16, V1.B16, V0.B16; \
	VORR  V0.B16, v.B16, v.B16

// LIST_POSITIONS looks up the positions of eight bits at a time, which nextMask leaves in R6.
// It counts them in R7, and V28 holds the position of the first.
#define LIST_POSITIONS(nextMask) \
	MOVD  dst+0(FP), R0; \
	MOVD  n+16(FP), R2; \
	MOVD  $·bitPositions(SB), R4; \
	MOVD  $·bitCounts(SB), R5; \
	MOVD  $8, R6; \
	VDUP  R6, V29.S4; \
	VMOVI $0, V28.B16; \
	MOVD  ZR, R7; \
loop: \
	nextMask; \
	ADD   R6<<5, R4, R8; \
	VLD1  (R8), [V0.S4, V1.S4]; \
	VADD  V28.S4, V0.S4, V0.S4; \
	VADD  V28.S4, V1.S4, V1.S4; \
	VADD  V29.S4, V28.S4, V28.S4; \
	ADD   R7<<2, R0, R8; \
	VST1  [V0.S4, V1.S4], (R8); \
	MOVBU (R5)(R6), R6; \
	ADD   R6, R7; \
	REPEAT(8, loop)

TEXT ·markTextAssembly(SB), NOSPLIT, $0-40
	MOVD  marks+0(FP), R0
	MOVD  text+8(FP), R1
	MOVD  n+16(FP), R2
	SPLAT(a+24(FP), V28)
	SPLAT(b+32(FP), V29)
	VMOVI $0x20, V30.B16
	LOAD_WEIGHTS

loop:
	VLD1.P 32(R1), [V16.B16, V17.B16]
	MARK_TEXT(V16, 16)
	MARK_TEXT(V17, 17)
	STORE_MARKS(R0)
	REPEAT(32, loop)
	RET

#define MARK_NEEDLE(x, y, z) \
	VCMEQ V28.B16, x.B16, x.B16; \
	VCMEQ V29.B16, y.B16, y.B16; \
	VCMEQ V30.B16, z.B16, z.B16; \
	VAND  y.B16, x.B16, x.B16; \
	VAND  z.B16, x.B16, x.B16

TEXT ·markNeedleAssembly(SB), NOSPLIT, $0-64
	MOVD marks+0(FP), R0
	MOVD x+8(FP), R1
	MOVD y+16(FP), R3
	MOVD z+24(FP), R4
	MOVD n+32(FP), R2
	SPLAT(a+40(FP), V28)
	SPLAT(b+48(FP), V29)
	SPLAT(c+56(FP), V30)
	LOAD_WEIGHTS

loop:
	VLD1.P 32(R1), [V16.B16, V17.B16]
	VLD1.P 32(R3), [V0.B16, V1.B16]
	VLD1.P 32(R4), [V2.B16, V3.B16]
	MARK_NEEDLE(V16, V0, V2)
	MARK_NEEDLE(V17, V1, V3)
	STORE_MARKS(R0)
	REPEAT(32, loop)
	RET

TEXT ·markHighBitsAssembly(SB), NOSPLIT, $0-24
	MOVD  marks+0(FP), R0
	MOVD  data+8(FP), R1
	MOVD  n+16(FP), R2
	VMOVI $0x80, V30.B16
	LOAD_WEIGHTS

loop:
	VLD1.P 32(R1), [V16.B16, V17.B16]
	VCMTST V30.B16, V16.B16, V16.B16
	VCMTST V30.B16, V17.B16, V17.B16
	STORE_MARKS(R0)
	REPEAT(32, loop)
	RET

#define MASK_OF_FLAGS MOVD.P 8(R1), R6; MUL R3, R6; LSR $56, R6
#define FLIPPED_BYTE  MOVBU.P 1(R1), R6; EOR R3, R6

TEXT ·trueIndicesAssembly(SB), NOSPLIT, $0-32
	MOVD flags+8(FP), R1
	MOVD $0x0102040810204080, R3
	LIST_POSITIONS(MASK_OF_FLAGS)
	MOVD R7, ret+24(FP)
	RET

TEXT ·bitIndicesAssembly(SB), NOSPLIT, $0-40
	MOVD words+8(FP), R1
	MOVD flip+24(FP), R3
	AND  $0xff, R3
	LIST_POSITIONS(FLIPPED_BYTE)
	MOVD R7, ret+32(FP)
	RET

// ANNOUNCED leaves a byte other than 0 where one of the bytes so far back is a lead above the given one.
// Adding 0x0b has made 0xf4 the greatest byte, and those above it the least.
#define ANNOUNCED(back, below, v) \
	FMOVQ -back(R1), F2; \
	VADD  V24.B16, V2.B16, V2.B16; \
	SUB_OR_ZERO8(below, 2, 2); \
	VORR  V2.B16, v.B16, v.B16

// MARK_UTF8 takes the next 16 bytes, and ORs both masks into V30.
#define MARK_UTF8(actual, a, fault) \
	VMOVI   $0, fault.B16; \
	ANNOUNCED(1, 25, fault); ANNOUNCED(2, 26, fault); ANNOUNCED(3, 27, fault); \
	VCMTST  fault.B16, fault.B16, fault.B16; \
	FMOVQ.P 16(R1), F2; \
	GREATER8(2, 28, a); \
	VORR    fault.B16, V30.B16, V30.B16; \
	VORR    actual.B16, V30.B16, V30.B16; \
	VEOR    actual.B16, fault.B16, fault.B16

TEXT ·markUTF8Assembly(SB), NOSPLIT, $0-36
	MOVD  continuations+0(FP), R0
	MOVD  faults+8(FP), R3
	MOVD  text+16(FP), R1
	MOVD  n+24(FP), R2
	VMOVI $0x0b, V24.B16
	VMOVI $(0xc2+0x0b-1), V25.B16
	VMOVI $(0xe0+0x0b-1), V26.B16
	VMOVI $(0xf0+0x0b-1), V27.B16
	VMOVI $0xc0, V28.B16
	VMOVI $0, V30.B16
	LOAD_WEIGHTS

loop:
	MARK_UTF8(V16, 16, V18)
	MARK_UTF8(V17, 17, V19)
	STORE_MARKS(R0)
	VMOV V18.B16, V16.B16
	VMOV V19.B16, V17.B16
	STORE_MARKS(R3)
	REPEAT(32, loop)
	VUADDLV V30.B16, V30
	VMOV    V30.S[0], R4
	MOVW    R4, ret+32(FP)
	RET

// Each of these sets a mask for the bytes of a class, and takes each register by its name and its number.
#define SEPARATORS(v, n, mask, m) VCMEQ V26.B16, v.B16, mask.B16
#define QUOTES(v, n, mask, m)     VCMEQ V27.B16, v.B16, mask.B16
#define UNUSUAL(v, n, mask, m)    GREATER8(n, 30, m)
#define LINE_ENDS(v, n, mask, m) \
	VCMEQ V28.B16, v.B16, V4.B16; \
	VCMEQ V29.B16, v.B16, mask.B16; \
	VORR  V4.B16, mask.B16, mask.B16

// STORE_CLASS appends the word of a class for the text in V0 to V3.
#define STORE_CLASS(class) \
	class(V0, 0, V16, 16); class(V1, 1, V17, 17); STORE_MARKS(R0); \
	class(V2, 2, V16, 16); class(V3, 3, V17, 17); STORE_MARKS(R0)

TEXT ·classifyAssembly(SB), NOSPLIT, $0-40
	MOVD  classes+0(FP), R0
	MOVD  text+8(FP), R1
	MOVD  n+16(FP), R2
	SPLAT(separators+24(FP), V26)
	SPLAT(quotes+32(FP), V27)
	VMOVI $0x0a, V28.B16
	VMOVI $0x0d, V29.B16
	VMOVI $1, V30.B16
	LOAD_WEIGHTS

loop:
	VLD1.P 64(R1), [V0.B16, V1.B16, V2.B16, V3.B16]
	STORE_CLASS(SEPARATORS)
	STORE_CLASS(LINE_ENDS)
	STORE_CLASS(QUOTES)
	STORE_CLASS(UNUSUAL)
	REPEAT(64, loop)
	RET
