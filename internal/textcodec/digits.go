package textcodec

import (
	"bytes"
	"math"
	"strconv"

	"github.com/glintdf/glint/columnar"
)

// The most digits of a number that always fits each type.
const (
	IntDigits    = 9
	DoubleDigits = 15
	BigIntDigits = 18
)

// PrintedDigits always tell two doubles apart.
const PrintedDigits = 17

// Digits sum up how the numbers of a column are written, to choose a type that keeps them all.
type Digits struct {
	// Whole and Scale are the most digits before and after the decimal separator.
	Whole, Scale       int
	Fraction, Exponent bool

	BeyondInt, BeyondBigInt bool
	// BeyondDouble means that a double would change some number.
	BeyondDouble bool
	// Long means that some number is not written as a double would be, so a decimal suits it better.
	Long bool
}

// Merge widens d to cover other.
func (d *Digits) Merge(other Digits) {
	d.Whole = max(d.Whole, other.Whole)
	d.Scale = max(d.Scale, other.Scale)
	d.Fraction = d.Fraction || other.Fraction
	d.Exponent = d.Exponent || other.Exponent
	d.BeyondInt = d.BeyondInt || other.BeyondInt
	d.BeyondBigInt = d.BeyondBigInt || other.BeyondBigInt
	d.BeyondDouble = d.BeyondDouble || other.BeyondDouble
	d.Long = d.Long || other.Long
}

// Type returns the narrowest type that changes no number, which is a string if no other will do.
func (d Digits) Type() *columnar.Type {
	integral := !d.Fraction && !d.Exponent
	switch {
	case integral && !d.BeyondInt:
		return columnar.Int
	case integral && !d.BeyondBigInt:
		return columnar.BigInt
	case (d.BeyondDouble || d.Long) && !d.Exponent && d.Whole+d.Scale <= columnar.MaxPrecision:
		return columnar.Decimal(d.Whole+d.Scale, d.Scale)
	case !d.BeyondDouble:
		return columnar.Double
	}
	return columnar.String
}

// WeighInteger notes which types are too narrow for an integer, as [ParseInt] returns it.
func (d *Digits) WeighInteger(x int64, fits bool) {
	d.BeyondInt = d.BeyondInt || !fits || int64(int32(x)) != x
	d.BeyondBigInt = d.BeyondBigInt || !fits
	d.BeyondDouble = d.BeyondDouble || !fits || x > 1<<53 || x < -1<<53
}

// WeighFraction notes whether a double keeps a number that has the given decimal separator or an exponent.
func (d *Digits) WeighFraction(text []byte, point byte) {
	var buffer [48]byte
	digits, power, scientific := significand(buffer[:0], text, point)
	const usualPowers = 300 // within which every double has all its digits
	whole := len(digits) + power
	switch {
	case len(digits) == 0:
	case whole > usualPowers || whole < -usualPowers:
		f := doubleOf(digits, power)
		d.BeyondDouble = d.BeyondDouble || f == 0 || math.IsInf(f, 0)
	case len(digits) <= DoubleDigits:
	case whole > DoubleDigits && !scientific:
		d.BeyondDouble = true
	case len(digits) > PrintedDigits:
		d.Long = true
		d.BeyondDouble = d.BeyondDouble || !printsAs(digits, power)
	default:
		// Older Java gets a double's last digit wrong now and then, so this alone does not rule a double out.
		d.Long = d.Long || !scientific && !printsAs(digits, power)
	}
}

// significand appends a number's digits, from the first that is not zero to the last. The number is those times ten to the power.
func significand(digits, text []byte, point byte) (_ []byte, power int, scientific bool) {
	inFraction := false
	for i, c := range text {
		if c|0x20 == 'e' {
			exponent, _ := strconv.ParseInt(string(text[i+1:]), 10, 32) // or the nearest that fits
			power += int(exponent)
			scientific = true
			break
		}
		inFraction = inFraction || c == point
		if c-'0' >= 10 {
			continue
		}
		power -= columnar.Bit(inFraction)
		if c != '0' || len(digits) > 0 {
			digits = append(digits, c)
		}
	}
	trimmed := bytes.TrimRight(digits, "0")
	return trimmed, power + len(digits) - len(trimmed), scientific
}

func doubleOf(digits []byte, power int) float64 {
	f, _ := strconv.ParseFloat(string(digits)+"e"+strconv.Itoa(power), 64)
	return f
}

// printsAs reports whether the nearest double, printed with as many digits, gives the same ones.
func printsAs(digits []byte, power int) bool {
	const exactPowers = 22 // of ten, in a double
	if len(digits) > PrintedDigits || power > 0 || power < -exactPowers {
		printed := strconv.AppendFloat(nil, doubleOf(digits, power), 'e', len(digits)-1, 64)
		again, _, _ := significand(nil, printed, '.')
		return bytes.Equal(again, digits)
	}
	var unscaled int64
	for _, c := range digits {
		unscaled = 10*unscaled + int64(c-'0')
	}
	// A fused multiplication gives a quotient's remainder exactly, in units of the last digit.
	unit, high := math.Pow10(-power), float64(unscaled)
	low := float64(unscaled - int64(high))
	quotient := high / unit
	nearest := quotient + (math.FMA(-quotient, unit, high)+low)/unit
	return math.Abs(math.FMA(-nearest, unit, high)+low) <= 0.5
}
