package compressed_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame/internal/cache/compressed"
	"github.com/glintdf/glint/internal/vectortest"
)

func TestAnySliceDecodesToWhatWasEncoded(t *testing.T) {
	used := map[compressed.Encoding]bool{}
	for seed := range uint64(1000) {
		r, a := rand.New(rand.NewPCG(seed, 0)), columnar.BorrowArena()
		v := vectortest.Vector(r, vectortest.Type(r, 2), 1+r.IntN(300))
		dictionary := compressed.NewDictionary(v.Type, int64(r.IntN(2))<<20)
		column, bytes := compressed.Encode(a, nil, v, dictionary)
		dictionary.Seal()
		used[column.Encoding] = true
		from := r.IntN(v.Len)
		to := from + r.IntN(v.Len-from+1)
		if got, want := vectortest.Texts(column.Decode(a, bytes, from, to)), vectortest.Texts(v)[from:to]; !slices.Equal(got, want) {
			t.Fatalf("seed %d, %s, encoding %d:\n got %q\nwant %q", seed, v.Type, column.Encoding, got, want)
		}
		a.Return()
	}
	if len(used) != int(compressed.Struct)+1 {
		t.Errorf("only these encodings were tried: %v", used)
	}
}
