package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFloats(t *testing.T) {
	special := []float64{math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 1, math.MaxFloat64, 5e-324}
	forEachLength(func(r *rand.Rand, n int) {
		x, y, out, less := make([]float64, n), make([]float64, n), make([]float64, n), make([]bool, n)
		for i := range x {
			x[i], y[i] = r.NormFloat64(), r.NormFloat64()
			if r.IntN(30) == 0 {
				x[i], y[i] = special[r.IntN(len(special))], special[r.IntN(len(special))]
			}
		}
		check := func(name string, model func(x, y float64) float64) {
			for i, got := range out {
				want := model(x[i], y[i])
				if math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
					t.Fatalf("the %s of %v and %v is %v", name, x[i], y[i], got)
				}
			}
		}
		AddFloats(out, x, y)
		check("sum", func(x, y float64) float64 { return x + y })
		SubtractFloats(out, x, y)
		check("difference", func(x, y float64) float64 { return x - y })
		MultiplyFloats(out, x, y)
		check("product", func(x, y float64) float64 { return x * y })
		if byZero := DivideFloats(out, x, y); byZero != slices.Contains(y, 0) {
			t.Fatalf("dividing by %v reports %t", y, byZero)
		}
		check("quotient", func(x, y float64) float64 { return x / y })
		LessFloats(less, x, y)
		for i, got := range less {
			if got != (x[i] < y[i] || math.IsNaN(y[i]) && !math.IsNaN(x[i])) {
				t.Fatalf("LessFloats(%v, %v) = %t", x[i], y[i], got)
			}
		}
	})
}
