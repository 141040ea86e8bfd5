//go:build !purego

package simd

import "unsafe"

func bitPositionsBlocks(dst []int32, words []uint64) (done bool) {
	if bitPositionsWide(dst, words) {
		return true
	}
	if done = useAssembly && len(words) > 0; done {
		bitPositionsAssembly(&dst[0], &words[0], len(words))
	}
	return done
}

func shortNumbersBlocks(unscaled, scales []int64, text []byte, ranges []uint64) (done int) {
	if done = wholeBlocks(len(ranges)); done > 0 {
		shortNumbersAssembly(&unscaled[0], &scales[0], &text[0], &ranges[0], done)
	}
	return done
}

func weaveBlocks(dst, text []byte, prefixes, pieces []Span, rows int) (done bool) {
	if done = useAssembly && len(pieces) > 0; done {
		weaveAssembly(&dst[0], &text[0], &prefixes[0].Start, &pieces[0].Start, len(prefixes)-1, rows)
	}
	return done
}

// Views sets the first of out to Arrow's views of ranges of text, which is buffer 0, and returns how many. The
// caller does the rest. Ranges are as for [ShortNumbers], and 16 bytes are read from each start, with no check.
func Views[View ~struct{ Head, Tail uint64 }, Range ~uint64](out []View, text []byte, ranges []Range) (done int) {
	if done = wholeBlocks(len(ranges)); done > 0 {
		viewsAssembly((*uint64)(unsafe.Pointer(&out[:done][0])), unsafe.SliceData(text), (*uint64)(unsafe.Pointer(&ranges[0])), done)
	}
	return done
}
