package simd

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestArithmetic16(t *testing.T) { testArithmetic[int16](t, math.MaxInt16) }
func TestArithmetic32(t *testing.T) { testArithmetic[int32](t, math.MaxInt32) }
func TestArithmetic64(t *testing.T) { testArithmetic[int64](t, math.MaxInt64) }

func testArithmetic[T Integer](t *testing.T, limit T) {
	forEachLength(func(r *rand.Rand, n int) {
		x, y, out, less := integers(r, n, limit), integers(r, n, limit), make([]T, n), make([]bool, n)
		xShift, yShift, spared := r.IntN(40), r.IntN(64), r.IntN(2*n+1)
		for i := range x {
			if i != spared { // so that often one lane, or none, overflows
				x[i], y[i] = x[i]>>xShift, y[i]>>yShift
			}
		}
		check := func(name string, flagged bool, model func(z, x, y *big.Int) *big.Int, exactFlag bool) {
			wrapped := false
			for i := range out {
				want := model(new(big.Int), big.NewInt(int64(x[i])), big.NewInt(int64(y[i])))
				if fits := want.IsInt64() && int64(T(want.Int64())) == want.Int64(); !fits {
					wrapped = true
				} else if int64(out[i]) != want.Int64() {
					t.Fatalf("%s(%d, %d) = %d", name, x[i], y[i], out[i])
				}
			}
			if wrapped && !flagged || exactFlag && flagged != wrapped {
				t.Fatalf("%s(%v, %v) reports %v", name, x, y, flagged)
			}
		}
		check("Add", Add(out, x, y), (*big.Int).Add, true)
		check("Subtract", Subtract(out, x, y), (*big.Int).Sub, true)
		check("Multiply", Multiply(out, x, y), (*big.Int).Mul, false)
		Equal(less, x, y)
		for i, got := range less {
			if got != (x[i] == y[i]) {
				t.Fatalf("Equal(%d, %d) = %v", x[i], y[i], got)
			}
		}
		Less(less, x, y)
		for i, got := range less {
			if got != (x[i] < y[i]) {
				t.Fatalf("Less(%d, %d) = %v", x[i], y[i], got)
			}
		}
	})
}
