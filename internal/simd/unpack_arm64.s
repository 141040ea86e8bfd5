//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// LOAD_PLAN puts the orders of an unpackPlan in V20 and V21, its shifts to the left in V22 and V23, and that to
// the right, negated, in V24. R0 is the output, R1 the input, R2 counts, R3 is the width and R4 half of that.
#define LOAD_PLAN(out) \
	MOVD   out, R0; \
	MOVD   packed+8(FP), R1; \
	MOVD   n+16(FP), R2; \
	MOVD   width+24(FP), R3; \
	MOVD   plan+32(FP), R5; \
	LSR    $1, R3, R4; \
	VLD1.P 64(R5), [V20.B16, V21.B16, V22.B16, V23.B16]; \
	MOVW   (R5), R5; \
	NEG    R5, R5; \
	VDUP   R5, V24.S4

// EIGHT unpacks the next eight values into two registers, each given by its name and its number.
#define EIGHT(lower, l, upper, u) \
	ADD  R4, R1, R5; \
	VLD1 (R1), [lower.B16]; \
	VLD1 (R5), [upper.B16]; \
	ADD  R3, R1; \
	VTBL V20.B16, [lower.B16], lower.B16; \
	VTBL V21.B16, [upper.B16], upper.B16; \
	SHIFT32(22, l, l); SHIFT32(23, u, u); \
	SHIFT32(24, l, l); SHIFT32(24, u, u)

#define SIXTEEN EIGHT(V0, 0, V1, 1); EIGHT(V2, 2, V3, 3)

// LOAD_ZIGZAG puts zigzag, which is 0 or 1, in V28, and its negation in V29.
#define LOAD_ZIGZAG \
	MOVW zigzag+40(FP), R6; \
	VDUP R6, V28.S4; \
	NEG  R6, R6; \
	VDUP R6, V29.S4

TEXT ·unpack8Assembly(SB), NOSPLIT, $0-48
	LOAD_PLAN(dst+0(FP))
	MOVD base+40(FP), R6
	VDUP R6, V28.B16

loop:
	SIXTEEN
	NARROW32(V0.B16)
	VADD   V28.B16, V0.B16, V0.B16
	VST1.P [V0.B16], 16(R0)
	REPEAT(16, loop)
	RET

TEXT ·unpack16Assembly(SB), NOSPLIT, $0-48
	LOAD_PLAN(dst+0(FP))
	MOVD base+40(FP), R6
	VDUP R6, V28.H8

loop:
	EIGHT(V0, 0, V1, 1)
	VUZP1  V1.H8, V0.H8, V0.H8
	VADD   V28.H8, V0.H8, V0.H8
	VST1.P [V0.H8], 16(R0)
	REPEAT(8, loop)
	RET

TEXT ·unpack32Assembly(SB), NOSPLIT, $0-48
	LOAD_PLAN(dst+0(FP))
	MOVD base+40(FP), R6
	VDUP R6, V28.S4

loop:
	EIGHT(V0, 0, V1, 1)
	VADD   V28.S4, V0.S4, V0.S4
	VADD   V28.S4, V1.S4, V1.S4
	VST1.P [V0.S4, V1.S4], 32(R0)
	REPEAT(8, loop)
	RET

TEXT ·unpack64Assembly(SB), NOSPLIT, $0-48
	LOAD_PLAN(dst+0(FP))
	MOVD base+40(FP), R6
	VDUP R6, V28.D2

loop:
	EIGHT(V0, 0, V1, 1)
	VUADDW  V0.S2, V28.D2, V4.D2
	VUADDW2 V0.S4, V28.D2, V5.D2
	VUADDW  V1.S2, V28.D2, V6.D2
	VUADDW2 V1.S4, V28.D2, V7.D2
	VST1.P  [V4.D2, V5.D2, V6.D2, V7.D2], 64(R0)
	REPEAT(8, loop)
	RET

#define SIXTEEN_WITHIN(masks) \
	SIXTEEN; \
	WITHIN32(V0, 0); WITHIN32(V1, 1); WITHIN32(V2, 2); WITHIN32(V3, 3); \
	NARROW32(masks)

TEXT ·packedBetweenAssembly(SB), NOSPLIT, $0-48
	LOAD_PLAN(out+0(FP))
	LOAD_RANGE32(lo+40(FP), hi+44(FP))
	LOAD_WEIGHTS

loop:
	SIXTEEN_WITHIN(V16.B16)
	SIXTEEN_WITHIN(V17.B16)
	STORE_MARKS(R0)
	REPEAT(32, loop)
	RET

#define UNZIGZAG(v, n) \
	VCMTST V28.S4, v.S4, V2.S4; \
	SHIFT32(29, n, n); \
	VEOR   V2.B16, v.B16, v.B16

#define EIGHT_SIGNED EIGHT(V0, 0, V1, 1); UNZIGZAG(V0, 0); UNZIGZAG(V1, 1)

TEXT ·unpackZigzag32Assembly(SB), NOSPLIT, $0-44
	LOAD_PLAN(dst+0(FP))
	LOAD_ZIGZAG

loop:
	EIGHT_SIGNED
	VST1.P [V0.S4, V1.S4], 32(R0)
	REPEAT(8, loop)
	RET

TEXT ·unpackZigzag64Assembly(SB), NOSPLIT, $0-44
	LOAD_PLAN(dst+0(FP))
	LOAD_ZIGZAG

loop:
	EIGHT_SIGNED
	WIDEN_PAIR
	VST1.P [V4.D2, V5.D2, V6.D2, V7.D2], 64(R0)
	REPEAT(8, loop)
	RET
