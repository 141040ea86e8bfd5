package fsst_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintdf/glint/frame/internal/cache/fsst"
)

// roundTrip checks each string by itself, and returns the share of their size that the codes took, and that was expected.
func roundTrip(t *testing.T, strings [][]byte) (took, expected float64) {
	t.Helper()
	offsets := []int32{0}
	for i, s := range strings {
		offsets = append(offsets, offsets[i]+int32(len(s)))
	}
	text, e := slices.Grow(bytes.Join(strings, nil), fsst.Padding), new(fsst.Encoder)
	expected = e.Train(text, offsets)
	for i, s := range strings {
		codes, decoded := make([]byte, len(s)), make([]byte, len(s)+fsst.Padding+1)
		codes = codes[:e.Encode(codes, text[offsets[i]:offsets[i+1]])]
		e.Decode(decoded, codes)
		if !bytes.Equal(decoded[:len(s)], s) || decoded[len(decoded)-1] != 0 {
			t.Fatalf("%q came back as %q", s, decoded)
		}
		took += float64(len(codes)) / float64(len(text))
	}
	return took, expected
}

// sentences strings together words of random letters.
func sentences(r *rand.Rand, n, letters, words, longest int) [][]byte {
	vocabulary := make([][]byte, words)
	for i := range vocabulary {
		for range 1 + r.IntN(12) {
			vocabulary[i] = append(vocabulary[i], byte(r.IntN(letters)))
		}
	}
	strings := make([][]byte, n)
	for i := range strings {
		for range r.IntN(longest) {
			strings[i] = append(strings[i], vocabulary[r.IntN(words)]...)
		}
	}
	return strings
}

func TestEachStringDecodesByItself(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		roundTrip(t, sentences(r, r.IntN(400), 1<<r.IntN(9), 1<<r.IntN(12), 1<<r.IntN(8)))
	}
}

func TestWordsShrinkAndNoiseIsKnownNotTo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	if took, expected := roundTrip(t, sentences(r, 3000, 26, 60, 12)); took > 1.0/3 || expected > 1.0/3 {
		t.Errorf("sentences of 60 words take %.2f of their size, and %.2f was expected", took, expected)
	}
	if _, expected := roundTrip(t, sentences(r, 3000, 256, 50_000, 12)); expected < 0.95 {
		t.Errorf("noise is expected to take %.2f of its size", expected)
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add([]byte("abcabcabc,abcab\x00\x00\x00\x00,,\x00\x00\x00abc"))
	f.Fuzz(func(t *testing.T, text []byte) { roundTrip(t, bytes.Split(text, []byte(","))) })
}
