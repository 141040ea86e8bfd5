//go:build !purego

package simd

func classifyBlocks(classes []Classes, text []byte, separators, quotes uint64) (done bool) {
	if done = hasAVX2 && len(classes) > 0; done {
		classifyAVX2(&classes[0].Separators, &text[0], len(text), separators, quotes)
	}
	return done
}

func bitPositionsBlocks(dst []int32, words []uint64) (done bool) {
	if done = hasAVX2 && len(words) > 0; done {
		bitPositionsAVX2(&dst[0], &words[0], len(words))
	}
	return done
}
