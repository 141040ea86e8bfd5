package decimal

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func toBig(x Int128) *big.Int {
	b := new(big.Int).Lsh(big.NewInt(x.Hi), 64)
	return b.Add(b, new(big.Int).SetUint64(x.Lo))
}

// rat returns x/10^scale.
func rat(x Int128, scale int) *big.Rat {
	r, _ := new(big.Rat).SetString(toBig(x).String() + "e" + strconv.Itoa(-scale))
	return r
}

// rounded is the model: r*10^scale as an integer.
func rounded(r *big.Rat, scale int, rounding Rounding) *big.Int {
	r = new(big.Rat).Mul(r, rat(FromInt64(1), -scale))
	quotient, rest := new(big.Int).QuoRem(r.Num(), r.Denom(), new(big.Int))
	toHalf := new(big.Int).Lsh(rest, 1).CmpAbs(r.Denom())
	away := [...]bool{
		HalfUp: toHalf >= 0, HalfEven: toHalf > 0 || toHalf == 0 && quotient.Bit(0) == 1,
		Floor: rest.Sign() < 0, Ceiling: rest.Sign() > 0,
	}
	if away[rounding] {
		quotient.Add(quotient, big.NewInt(int64(r.Sign())))
	}
	return quotient
}

// random favours runs of 0, 5 and 9, which make ties and carries.
func random(rng *rand.Rand) (x Int128) {
	digits := []string{"0123456789", "0005", "9990"}[rng.IntN(3)]
	for range rng.IntN(MaxPrecision + 1) {
		x = x.Mul(FromInt64(10)).Add(FromInt64(int64(digits[rng.IntN(len(digits))] - '0')))
	}
	if rng.IntN(2) == 0 {
		return x.Neg()
	}
	return x
}

func TestArithmeticAgreesWithBigNumbers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		x, y, xs, ys, scale := random(rng), random(rng), rng.IntN(39), rng.IntN(39), rng.IntN(39)
		a, b, rounding := rat(x, xs), rat(y, ys), Rounding(rng.IntN(5))
		expect := func(op string, want *big.Int) func(Int128, bool) {
			return func(got Int128, ok bool) {
				if fits := want.CmpAbs(toBig(Pow10(MaxPrecision))) < 0; ok != fits || ok && toBig(got).Cmp(want) != 0 {
					t.Fatalf("%s of %s and %s to scale %d, mode %d = %v, %v; want %v", op, x.Text(xs), y.Text(ys), scale, rounding, toBig(got), ok, want)
				}
			}
		}
		expect("shift", rounded(a, scale, rounding))(x.Shift(scale-xs, rounding))
		expect("sum", rounded(new(big.Rat).Add(a, b), scale, HalfUp))(Sum(x, xs, y, ys, scale))
		expect("product", rounded(new(big.Rat).Mul(a, b), scale, HalfUp))(Product(x, y, scale-xs-ys))
		expect("order", big.NewInt(int64(toBig(x).Cmp(toBig(y)))))(FromInt64(int64(x.Cmp(y))), true)
		parsed, err := Parse([]byte(x.Text(xs)), MaxPrecision, scale)
		expect("parse", rounded(a, scale, HalfUp))(parsed, err == nil)
		f, _ := a.Float64()
		if f32, _ := a.Float32(); x.Float64(xs) != f || x.Float32(xs) != f32 || x.Text(xs) != a.FloatString(xs) {
			t.Fatalf("%s converts to %v, %v, %s", a.FloatString(xs), x.Float64(xs), x.Float32(xs), x.Text(xs))
		}
		shortest, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'e', -1, 64))
		expect("from float", rounded(shortest, scale, rounding))(FromFloat64(f, scale, rounding))
		out, shift := make([]Int128, 1), scale%(MaxInt64Precision+1)
		DropDigits(out, []Int128{x}, shift)
		expect("dropping digits", rounded(a, xs-shift, HalfUp))(out[0], true)
		if x, y := x.Int64(), y.Int64(); FitsQuotients(x, x, scale) && !Quotients(out, []int64{x}, []int64{y}, scale) {
			expect("quotient of the low words", rounded(big.NewRat(x, y), scale, HalfUp))(out[0], true)
		}
		if y.IsZero() {
			continue
		}
		ratio := new(big.Rat).Quo(a, b)
		expect("quotient", rounded(ratio, scale+xs-ys, rounding))(Quotient(x, y, scale, rounding))
		whole := new(big.Rat).SetInt(rounded(ratio, 0, TowardZero))
		expect("remainder", rounded(whole.Sub(a, whole.Mul(whole, b)), max(xs, ys), HalfUp))(Remainder(x, xs, y, ys), true)
	}
}

func TestParseExact(t *testing.T) {
	for _, c := range []struct {
		text, want string
		precision  int
		err        error
	}{
		{"1.50", "1.50", 3, nil}, {"-.005", "-0.005", 3, nil}, {"1e3", "1000", 4, nil}, {"007.", "7", 1, nil}, {"0", "0", 1, nil},
		{strings.Repeat("9", 39), "0", 0, ErrRange}, {"1e99999999999", "0", 0, ErrRange}, {"1e-39", "0", 0, ErrRange},
		{".", "0", 0, ErrSyntax}, {"1e", "0", 0, ErrSyntax}, {"1.2.3", "0", 0, ErrSyntax}, {"", "0", 0, ErrSyntax},
	} {
		x, precision, scale, err := ParseExact([]byte(c.text))
		if !errors.Is(err, c.err) || x.Text(scale) != c.want || precision != c.precision {
			t.Errorf("%q = %s with %d digits, %v", c.text, x.Text(scale), precision, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("-12.345e1", uint8(2))
	f.Fuzz(func(t *testing.T, text string, scale uint8) {
		x, err := Parse([]byte(text), MaxPrecision, int(scale%39))
		if exact, ok := new(big.Rat).SetString(text); err == nil && ok && toBig(x).Cmp(rounded(exact, int(scale%39), HalfUp)) != 0 {
			t.Errorf("%q = %s", text, x.Text(int(scale%39)))
		}
	})
}

// A double rounds as the decimal that it prints as, so a half and the doubles on either side of it must part ways.
func TestRoundingOfDoublesNextToAHalf(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		scale, rounding := rng.IntN(23), Rounding(rng.IntN(2))
		half := FromInt64((10*rng.Int64N(1<<rng.IntN(45)) + 5) * (1 - 2*rng.Int64N(2))).Float64(scale + 1)
		for _, f := range []float64{half, math.Nextafter(half, 0), math.Nextafter(half, 2*half)} {
			shortest, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'e', -1, 64))
			want := rounded(shortest, scale, rounding)
			if got, ok := FromFloat64(f, scale, rounding); !ok || toBig(got).Cmp(want) != 0 {
				t.Fatalf("%v at scale %d, mode %d = %v, %v; want %v", f, scale, rounding, toBig(got), ok, want)
			}
		}
	}
}
