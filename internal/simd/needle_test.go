package simd

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestMarkNeedle(t *testing.T) {
	withAndWithoutAssembly(func() { checkMarkNeedle(t) })
}

func checkMarkNeedle(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func(n int) []byte {
		text := make([]byte, n)
		for i := range text {
			text[i] = "aab\xe1`c"[r.IntN(6)]
		}
		return text
	}
	for range 2000 {
		text, needle := random(r.IntN(400)), random(1+r.IntN(9))
		middle, last := len(needle)/2, len(needle)-1
		got, want := random((len(text)+7)/8), make([]byte, (len(text)+7)/8)
		for i := 0; i+last < len(text); i++ {
			if text[i] == needle[0] && text[i+middle] == needle[middle] && text[i+last] == needle[last] {
				want[i/8] |= 1 << (i % 8)
			}
		}
		if MarkNeedle(got, text, string(needle)); !bytes.Equal(got, want) {
			t.Fatalf("%q in %q: got %x, want %x", needle, text, got, want)
		}
	}
}
