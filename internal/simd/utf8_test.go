package simd

import (
	"math/rand/v2"
	"testing"
)

func TestMarkUTF8(t *testing.T) {
	const alphabet = "a\x00\x7f\x80\xbf\xc0\xc1\xc2\xdf\xe0\xef\xf0\xf4\xf5\xff"
	forEachLength(func(r *rand.Rand, n int) {
		text, rarity := make([]byte, n), 1<<r.IntN(8)
		for i := range text {
			if r.IntN(rarity) == 0 {
				text[i] = alphabet[r.IntN(len(alphabet))]
			}
		}
		continuations, faults := randomBytes(r, (n+7)/8), randomBytes(r, (n+7)/8)
		found := MarkUTF8(continuations, faults, text)
		for i, b := range text {
			announced := false
			for back, least := range []byte{0xc2, 0xe0, 0xf0} {
				announced = announced || i > back && least <= text[i-1-back] && text[i-1-back] <= 0xf4
			}
			continues, marked := b&0xc0 == 0x80, func(marks []byte) bool { return marks[i/8]>>(i%8)&1 == 1 }
			if marked(continuations) != continues || marked(faults) != (continues != announced) || (continues || announced) && !found {
				t.Fatalf("byte %d of %x: got %x, %x and %t", i, text, continuations, faults, found)
			}
		}
	})
}
