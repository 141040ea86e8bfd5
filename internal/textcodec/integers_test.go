package textcodec

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/glintdf/glint/columnar"
)

func TestIntegersAreSpelledAsStrconvDoes(t *testing.T) {
	r, values := rand.New(rand.NewPCG(1, 2)), []int64{0, math.MinInt64, math.MaxInt64, 1e16, 1e16 - 1, -1e8}
	for range 2000 {
		values = append(values, int64(r.Uint64())>>r.IntN(64))
	}
	for _, a := range []*columnar.Arena{nil, new(columnar.Arena)} {
		spelled := SpellIntegers(a, values)
		for i, x := range values {
			want := strconv.FormatInt(x, 10)
			if spelled.Text(i) != want || len(want) <= columnar.MaxInline && columnar.Values[columnar.View](spelled)[i] != columnar.InlineView(want) {
				t.Fatalf("%d is spelled %q", x, spelled.Text(i))
			}
		}
	}
}
