package maths

import (
	"math"
	"math/big"
	"sync"
)

// Exponentials and powers are computed by Tang's method: a table brings the argument close to 1 or 0, where a few terms
// of a series suffice. The results are off by little more than their rounding, so one that a double can hold is exact.

const (
	tableBits = 7
	tableSize = 1 << tableBits

	fractionBits = 52
	// lowestReduced has the bits of 0.6875. A logarithm's argument is scaled to lie between that and twice that.
	lowestReduced = 0x3fe6 << 48

	// ln2High is short enough to be multiplied exactly by any exponent, in steps of 1/tableSize.
	ln2High = 0x1.62e42fefp-1
	ln2Low  = math.Ln2 - ln2High

	smallestNormal = 0x1p-1022
	// largestExponent keeps exp(x) and exp(-x) well within the normal numbers.
	largestExponent = 690
)

// A split is a number with more digits than a double has: the sum of its two parts.
type split struct{ high, low float64 }

type exponentialTables struct {
	// centers has, for each of equal intervals of the reduced argument, a number near its middle.
	centers [tableSize]struct {
		inverse float64 // of so few bits that x*inverse - 1 is exact
		ln      split   // whose high part can be added exactly to a multiple of ln2High
	}
	// roots has 2^(i/tableSize).
	roots [tableSize]split
}

var exponentials = sync.OnceValue(func() *exponentialTables {
	t := new(exponentialTables)
	root, step := precise(1), precise(2)
	for range tableBits {
		step.Sqrt(step)
	}
	for i := range tableSize {
		nearest, _ := root.Float64()
		t.roots[i] = splitAt(root, nearest)
		root.Mul(root, step)

		start := lowestReduced + uint64(i)<<(fractionBits-tableBits)
		middle := math.Float64frombits(start + 1<<(fractionBits-tableBits-1))
		inverse := math.Round(tableSize/middle) / tableSize
		if math.Float64frombits(start) > 1 {
			inverse = math.Round(2*tableSize/middle) / (2 * tableSize)
		}
		if math.Float64frombits(start) == 1 {
			inverse = 1 // or the logarithms of numbers just above 1 would lose digits
		}
		logarithm := preciseLn(inverse)
		nearest, _ = logarithm.Neg(logarithm).Float64()
		t.centers[i].inverse = inverse
		t.centers[i].ln = splitAt(logarithm, math.Round(nearest*0x1p42)/0x1p42)
	}
	return t
})

func precise(x float64) *big.Float { return new(big.Float).SetPrec(128).SetFloat64(x) }

func splitAt(x *big.Float, high float64) split {
	low, _ := precise(0).Sub(x, precise(high)).Float64()
	return split{high, low}
}

// preciseLn sums the series of 2*atanh((x-1)/(x+1)), for an x near 1.
func preciseLn(x float64) *big.Float {
	const terms = 18
	power := precise(0).Quo(precise(x-1), precise(x+1))
	square, sum := precise(0).Mul(power, power), precise(0)
	for n := range terms {
		sum.Add(sum, precise(0).Quo(power, precise(float64(n)+0.5)))
		power.Mul(power, square)
	}
	return sum
}

func isPositiveNormal(x float64) bool { return x >= smallestNormal && x <= math.MaxFloat64 }

// splitLn returns the logarithm of a positive normal number, to some 68 bits.
func (t *exponentialTables) splitLn(x float64) (high, low float64) {
	offset := math.Float64bits(x) - lowestReduced
	exponent := int64(offset) >> fractionBits
	reduced := math.Float64frombits(math.Float64bits(x) - uint64(exponent)<<fractionBits)
	center := &t.centers[offset>>(fractionBits-tableBits)%tableSize]

	// ln(x) = exponent*ln(2) + ln(center) + ln(1+r). What the sum of its largest terms rounds off goes into the low part.
	r := math.FMA(reduced, center.inverse, -1)
	tabled := float64(exponent)*ln2High + center.ln.high
	linear := tabled + r
	quadratic := float64(-0.5 * r * r)
	high = linear + quadratic
	low = (tabled - linear + r) + (linear - high + quadratic) + math.FMA(-0.5*r, r, -quadratic)

	r2 := r * r
	series := (1./3 - r*(1./4)) + r2*(1./5-r*(1./6)) + r2*r2*(1./7-r*(1./8)+r2*(1./9))
	return high, low + (float64(exponent)*ln2Low + center.ln.low + r*r2*series)
}

// splitExp returns e to the power high+low, where high is no larger than largestExponent and low is far smaller.
func (t *exponentialTables) splitExp(high, low float64) float64 {
	const rounder = 0x1.8p52 // adding it leaves the nearest whole number in the lowest bits
	shifted := high*(tableSize/math.Ln2) + rounder
	steps, bits := shifted-rounder, math.Float64bits(shifted)
	r := high - steps*(ln2High/tableSize) + (low - steps*(ln2Low/tableSize))
	root := &t.roots[bits%tableSize]

	r2 := r * r
	growth := r + r2*(1./2+r*(1./6)) + r2*r2*(1./24+r*(1./120))
	mantissa := root.high + (root.low + root.high*growth)
	return math.Float64frombits(math.Float64bits(mantissa) + bits>>tableBits<<fractionBits)
}

func (t *exponentialTables) exp(x float64) float64 {
	switch size := math.Abs(x); {
	case size <= largestExponent:
		return t.splitExp(x, 0)
	case size <= 2*largestExponent:
		root := t.splitExp(x/2, 0) // math.Exp overflows too early on amd64
		return root * root
	}
	return math.Exp(x)
}

// hyperbolic extends math.Sinh or math.Cosh to the arguments whose exponential overflows before it is halved.
func hyperbolic(f func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if math.Abs(x) <= largestExponent {
			return f(x)
		}
		root := math.Exp(math.Abs(x) / 2)
		return math.Copysign(root/2*root, f(x))
	}
}

// pow follows Java, where C's 1 to any power is not 1.
func (t *exponentialTables) pow(x, y float64) float64 {
	switch {
	case math.IsNaN(y) || math.IsInf(y, 0) && math.Abs(x) == 1:
		return math.NaN()
	case x < 0 && y == math.Trunc(y):
		if half := y / 2; half != math.Trunc(half) {
			return -t.pow(-x, y)
		}
		return t.pow(-x, y)
	case !isPositiveNormal(x):
		return math.Pow(x, y)
	}
	high, low := t.splitLn(x)
	logarithm := high + low
	exponent := float64(y * logarithm)
	if math.Abs(exponent) > largestExponent {
		return math.Pow(x, y)
	}
	return t.splitExp(exponent, math.FMA(y, logarithm, -exponent)+y*(high-logarithm+low))
}

func naturalExponentials(out, values []float64) {
	t := exponentials()
	for i, x := range values[:len(out)] {
		out[i] = t.exp(x)
	}
}

func powers(out, x, y []float64) (failed bool) {
	t := exponentials()
	x, y = x[:len(out)], y[:len(out)]
	for i := range out {
		if y[i] == 2 {
			out[i] = x[i] * x[i]
		} else {
			out[i] = t.pow(x[i], y[i])
		}
	}
	return false
}
