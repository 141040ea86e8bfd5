package maths

import (
	"encoding/hex"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

const (
	minRadix = 2
	maxRadix = 36
)

var radix = []*function.Func{
	{
		Name: "bin", Params: []function.Param{function.BigInt("n")},
		Doc:     "The binary digits of a bigint, in two's complement.",
		Example: function.Example{SQL: "bin(13)", Want: "1101"},
		Bind:    function.Returns(columnar.String, inRadix(2)),
	},
	{
		Name: "hex", Params: []function.Param{function.Typed("x", columnar.BigInt, columnar.Binary, columnar.String)},
		Doc:     "The hexadecimal digits of a bigint, or of the bytes of a string or binary value.",
		Example: function.Example{SQL: "hex(255)", Want: "FF"},
		Bind: func(s *function.Site) expr.Expr {
			if s.Args[0].Type().Kind == columnar.KindBigInt {
				return s.Apply(columnar.String, inRadix(16), s.Args...)
			}
			return s.Apply(columnar.String, &kernel.Scalar{Infallible: true, Run: encodeHex}, s.Args...)
		},
	},
	{
		Name: "unhex", Params: []function.Param{function.String("digits")},
		Doc:     "The bytes that hexadecimal digits spell; null if there is any other character.",
		Example: function.Example{SQL: "unhex('746561')", Want: "tea"},
		Bind:    function.Returns(columnar.Binary, &kernel.Scalar{Infallible: true, Run: decodeHex}),
	},
	{
		Name: "conv", Params: []function.Param{function.String("digits"), function.Int("from"), function.Int("to")},
		Doc:     "A 64-bit number rewritten from one base to another. It is unsigned unless the new base is negative.",
		Example: function.Example{SQL: "conv('ff', 16, 2)", Want: "11111111"},
		Bind:    function.Returns(columnar.String, &kernel.Scalar{Run: convertRadix}),
	},
}

func inRadix(base int) *kernel.Scalar {
	return loop.Print(func(dst []byte, n int64) []byte { return upper(strconv.AppendUint(dst, uint64(n), base)) })
}

// upper capitalises the letters among digits, in place.
func upper(digits []byte) []byte {
	for i, c := range digits {
		digits[i] = c &^ (c & 0x40 >> 1)
	}
	return digits
}

func encodeHex(c *kernel.Call) *columnar.Vector {
	out, values, text := c.TextResult(), c.Texts(0), loop.Scratch(c)
	for row := range c.Len {
		text = hex.AppendEncode(text[:0], columnar.AsBytes(values.At(row)))
		out.SetBytes(row, upper(text))
	}
	return out.Vector()
}

func decodeHex(c *kernel.Call) *columnar.Vector {
	out, values, padded, decoded := c.TextResult(), c.Texts(0), loop.Scratch(c), loop.Scratch(c)
	for row := range c.Len {
		digits := columnar.AsBytes(values.At(row))
		if len(digits)%2 == 1 {
			padded = append(append(padded[:0], '0'), digits...)
			digits = padded
		}
		var err error
		if decoded, err = hex.AppendDecode(decoded[:0], digits); err != nil {
			c.SetNull(row)
		}
		out.SetBytes(row, decoded)
	}
	return out.Vector()
}

func convertRadix(c *kernel.Call) *columnar.Vector {
	out, values, text := c.TextResult(), c.Texts(0), loop.Scratch(c)
	fromBases, toBases := loop.Arg[int32](c, 1), loop.Arg[int32](c, 2)
	for row := range c.Len {
		digits, from, to := strings.Trim(values.At(row), " "), int(fromBases.At(row)), int(toBases.At(row))
		base := max(to, -to)
		if digits == "" || min(from, base) < minRadix || max(from, base) > maxRadix {
			c.SetNull(row)
			continue
		}
		digits, negative := strings.CutPrefix(digits, "-")
		n, ok := leadingNumber(digits, uint64(from))
		if !ok {
			loop.Fail(c, row, func(c *kernel.Call, row int) error {
				return sqlerr.New(sqlerr.ArithmeticOverflow, "%s in base %d does not fit 64 bits.", loop.Text(c, 0, row), from)
			})
		}
		switch text = text[:0]; {
		case to < 0 && n > math.MaxInt64:
			text, n = append(text, '-'), -n
		case to < 0 && negative:
			text = append(text, '-')
		case negative && n > math.MaxInt64:
			n = math.MaxUint64
		case negative:
			n = -n
		}
		out.SetBytes(row, upper(strconv.AppendUint(text, n, base)))
	}
	return out.Vector()
}

// leadingNumber reads up to the first character that is no digit in the base, and reports whether the number fits.
func leadingNumber(text string, base uint64) (n uint64, ok bool) {
	for _, c := range []byte(text) {
		digit := uint64(c - '0')
		if digit > 9 {
			digit = uint64((c|0x20)-'a') + 10
		}
		if digit >= base {
			break
		}
		high, low := bits.Mul64(n, base)
		if n = low + digit; high != 0 || n < low {
			return 0, false
		}
	}
	return n, true
}
