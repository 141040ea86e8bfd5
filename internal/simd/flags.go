package simd

import "unsafe"

// The functions here take 32 flags at a time, as words.

const flagsPerStep = 32

type flagWords [flagsPerStep / 8]uint64

func wordsAt(flags []bool, i int) *flagWords {
	return (*flagWords)(unsafe.Pointer((*[flagsPerStep]bool)(flags[i:])))
}

// Not sets out[i] to !x[i].
func Not(out, x []bool) {
	i := 0
	for ; i+flagsPerStep <= len(out); i += flagsPerStep {
		to, from := wordsAt(out, i), wordsAt(x, i)
		to[0], to[1], to[2], to[3] = from[0]^lowBits, from[1]^lowBits, from[2]^lowBits, from[3]^lowBits
	}
	for ; i < len(out); i++ {
		out[i] = !x[i]
	}
}

// Or sets out[i] to x[i] || y[i].
func Or(out, x, y []bool) {
	i := 0
	for ; i+flagsPerStep <= len(out); i += flagsPerStep {
		to, a, b := wordsAt(out, i), wordsAt(x, i), wordsAt(y, i)
		to[0], to[1], to[2], to[3] = a[0]|b[0], a[1]|b[1], a[2]|b[2], a[3]|b[3]
	}
	for ; i < len(out); i++ {
		out[i] = x[i] || y[i]
	}
}
