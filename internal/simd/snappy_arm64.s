//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// The table and the steps are those that generate/snappy.go explains.
#define WINDOW    1024
#define DESCRIBED (WINDOW+64)

// LOAD_TABLE points a register at each array.
#define STEP     R0
#define LITERAL  R6
#define SKIP     R7
#define LENGTH   R8
#define GAP      R9
#define SEQUENCE R10
#define PAIR     R11
#define OFFSET   R12
#define LOAD_TABLE \
	MOVD table+0(FP), STEP; \
	ADD  $DESCRIBED, STEP, LITERAL; \
	ADD  $DESCRIBED, LITERAL, SKIP; \
	ADD  $DESCRIBED, SKIP, LENGTH; \
	ADD  $DESCRIBED, LENGTH, GAP; \
	ADD  $DESCRIBED, GAP, SEQUENCE; \
	ADD  $DESCRIBED, SEQUENCE, PAIR; \
	ADD  $DESCRIBED, PAIR, OFFSET

// CHAIN adds to each first step the second step found where it leads, which is in the same 16 bytes or the next.
#define CHAIN(first, second, sum) \
	VLD1.P 16(first), [V0.B16]; \
	VLD1   (second), [V1.B16, V2.B16]; \
	ADD    $16, second; \
	VADD   V30.B16, V0.B16, V3.B16; \
	VTBL   V3.B16, [V1.B16, V2.B16], V3.B16; \
	VADD   V3.B16, V0.B16, V0.B16; \
	VST1.P [V0.B16], 16(sum)

TEXT ·snappyDescribeAssembly(SB), NOSPLIT, $0-16
	LOAD_TABLE
	MOVD  src+8(FP), R1
	MOVD  $DESCRIBED, R2
	VMOVI $0, V23.B16
	VMOVI $1, V24.B16
	VMOVI $3, V25.B16
	VMOVI $7, V26.B16
	VMOVI $63, V27.B16
	VMOVS $0x05030202, V28                             // the step, by kind
	VMOVS $0x0111110d, V29                             // the least length that is not short, by kind
	VMOVQ $0x0706050403020100, $0x0f0e0d0c0b0a0908, V30 // each lane's position

elements:
	FMOVQ   1(R1), F16                  // an offset's low byte
	FMOVQ   2(R1), F17                  // and its high byte
	FMOVQ.P 16(R1), F0                  // the tag
	VAND    V25.B16, V0.B16, V1.B16     // the kind
	VUSHR   $2, V0.B16, V2.B16          // the length less one
	VCMEQ   V23.B16, V1.B16, V3.B16     // whether it is a literal
	VCMEQ   V24.B16, V1.B16, V4.B16     // whether it is a near copy

	VTBL   V1.B16, [V28.B16], V5.B16
	VAND   V3.B16, V2.B16, V6.B16
	VADD   V6.B16, V5.B16, V5.B16
	VST1.P [V5.B16], 16(STEP)

	VAND   V26.B16, V2.B16, V6.B16
	VADD   V25.B16, V6.B16, V6.B16
	VBIT   V4.B16, V6.B16, V2.B16
	VADD   V24.B16, V2.B16, V7.B16
	VST1.P [V7.B16], 16(LENGTH)
	VTBL   V1.B16, [V29.B16], V1.B16
	GREATER8(7, 1, 1)                   // whether it is short

	VAND   V1.B16, V3.B16, V6.B16
	VAND   V6.B16, V5.B16, V5.B16
	VST1.P [V5.B16], 16(SKIP)
	VAND   V6.B16, V7.B16, V7.B16
	VST1.P [V7.B16], 16(LITERAL)
	VEOR   V6.B16, V1.B16, V1.B16       // whether it is a short copy

	VUSHR  $5, V0.B16, V0.B16
	VBIT   V4.B16, V0.B16, V17.B16
	VST2.P [V16.B16, V17.B16], 32(OFFSET)
	VCMTST V17.B16, V17.B16, V6.B16
	VAND   V27.B16, V6.B16, V6.B16      // an offset of 256 or more leaves gap enough
	VORR   V16.B16, V6.B16, V6.B16
	SUB_OR_ZERO8(2, 6, 6)
	VAND   V1.B16, V6.B16, V6.B16
	VST1.P [V6.B16], 16(GAP)
	REPEAT(16, elements)

	LOAD_TABLE
	MOVD SEQUENCE, R3
	MOVD $(WINDOW+32), R2

sequences:
	CHAIN(SKIP, STEP, R3)
	REPEAT(16, sequences)

	MOVD SEQUENCE, R3
	MOVD $WINDOW, R2

pairs:
	CHAIN(SEQUENCE, R3, PAIR)
	REPEAT(16, pairs)
	RET

#define OPERANDS      R1 // src+1, so that an element's position leads to what follows its tag
#define DST           R2
#define AT            R3
#define OUT           R4
#define LIMIT         R5
#define NEXT          R13
#define COPY_AT       R14
#define AFTER_LITERAL R15
#define FROM          R16

// SIMPLE_SEQUENCE decodes one, and jumps to general for any other.
#define SIMPLE_SEQUENCE \
	MOVBU (LITERAL)(AT), R17; \
	MOVBU (SKIP)(AT), COPY_AT; \
	ADD   AT, COPY_AT; \
	ADD   AT, OPERANDS, FROM; \
	FMOVQ (FROM), F0; \
	ADD   R17, OUT, AFTER_LITERAL; \
	MOVBU (GAP)(COPY_AT), R19; \
	CMP   R19, R17; \
	BHS   general; \
	MOVHU (OFFSET)(COPY_AT<<1), R17; \
	SUB   R17, AFTER_LITERAL, FROM; \
	CMP   DST, FROM; \
	BLO   general; \
	FMOVQ (FROM), F1; \
	FMOVQ F0, (OUT); \
	FMOVQ F1, (AFTER_LITERAL); \
	MOVBU (LENGTH)(COPY_AT), R17; \
	ADD   R17, AFTER_LITERAL, OUT

#define MOVE16(at) FMOVQ at(FROM), F0; FMOVQ F0, at(OUT)

TEXT ·snappyFollowAssembly(SB), NOSPLIT, $0-64
	LOAD_TABLE
	MOVD src+8(FP), OPERANDS
	MOVD dst+16(FP), DST
	MOVD s+24(FP), AT
	MOVD d+32(FP), OUT
	MOVD limit+40(FP), LIMIT
	ADD  $1, OPERANDS
	ADD  DST, OUT
	ADD  DST, LIMIT

pair:
	MOVBU (PAIR)(AT), NEXT
	ADD   AT, NEXT
	SIMPLE_SEQUENCE
	MOVBU (SEQUENCE)(AT), R17
	ADD   R17, AT
	SIMPLE_SEQUENCE
	MOVD  NEXT, AT

check:
	CMP LIMIT, OUT
	BHS done
	CMP $WINDOW, AT
	BLO pair

done:
	SUB  DST, OUT
	MOVD AT, nextS+48(FP)
	MOVD OUT, nextD+56(FP)
	RET

general:
	FMOVQ F0, (OUT)
	MOVD  AFTER_LITERAL, OUT
	MOVD  COPY_AT, AT
	ADD   AT, OPERANDS, FROM
	MOVBU (LENGTH)(AT), R19
	MOVBU -1(FROM), R20
	ANDS  $3, R20
	BEQ   literal
	MOVHU (OFFSET)(AT<<1), R17
	MOVWU (FROM), R21
	CMP   $3, R20
	CSEL  EQ, R21, R17, R17
	SUB   DST, OUT, FROM
	SUBS  R17, FROM
	BLO   done
	ADD   DST, FROM
	CMP   $16, R17
	BHI   far
	CBZ   R17, done
	MOVD  $·repeatOrders(SB), R20
	ADD   R17<<6, R20
	VLD1  (R20), [V0.B16, V1.B16, V2.B16, V3.B16]
	VLD1  (FROM), [V4.B16]
	VTBL  V0.B16, [V4.B16], V0.B16
	VTBL  V1.B16, [V4.B16], V1.B16
	VTBL  V2.B16, [V4.B16], V2.B16
	VTBL  V3.B16, [V4.B16], V3.B16
	VST1  [V0.B16, V1.B16, V2.B16, V3.B16], (OUT)
	B     advance

literal:
	CMP $60, R19
	BHI done

far:
	MOVE16(0); MOVE16(16); MOVE16(32); MOVE16(48) // 16 at a time, since the source may be as near as that

advance:
	ADD   R19, OUT
	MOVBU (STEP)(AT), R17
	ADD   R17, AT
	B     check
