package rescale

import (
	"encoding/binary"
	"fmt"
	"math/big"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
)

// MaxDigits bounds the precision and the scale of a file's decimals.
const MaxDigits = 1000

// DecimalType returns the type as which to read a file's decimals that no decimal type describes, such as BigQuery's
// BIGNUMERIC. It is the stated type, which may be nil, if that is a decimal, a double or a string.
func DecimalType(precision, scale int, stated *columnar.Type) *columnar.Type {
	if stated != nil && (stated.Kind == columnar.KindDecimal || stated.Kind == columnar.KindDouble || stated.Kind == columnar.KindString) {
		return stated
	}
	const usualScale = 18 // Spark's, for a decimal of which it knows nothing
	whole := max(precision-scale, 0)
	kept := min(max(scale, 0), max(usualScale, columnar.MaxPrecision-whole))
	return columnar.Decimal(min(whole+kept, columnar.MaxPrecision), kept)
}

// Decimals returns n decimals of a scale as a flat vector of a type from [DecimalType]. For each row, bigEndian gives
// the unscaled value in two's complement.
func Decimals(a *columnar.Arena, n int, bigEndian func(row int) []byte, scale int, t *columnar.Type) (*columnar.Vector, error) {
	out := columnar.NewBuilder(t)
	up, down := powerOfTen(max(t.Scale-scale, 0)), powerOfTen(max(scale-t.Scale, 0))
	var unscaled, rescaled, rest big.Int
	exact := func() *big.Rat { // of the current row
		return new(big.Rat).SetFrac(new(big.Int).Mul(&unscaled, powerOfTen(max(-scale, 0))), powerOfTen(max(scale, 0)))
	}
	for row := range n {
		digits := bigEndian(row)
		if len(digits) > MaxDigits {
			return nil, fmt.Errorf("a decimal has more than %d digits", MaxDigits)
		}
		setSigned(&unscaled, digits)
		switch t.Kind {
		case columnar.KindString:
			out.AppendText(exact().FloatString(scale))
		case columnar.KindDouble:
			nearest, _ := exact().Float64()
			columnar.Append(out, nearest)
		default:
			rescaled.QuoRem(rescaled.Mul(&unscaled, up), down, &rest)
			x, ok := toInt128(&rescaled)
			if !ok || rest.Sign() != 0 || !x.Fits(t.Precision) {
				return nil, fmt.Errorf("%.100s has digits that %v cannot hold; state the column as another decimal, as double, or as string",
					exact().FloatString(scale), t)
			}
			if t.Storage() == columnar.StoreInt64 {
				columnar.Append(out, x.Int64())
			} else {
				columnar.Append(out, x)
			}
		}
	}
	return out.Vector(a), nil
}

func powerOfTen(exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(exponent)), nil)
}

func setSigned(x *big.Int, bigEndian []byte) {
	x.SetBytes(bigEndian)
	if len(bigEndian) > 0 && bigEndian[0] >= 0x80 {
		x.Sub(x, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bigEndian))))
	}
}

func toInt128(x *big.Int) (decimal.Int128, bool) {
	var magnitude [16]byte
	if x.BitLen() >= 8*len(magnitude) {
		return decimal.Int128{}, false
	}
	x.FillBytes(magnitude[:])
	result := decimal.Int128{Hi: int64(binary.BigEndian.Uint64(magnitude[:])), Lo: binary.BigEndian.Uint64(magnitude[8:])}
	if x.Sign() < 0 {
		result = decimal.Int128{}.Sub(result)
	}
	return result, true
}
