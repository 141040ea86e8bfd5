package text

import (
	"encoding/base64"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

var toBase64 = &function.Func{
	Name:    "base64",
	Params:  []function.Param{function.Typed("bin", columnar.Binary)},
	Doc:     "The bytes in Base64, in lines of 76 characters.",
	Example: function.Example{SQL: "base64('Glint')", Want: "R2xpbnQ="},
	Bind: function.Returns(columnar.String, texts.Mapper(func(dst []byte, s string) []byte {
		const bytesPerLine = 57
		for ; len(s) > bytesPerLine; s = s[bytesPerLine:] {
			dst = append(base64.StdEncoding.AppendEncode(dst, columnar.AsBytes(s[:bytesPerLine])), "\r\n"...)
		}
		return base64.StdEncoding.AppendEncode(dst, columnar.AsBytes(s))
	})),
}

var unbase64 = &function.Func{
	Name:    "unbase64",
	Params:  oneString,
	Doc:     "The bytes that Base64 text stands for. Characters outside its alphabet are skipped.",
	Example: function.Example{SQL: "string(unbase64('R2xpbnQ='))", Want: "Glint"},
	Bind:    function.Returns(columnar.Binary, &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector { return decodeBase64(c, false) }}),
}

// strictUnbase64 skips only white space, and gives null for bad text.
var strictUnbase64 = &function.Func{
	Name:   "strict_unbase64",
	Params: oneString,
	Bind:   function.Returns(columnar.Binary, texts.Total(func(c *kernel.Call) *columnar.Vector { return decodeBase64(c, true) })),
}

func decodeBase64(c *kernel.Call, strict bool) *columnar.Vector {
	var kept []byte
	return texts.Map(c, func(dst []byte, s string, row int) []byte {
		kept = kept[:0]
		for _, b := range columnar.AsBytes(s) {
			inAlphabet := b|0x20-'a' < 26 || b-'0' < 10 || b == '+' || b == '/' || b == '='
			afterPadding := len(kept) > 0 && kept[len(kept)-1] == '='
			if inAlphabet || strict && (b > ' ' || afterPadding) {
				kept = append(kept, b)
			}
		}
		encoding := base64.StdEncoding
		if len(kept)%4 != 0 {
			encoding = base64.RawStdEncoding
		}
		dst, err := encoding.AppendDecode(dst, kept)
		if err != nil && strict {
			c.SetNull(row)
		} else if err != nil {
			c.Fail(row, errConversion(s, "base64"))
		}
		return dst
	})
}

func errConversion(s, format string) error {
	return sqlerr.New("CONVERSION_INVALID_INPUT", "%.40q is not valid %s. Use try_to_binary to get null instead.", s, format)
}

var toBinary = &function.Func{
	Name:    "to_binary",
	Params:  []function.Param{function.String("str"), function.String("format").Optional()},
	Doc:     "The bytes that the string stands for in a format: 'hex' (the default), 'base64' or 'utf-8'.",
	Example: function.Example{SQL: "string(to_binary('4142'))", Want: "AB"},
	Bind: func(s *function.Site) expr.Expr {
		converted, format := bindToBinary(s)
		if converted == nil {
			return s.Mismatch("the format must be 'hex', 'base64' or 'utf-8'")
		}
		if format == "" {
			return converted
		}
		return s.Apply(columnar.Binary, &kernel.Scalar{Nulls: kernel.SeeNulls, Run: func(c *kernel.Call) *columnar.Vector {
			for i := 0; i < c.Len && c.Err == nil; i++ {
				if c.Args[0].IsNull(i) && !c.Args[1].IsNull(i) {
					c.Fail(i, errConversion(c.Args[1].Text(i), format))
				}
			}
			return c.Args[0]
		}}, converted, s.Args[0])
	},
}

var tryToBinary = &function.Func{
	Name:    "try_to_binary",
	Params:  toBinary.Params,
	Doc:     "As to_binary, but null where the string is not valid.",
	Example: function.Example{SQL: "try_to_binary('xy')", Want: "NULL"},
	Bind: func(s *function.Site) expr.Expr {
		if converted, _ := bindToBinary(s); converted != nil {
			return converted
		}
		return expr.Null(columnar.Binary)
	},
}

// bindToBinary returns a conversion that is null where it fails, or nil for an
// unknown format.
func bindToBinary(s *function.Site) (converted expr.Expr, format string) {
	name := s.Constant(optional(s, 1, expr.StringLiteral("hex")))
	if name.IsNull(0) {
		return expr.Null(columnar.Binary), ""
	}
	switch format = strings.ToLower(name.Text(0)); format {
	case "hex":
		converted = s.Call("unhex", s.Args[0])
	case "base64":
		converted = s.Call("strict_unbase64", s.Args[0])
	case "utf-8", "utf8":
		converted = s.Call("encode", s.Args[0], expr.StringLiteral("UTF-8"))
	}
	return converted, format
}
