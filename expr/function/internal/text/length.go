package text

import (
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
)

var length = &function.Func{
	Name:    "length",
	Aliases: []string{"len", "char_length", "character_length"},
	Params:  []function.Param{stringOrBinary("str")},
	Doc:     "The number of characters in a string, or of bytes in a binary.",
	Example: function.Example{SQL: "length('naïve')", Want: "5"},
	Bind: function.Returns(columnar.Int, texts.Total(func(c *kernel.Call) *columnar.Vector {
		v := c.Arg(0)
		out, lengths := kernel.Result[int32](c)
		if byteLengths(lengths, columnar.Values[columnar.View](v)); v.Type.Kind == columnar.KindString {
			texts.NewLayout(c.Arena, v).Shorten(lengths, v.Buffers)
		}
		return out
	})),
}

var octetLength = &function.Func{
	Name:    "octet_length",
	Params:  length.Params,
	Doc:     "The number of bytes in a string or binary.",
	Example: function.Example{SQL: "octet_length('naïve')", Want: "6"},
	Bind:    function.Returns(columnar.Int, kernel.Unary(byteLengths)),
}

var bitLength = &function.Func{
	Name:    "bit_length",
	Params:  length.Params,
	Doc:     "The number of bits in a string or binary.",
	Example: function.Example{SQL: "bit_length('ab')", Want: "16"},
	Bind:    function.Returns(columnar.Int, texts.Measure(func(s string) int32 { return int32(8 * len(s)) })),
}

func byteLengths(out []int32, views []columnar.View) {
	for i, view := range views[:len(out)] {
		out[i] = int32(view.Len())
	}
}

var ascii = &function.Func{
	Name:    "ascii",
	Params:  oneString,
	Doc:     "The code point of the first character, or 0 for an empty string.",
	Example: function.Example{SQL: "ascii('Abc')", Want: "65"},
	Bind: function.Returns(columnar.Int, texts.Measure(func(s string) int32 {
		for _, r := range s {
			return r
		}
		return 0
	})),
}

var chr = &function.Func{
	Name:    "chr",
	Aliases: []string{"char"},
	Params:  []function.Param{function.BigInt("code")},
	Doc:     "The character whose code point is code modulo 256, or an empty string if code is negative.",
	Example: function.Example{SQL: "chr(65)", Want: "A"},
	Bind: function.Returns(columnar.String, kernel.Unary(func(out []columnar.View, codes []int64) {
		var char [utf8.UTFMax]byte
		for i, code := range codes {
			size := utf8.EncodeRune(char[:], rune(byte(code))) * columnar.Bit(code >= 0)
			out[i] = columnar.InlineView(columnar.AsText(char[:size]))
		}
	})),
}
