//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// Comparisons and arithmetic. R0 is the output, R1 and R3 are the inputs, and R2 counts.

#define UNARY(out, x) \
	MOVD out, R0; \
	MOVD x, R1; \
	MOVD n+16(FP), R2

#define BINARY \
	MOVD out+0(FP), R0; \
	MOVD x+8(FP), R1; \
	MOVD y+16(FP), R3; \
	MOVD n+24(FP), R2

#define LOAD_XY16 VLD1.P 32(R1), [V0.H8, V1.H8]; VLD1.P 32(R3), [V16.H8, V17.H8]
#define LOAD_X32 VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4]
#define LOAD_Y32 VLD1.P 64(R3), [V16.S4, V17.S4, V18.S4, V19.S4]
#define LOAD_X64 LOAD_X32; VLD1.P 64(R1), [V4.D2, V5.D2, V6.D2, V7.D2]
#define LOAD_Y64 LOAD_Y32; VLD1.P 64(R3), [V20.D2, V21.D2, V22.D2, V23.D2]

// STORE_FLAGS appends the 16 masks in V0 as booleans.
#define STORE_FLAGS \
	VUSHR  $7, V0.B16, V0.B16; \
	VST1.P [V0.B16], 16(R0)

// CHECKED adds or subtracts, and returns the signs that NOTE_OVERFLOW has set.
#define CHECKED(do, step) \
	BINARY; \
	VMOVI $0, V30.B16; \
loop: \
	LOAD_X32; \
	LOAD_Y32; \
	EACH_PAIR(do); \
	REPEAT(step, loop); \
	VMOV V30.D[0], R4; \
	VMOV V30.D[1], R5; \
	ORR  R5, R4; \
	MOVD R4, first+32(FP); \
	MOVD ZR, second+40(FP)

// EXTREMES keeps the lows in V16 and V17, and the highs in V18 and V19.
#define EXTREMES(keep, step) \
	MOVD x+0(FP), R1; \
	MOVD n+8(FP), R2; \
	VLD1 (R1), [V16.B16, V17.B16]; \
	VLD1 (R1), [V18.B16, V19.B16]; \
loop: \
	VLD1.P 32(R1), [V0.B16, V1.B16]; \
	keep; \
	REPEAT(step, loop); \
	MOVD lows+16(FP), R0; \
	VST1 [V16.B16, V17.B16], (R0); \
	MOVD highs+24(FP), R0; \
	VST1 [V18.B16, V19.B16], (R0)

// SUM has add take each register of x into one of the totals, V16 to V19, and leaves their sum in F16.
#define SUM(add, step) \
	MOVD  x+0(FP), R1; \
	MOVD  n+8(FP), R2; \
	VMOVI $0, V16.B16; VMOVI $0, V17.B16; VMOVI $0, V18.B16; VMOVI $0, V19.B16; \
loop: \
	LOAD_X32; \
	add(0, 16); add(1, 17); add(2, 18); add(3, 19); \
	REPEAT(step, loop); \
	TOTAL64(17, 16); TOTAL64(19, 18); TOTAL64(18, 16); \
	VADDP V16.D2, V16.D2, V16.D2

#define TOTAL64(x, total) THREE(0x4ee08400, x, total, total) // ADD
#define TOTAL32(x, total) THREE(0x4ea06800, 0, x, total)     // SADALP, which adds pairs of lanes
#define TOTAL16(x, total) THREE(0x4e602800, 0, x, x); TOTAL32(x, total) // SADDLP

TEXT ·sum16Assembly(SB), NOSPLIT, $0-24
	SUM(TOTAL16, 32)
	FMOVD F16, ret+16(FP)
	RET

TEXT ·sum32Assembly(SB), NOSPLIT, $0-24
	SUM(TOTAL32, 16)
	FMOVD F16, ret+16(FP)
	RET

TEXT ·sum64Assembly(SB), NOSPLIT, $0-24
	SUM(TOTAL64, 8)
	FMOVD F16, ret+16(FP)
	RET

TEXT ·between32Assembly(SB), NOSPLIT, $0-32
	UNARY(out+0(FP), x+8(FP))
	LOAD_RANGE32(lo+24(FP), hi+28(FP))

loop:
	LOAD_X32
	WITHIN32(V0, 0); WITHIN32(V1, 1); WITHIN32(V2, 2); WITHIN32(V3, 3)
	NARROW32(V0.B16)
	STORE_FLAGS
	REPEAT(16, loop)
	RET

TEXT ·between64Assembly(SB), NOSPLIT, $0-40
	UNARY(out+0(FP), x+8(FP))
	MOVD lo+24(FP), R4
	MOVD hi+32(FP), R5
	SUB  R4, R5
	VDUP R4, V28.D2
	VDUP R5, V29.D2

loop:
	LOAD_X64
	WITHIN64(V0, 0); WITHIN64(V1, 1); WITHIN64(V2, 2); WITHIN64(V3, 3)
	WITHIN64(V4, 4); WITHIN64(V5, 5); WITHIN64(V6, 6); WITHIN64(V7, 7)
	NARROW64(V0.B16)
	STORE_FLAGS
	REPEAT(16, loop)
	RET

TEXT ·less16Assembly(SB), NOSPLIT, $0-32
	BINARY

loop:
	LOAD_XY16
	GREATER16(0, 16, 0); GREATER16(1, 17, 1)
	VUZP1 V1.B16, V0.B16, V0.B16
	STORE_FLAGS
	REPEAT(16, loop)
	RET

TEXT ·less32Assembly(SB), NOSPLIT, $0-32
	BINARY

loop:
	LOAD_X32
	LOAD_Y32
	GREATER32(0, 16, 0); GREATER32(1, 17, 1); GREATER32(2, 18, 2); GREATER32(3, 19, 3)
	NARROW32(V0.B16)
	STORE_FLAGS
	REPEAT(16, loop)
	RET

TEXT ·less64Assembly(SB), NOSPLIT, $0-32
	BINARY

loop:
	LOAD_X64
	LOAD_Y64
	GREATER64(0, 16, 0); GREATER64(1, 17, 1); GREATER64(2, 18, 2); GREATER64(3, 19, 3)
	GREATER64(4, 20, 4); GREATER64(5, 21, 5); GREATER64(6, 22, 6); GREATER64(7, 23, 7)
	NARROW64(V0.B16)
	STORE_FLAGS
	REPEAT(16, loop)
	RET

#define EQUAL16(x, y) VCMEQ y.H8, x.H8, x.H8
#define EQUAL32(x, y) VCMEQ y.S4, x.S4, x.S4
#define EQUAL64(x, y) VCMEQ y.D2, x.D2, x.D2

// EACH_PAIR does something to the first four registers of x and of y.
#define EACH_PAIR(do) do(V0, V16); do(V1, V17); do(V2, V18); do(V3, V19)

TEXT ·equal16Assembly(SB), NOSPLIT, $0-32
	BINARY

loop:
	LOAD_XY16
	EQUAL16(V0, V16); EQUAL16(V1, V17)
	VUZP1 V1.B16, V0.B16, V0.B16
	STORE_FLAGS
	REPEAT(16, loop)
	RET

TEXT ·equal32Assembly(SB), NOSPLIT, $0-32
	BINARY

loop:
	LOAD_X32
	LOAD_Y32
	EACH_PAIR(EQUAL32)
	NARROW32(V0.B16)
	STORE_FLAGS
	REPEAT(16, loop)
	RET

TEXT ·equal64Assembly(SB), NOSPLIT, $0-32
	BINARY

loop:
	LOAD_X64
	LOAD_Y64
	EACH_PAIR(EQUAL64)
	EQUAL64(V4, V20); EQUAL64(V5, V21); EQUAL64(V6, V22); EQUAL64(V7, V23)
	NARROW64(V0.B16)
	STORE_FLAGS
	REPEAT(16, loop)
	RET

// NOTE_OVERFLOW sets the signs of V30 where x differs in sign from both of two others.
#define NOTE_OVERFLOW(x, first, second) \
	VEOR x.B16, first.B16, V25.B16; \
	VEOR x.B16, second.B16, V26.B16; \
	VAND V25.B16, V26.B16, V25.B16; \
	VORR V25.B16, V30.B16, V30.B16

#define ADD32(x, y)      VADD y.S4, x.S4, V24.S4; NOTE_OVERFLOW(V24, x, y); VST1.P [V24.S4], 16(R0)
#define ADD64(x, y)      VADD y.D2, x.D2, V24.D2; NOTE_OVERFLOW(V24, x, y); VST1.P [V24.D2], 16(R0)
#define SUBTRACT32(x, y) VSUB y.S4, x.S4, V24.S4; NOTE_OVERFLOW(x, y, V24); VST1.P [V24.S4], 16(R0)
#define SUBTRACT64(x, y) VSUB y.D2, x.D2, V24.D2; NOTE_OVERFLOW(x, y, V24); VST1.P [V24.D2], 16(R0)

TEXT ·add32Assembly(SB), NOSPLIT, $0-48
	CHECKED(ADD32, 16)
	RET

TEXT ·add64Assembly(SB), NOSPLIT, $0-48
	CHECKED(ADD64, 8)
	RET

TEXT ·subtract32Assembly(SB), NOSPLIT, $0-48
	CHECKED(SUBTRACT32, 16)
	RET

TEXT ·subtract64Assembly(SB), NOSPLIT, $0-48
	CHECKED(SUBTRACT64, 8)
	RET

#define KEEP32 MIN32(0, 16, 16); MIN32(1, 17, 17); MAX32(0, 18, 18); MAX32(1, 19, 19)

#define KEEP64 \
	GREATER64(0, 16, 2); VBIT V2.B16, V0.B16, V16.B16; \
	GREATER64(1, 17, 3); VBIT V3.B16, V1.B16, V17.B16; \
	GREATER64(18, 0, 4); VBIT V4.B16, V0.B16, V18.B16; \
	GREATER64(19, 1, 5); VBIT V5.B16, V1.B16, V19.B16

TEXT ·minMax32Assembly(SB), NOSPLIT, $0-32
	EXTREMES(KEEP32, 8)
	RET

TEXT ·minMax64Assembly(SB), NOSPLIT, $0-32
	EXTREMES(KEEP64, 4)
	RET

TEXT ·widen16Assembly(SB), NOSPLIT, $0-24
	UNARY(dst+0(FP), src+8(FP))

loop:
	VLD1.P 16(R1), [V1.H8]
	LOWER16(1, 0); UPPER16(1, 1)
	WIDEN_PAIR
	VST1.P [V4.D2, V5.D2, V6.D2, V7.D2], 64(R0)
	REPEAT(8, loop)
	RET

TEXT ·widen32Assembly(SB), NOSPLIT, $0-24
	UNARY(dst+0(FP), src+8(FP))

loop:
	VLD1.P 32(R1), [V0.S4, V1.S4]
	WIDEN_PAIR
	VST1.P [V4.D2, V5.D2, V6.D2, V7.D2], 64(R0)
	REPEAT(8, loop)
	RET

TEXT ·prefetchAssembly(SB), NOSPLIT, $0-32
	MOVD base+0(FP), R0
	MOVD size+8(FP), R3
	MOVD idx+16(FP), R1
	MOVD n+24(FP), R2

loop:
	LDPW.P 8(R1), (R4, R5)
	MADD   R3, R0, R4, R4
	MADD   R3, R0, R5, R5
	PRFM   (R4), PLDL2KEEP
	PRFM   (R5), PLDL2KEEP
	REPEAT(2, loop)
	RET
