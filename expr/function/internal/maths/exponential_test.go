package maths

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func exactly(x float64) *big.Float { return new(big.Float).SetPrec(200).SetFloat64(x) }

// modelExp sums the series for a small fraction of x, and squares that back.
func modelExp(x *big.Float) *big.Float {
	const halvings = 20
	small, term, sum := exactly(0).SetMantExp(x, -halvings), exactly(1), exactly(1)
	for n := 1; n < 15; n++ {
		term.Mul(term, small).Quo(term, exactly(float64(n)))
		sum.Add(sum, term)
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// modelLn improves a guess by Newton's method.
func modelLn(x float64) *big.Float {
	fraction, exponent := math.Frexp(x)
	y := exactly(math.Log(fraction) + float64(exponent)*math.Ln2)
	for range 2 {
		ratio := exactly(0).Quo(exactly(x), modelExp(y))
		y.Add(y, ratio.Sub(ratio, exactly(1)))
	}
	return y
}

func TestExponentialsAreNearlyCorrectlyRounded(t *testing.T) {
	tables, r := exponentials(), rand.New(rand.NewPCG(1, 2))
	check := func(got float64, want *big.Float, call string, args ...float64) {
		t.Helper()
		miss, _ := exactly(0).Sub(exactly(got), want).Float64()
		if unit := math.Nextafter(math.Abs(got), math.Inf(1)) - math.Abs(got); math.Abs(miss) > 0.53*unit {
			t.Fatalf("%s%v = %v, which is off by %v units", call, args, got, miss/unit)
		}
	}
	for range 2000 {
		anySize, nearOne := math.Ldexp(1+r.Float64(), r.IntN(2090)-1070), 1+math.Ldexp(r.Float64()-0.5, -r.IntN(30))
		for _, x := range []float64{anySize, nearOne} {
			logarithm := modelLn(x)
			exponent := math.Ldexp(2*r.Float64()-1, -r.IntN(12)) * (largestExponent - 1)
			check(tables.exp(exponent), modelExp(exactly(exponent)), "exp", exponent)
			if y := exponent / 8 / ln(x); isPositiveNormal(x) {
				check(tables.pow(x, y), modelExp(logarithm.Mul(logarithm, exactly(y))), "pow", x, y)
			}
		}
	}
}

func TestWholePowersAreExact(t *testing.T) {
	for base := -300.; base <= 300; base++ {
		for n, want := 0., 1.; math.Abs(want) < 1<<53 && n < 60; n, want = n+1, want*base {
			if got := exponentials().pow(base, n); got != want {
				t.Fatalf("pow(%v, %v) = %v, want %v", base, n, got, want)
			}
		}
	}
}
