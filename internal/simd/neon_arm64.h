// What the NEON routines share.

// The assembler lacks these instructions. They take the numbers of registers, in its order: m, n, and the result d.
#define THREE(op, m, n, d) WORD $(op | (m)<<16 | (n)<<5 | (d))
#define GREATER8(m, n, d)  THREE(0x4e203400, m, n, d) // CMGT: n > m, signed
#define GREATER16(m, n, d) THREE(0x4e603400, m, n, d)
#define GREATER32(m, n, d) THREE(0x4ea03400, m, n, d)
#define GREATER64(m, n, d) THREE(0x4ee03400, m, n, d)
#define AT_LEAST32(m, n, d) THREE(0x6ea03c00, m, n, d) // CMHS: n >= m, unsigned
#define AT_LEAST64(m, n, d) THREE(0x6ee03c00, m, n, d)
#define MIN32(m, n, d)     THREE(0x4ea06c00, m, n, d) // SMIN
#define MAX32(m, n, d)     THREE(0x4ea06400, m, n, d) // SMAX
#define SHIFT32(m, n, d)   THREE(0x6ea04400, m, n, d) // USHL: n to the left by m, or to the right if that is negative
#define SUB_OR_ZERO8(m, n, d) THREE(0x6e202c00, m, n, d) // UQSUB: n - m

// SXTL and SXTL2 extend the signs of the lower and the upper lanes of n.
#define LOWER16(n, d) THREE(0x0f10a400, 0, n, d)
#define UPPER16(n, d) THREE(0x4f10a400, 0, n, d)
#define LOWER32(n, d) THREE(0x0f20a400, 0, n, d)
#define UPPER32(n, d) THREE(0x4f20a400, 0, n, d)

// One unsigned comparison of the distance from lo, in V28, with the span, in V29, tests both ends.
#define WITHIN32(v, n) VSUB V28.S4, v.S4, v.S4; AT_LEAST32(n, 29, n)
#define WITHIN64(v, n) VSUB V28.D2, v.D2, v.D2; AT_LEAST64(n, 29, n)

#define LOAD_RANGE32(lo, hi) \
	MOVW lo, R6; \
	MOVW hi, R7; \
	SUB  R6, R7; \
	VDUP R6, V28.S4; \
	VDUP R7, V29.S4

// WIDEN_PAIR extends the lanes of 32 bits in V0 and V1 into V4 to V7.
#define WIDEN_PAIR LOWER32(0, 4); UPPER32(0, 5); LOWER32(1, 6); UPPER32(1, 7)

// NARROW32 leaves the lowest byte of each lane of V0 to V3 in the given register.
#define NARROW32(to) \
	VUZP1 V1.H8, V0.H8, V0.H8; \
	VUZP1 V3.H8, V2.H8, V2.H8; \
	VUZP1 V2.B16, V0.B16, to

// NARROW64 does so for V0 to V7.
#define NARROW64(to) \
	VUZP1 V1.S4, V0.S4, V0.S4; \
	VUZP1 V3.S4, V2.S4, V1.S4; \
	VUZP1 V5.S4, V4.S4, V2.S4; \
	VUZP1 V7.S4, V6.S4, V3.S4; \
	NARROW32(to)

// STORE_MARKS appends a bit for each byte of the masks in V16 and V17. NEON has no instruction
// for that, so each byte keeps its own bit of the weights, and neighbours are added up.
#define LOAD_WEIGHTS VMOVQ $0x8040201008040201, $0x8040201008040201, V31
#define STORE_MARKS(out) \
	VAND    V31.B16, V16.B16, V16.B16; \
	VAND    V31.B16, V17.B16, V17.B16; \
	VADDP   V17.B16, V16.B16, V16.B16; \
	VADDP   V16.B16, V16.B16, V16.B16; \
	VADDP   V16.B16, V16.B16, V16.B16; \
	FMOVS.P F16, 4(out)

// REPEAT goes back to the label until the count in R2 is used up.
#define REPEAT(step, label) \
	SUBS $step, R2; \
	BGT  label
