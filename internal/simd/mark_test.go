package simd

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestMarkTextMatchesByteLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := 8 * rapid.IntRange(0, 30).Draw(t, "words")
		text := rapid.SliceOfN(rapid.Byte(), n, n).Draw(t, "text")
		a, b := rapid.ByteMax(0x7f).Draw(t, "a"), rapid.ByteMax(0x7f).Draw(t, "b")
		want := make([]byte, n/8)
		for i, c := range text {
			if c == a || c == b || c < 0x20 || c >= 0x80 {
				want[i/8] |= 1 << (i % 8)
			}
		}
		got, plain := make([]byte, n/8), make([]byte, n/8)
		MarkText(got, text, a, b)
		markWords(plain, text, uint64(a)*lowBits, uint64(b)*lowBits)
		if !bytes.Equal(got, want) || !bytes.Equal(plain, want) {
			t.Fatalf("got %x and, without assembly, %x; want %x", got, plain, want)
		}
	})
}
