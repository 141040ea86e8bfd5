package textcodec

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
)

func TestSpellGivesWhatACastOfEachValueDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	integers := []int64{0, math.MinInt64, math.MaxInt64, math.MinInt32, math.MaxInt32, 1e16, 1e16 - 1, -1e8}
	doubles := []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(-1), -math.MaxFloat64, -2.2250738585072014e-308, 1e7, 1e-3}
	for range 2000 {
		x := int64(r.Uint64()) >> r.IntN(64)
		integers, doubles = append(integers, x), append(doubles, float64(x)/math.Pow10(r.IntN(12)), math.Float64frombits(r.Uint64()))
	}
	vectors := []*columnar.Vector{columnar.Of(nil, columnar.Double, doubles)}
	for _, typ := range []*columnar.Type{columnar.TinyInt, columnar.Int, columnar.BigInt, columnar.Date, columnar.Decimal(18, 2), columnar.Decimal(18, 8)} {
		vectors = append(vectors, columnar.OfInt64s(nil, typ, integers))
	}
	for _, v := range vectors {
		spelled := Spell(new(columnar.Arena), v)
		for i := range v.Len {
			want := display.Cast.Text(v, i, temporal.UTC)
			if spelled.Text(i) != want || len(want) <= columnar.MaxInline && columnar.Values[columnar.View](spelled)[i] != columnar.InlineView(want) {
				t.Fatalf("the %v %s is spelled %q", v.Type, want, spelled.Text(i))
			}
		}
	}
}
