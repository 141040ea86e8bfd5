package simd

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestClassifyMatchesByteLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 4).Draw(t, "blocks")
		text := rapid.SliceOfN(rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte(",\"\n\r\x00\xac"))), 64*n, 64*n).Draw(t, "text")
		want := make([]Classes, n)
		for i, c := range text {
			switch classes, bit := &want[i/64], uint64(1)<<(i%64); {
			case c == ',':
				classes.Separators |= bit
			case c == '"':
				classes.Quotes |= bit
			case c == '\n' || c == '\r':
				classes.LineEnds |= bit
			case c == 0 || c >= 0x80:
				classes.Unusual |= bit
			}
		}
		got, plain := make([]Classes, n), make([]Classes, n)
		Classify(got, text, ',', '"')
		classifyWords(plain, text, ','*lowBits, '"'*lowBits)
		if !slices.Equal(got, want) || !slices.Equal(plain, want) {
			t.Fatalf("got %x and, without assembly, %x; want %x", got, plain, want)
		}
	})
}

func TestBitPositionsMatchesBitLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOf(rapid.Uint64()).Draw(t, "words")
		var want []int32
		for i := range 64 * len(words) {
			if words[i/64]>>(i%64)&1 == 1 {
				want = append(want, int32(i))
			}
		}
		got, plain := make([]int32, len(want), len(want)+PositionsSpare), make([]int32, len(want))
		BitPositions(got, words)
		bitPositionsOneByOne(plain, words)
		if !slices.Equal(got, want) || !slices.Equal(plain, want) {
			t.Fatalf("got %d and, without assembly, %d; want %d", got, plain, want)
		}
	})
}
