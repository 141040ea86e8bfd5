package simd

import (
	"math/rand/v2"
	"testing"
)

func TestNotAndOr(t *testing.T) {
	forEachLength(func(r *rand.Rand, n int) {
		x, y, not, or := make([]bool, n), make([]bool, n), make([]bool, n), make([]bool, n)
		for i := range x {
			x[i], y[i] = r.IntN(2) == 0, r.IntN(2) == 0
		}
		Not(not, x)
		Or(or, x, y)
		for i := range x {
			if not[i] == x[i] || or[i] != (x[i] || y[i]) {
				t.Fatalf("flag %d of %d: %t and %t give %t and %t", i, n, x[i], y[i], not[i], or[i])
			}
		}
	})
}
