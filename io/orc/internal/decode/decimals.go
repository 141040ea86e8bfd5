package decode

import (
	"fmt"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/io/orc/internal/meta"
	"github.com/glintdf/glint/io/orc/internal/rle"
	"github.com/glintdf/glint/io/orc/internal/stream"
)

// decimals reads numbers that each have their own scale, since Java's writer drops trailing zeros.
type decimals struct {
	unscaled stream.Reader
	scales   rle.Decoder[int32]
	// short takes their place in a file that stores short decimals as integers.
	short  integers[int64]
	inRuns bool
}

func (d *decimals) open(s source) ([]seeker, error) {
	d.inRuns = s.stripe.File.ShortDecimalsInRuns && d.short.typ.Storage() == columnar.StoreInt64
	if d.inRuns {
		s.open(&d.short.data.Stream, meta.Data)
		rle.OpenIntegers(&d.short.data, true, rle.Signed) // Java's writer names the wrong version
		return []seeker{&d.short.data}, nil
	}
	s.open(&d.unscaled, meta.Data)
	openIntegers(&d.scales, s, meta.Secondary, rle.Signed)
	return []seeker{&d.unscaled, &d.scales}, nil
}

func (d *decimals) read(a *columnar.Arena, n int, selection []int32) (*columnar.Vector, error) {
	if d.inRuns {
		return d.short.read(a, n, selection)
	}
	t := d.short.typ
	numbers, err := rle.ReadVarints(a, &d.unscaled, n)
	if err != nil {
		return nil, err
	}
	scales, err := readSelected(a, &d.scales, n, selection)
	if err != nil {
		return nil, err
	}
	if values, ok := numbers.Int64s(a, selection); ok && toScale(values, scales, t) {
		narrow := columnar.Decimal(min(t.Precision, columnar.MaxNarrowPrecision), t.Scale)
		return columnar.Of(a, narrow, values).Widen(a, t), nil
	}
	v := columnar.New(a, t, len(scales))
	for i, scale := range scales {
		row := i
		if selection != nil {
			row = int(selection[i])
		}
		x, ok := numbers.Int128(row)
		if ok {
			x, ok = x.Rescale(int(scale), t.Scale)
		}
		switch {
		case !ok || !x.Fits(t.Precision):
			return nil, fmt.Errorf("a value has too many digits for %v", t)
		case t.Storage() == columnar.StoreInt64:
			columnar.Values[int64](v)[i] = x.Int64()
		default:
			columnar.Values[decimal.Int128](v)[i] = x
		}
	}
	return v, nil
}

// powersOfTen has more entries than are used, so that a masked index needs no check.
var powersOfTen = func() (powers [32]int64) {
	for i := range columnar.MaxNarrowPrecision + 1 {
		powers[i] = decimal.Pow10(i).Int64()
	}
	return powers
}()

// toScale brings values to a type's scale. It reports false unless that is plainly exact, and leaves at most 18 digits.
func toScale(values []int64, scales []int32, t *columnar.Type) bool {
	if len(values) == 0 {
		return true
	}
	leastScale, greatestScale := simd.MinMax32(scales)
	mostZeros := t.Scale - int(leastScale)
	if int(greatestScale) > t.Scale || mostZeros > columnar.MaxNarrowPrecision || t.Scale > columnar.MaxNarrowPrecision {
		return false
	}
	if mostZeros > 0 {
		if !haveDigits(values, columnar.MaxNarrowPrecision-mostZeros) {
			return false
		}
		scale, scales := int32(t.Scale), scales[:len(values)]
		for i := range values {
			values[i] *= powersOfTen[(scale-scales[i])&31]
		}
	}
	return haveDigits(values, min(t.Precision, columnar.MaxNarrowPrecision))
}

func haveDigits(values []int64, most int) bool {
	least, greatest := simd.MinMax64(values)
	return -powersOfTen[most] < least && greatest < powersOfTen[most]
}

func (d *decimals) skip(a *columnar.Arena, n int) error {
	if d.inRuns {
		return d.short.skip(a, n)
	}
	if _, err := rle.ReadVarints(a, &d.unscaled, n); err != nil {
		return err
	}
	return d.scales.Skip(n)
}

func (d *decimals) width() int64 { return 16 }
