// Package url declares the functions that take URLs apart and encode their parts.
package url

import (
	"encoding/hex"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

// Family lists the URL functions.
var Family = function.Family{Name: "url", Funcs: []*function.Func{parseURL, tryParseURL, encode, decode, tryDecode}}

var parseURL = &function.Func{
	Name:   "parse_url",
	Params: []function.Param{function.String("url"), function.String("part"), function.String("key").Optional()},
	Doc: "One part of a URL, not decoded: 'PROTOCOL', 'AUTHORITY', 'USERINFO', 'HOST', 'FILE', 'PATH', 'QUERY' or 'REF'. " +
		"With 'QUERY' and a key, that parameter's value.",
	Example: function.Example{SQL: "parse_url('https://example.com/a?page=2', 'QUERY', 'page')", Want: "2"},
	Bind:    function.Returns(columnar.String, &kernel.Scalar{Run: extractParts}),
}

var tryParseURL = &function.Func{
	Name:    "try_parse_url",
	Params:  parseURL.Params,
	Doc:     "As parse_url, but null for an invalid URL.",
	Example: function.Example{SQL: "try_parse_url('https://a b', 'HOST')", Want: "NULL"},
	Bind:    func(s *function.Site) expr.Expr { return loop.Try(s.Func.Name, parseURL.Bind(s)) },
}

func extractParts(c *kernel.Call) *columnar.Vector {
	names := c.Texts(1)
	return texts.Cut(c, func(s string, row int) (from, to int) {
		u, ok := parse(s)
		if !ok {
			loop.Fail(c, row, invalid("INVALID_URL", "is not a valid URL", "try_parse_url"))
			return 0, 0
		}
		part := u.part(names.At(row))
		if len(c.Args) > 2 {
			if part = u.parameter(c.Args[2].Text(row)); names.At(row) != "QUERY" {
				part = span{}
			}
		}
		if !part.present {
			c.SetNull(row)
		}
		return part.from, part.to
	})
}

func invalid(condition sqlerr.Condition, why, lenient string) loop.Explainer {
	return func(c *kernel.Call, row int) error {
		return sqlerr.New(condition, "%.200q %s. Use %s to get null instead.", c.Args[0].Text(row), why, lenient)
	}
}

var encode = &function.Func{
	Name:    "url_encode",
	Params:  []function.Param{function.String("str")},
	Doc:     "The string as a form sends it: + for a space, and %XX for each byte other than letters, digits and . - * _.",
	Example: function.Example{SQL: "url_encode('a b&é')", Want: "a+b%26%C3%A9"},
	Bind: function.Returns(columnar.String, texts.Mapper(func(dst []byte, s string) []byte {
		const digits = "0123456789ABCDEF"
		for _, b := range columnar.AsBytes(s) {
			switch {
			case formChars[b]:
				dst = append(dst, b)
			case b == ' ':
				dst = append(dst, '+')
			default:
				dst = append(dst, '%', digits[b>>4], digits[b&15])
			}
		}
		return dst
	})),
}

var decode = &function.Func{
	Name:    "url_decode",
	Params:  encode.Params,
	Doc:     "The string that url_encode's result stands for.",
	Example: function.Example{SQL: "url_decode('a+b%26%C3%A9')", Want: "a b&é"},
	Bind:    function.Returns(columnar.String, &kernel.Scalar{Run: decodeForms}),
}

var tryDecode = &function.Func{
	Name:    "try_url_decode",
	Params:  encode.Params,
	Doc:     "As url_decode, but null for a % without two hexadecimal digits.",
	Example: function.Example{SQL: "try_url_decode('100%')", Want: "NULL"},
	Bind:    func(s *function.Site) expr.Expr { return loop.Try(s.Func.Name, decode.Bind(s)) },
}

func decodeForms(c *kernel.Call) *columnar.Vector {
	var raw []byte
	return texts.Map(c, func(dst []byte, s string, row int) []byte {
		for raw = raw[:0]; ; s = s[1:] {
			i := strings.IndexAny(s, "%+")
			if i < 0 {
				raw = append(raw, s...)
				return texts.AppendValid(dst, columnar.AsText(raw))
			}
			if raw, s = append(raw, s[:i]...), s[i:]; s[0] == '+' {
				raw = append(raw, ' ')
			} else if b, ok := escaped(s); ok {
				raw, s = append(raw, b), s[2:]
			} else {
				loop.Fail(c, row, invalid("CANNOT_DECODE_URL", "has a % without two hexadecimal digits", "try_url_decode"))
				return dst
			}
		}
	})
}

// escaped returns the byte of the %XX that s starts with.
func escaped(s string) (byte, bool) {
	var b [1]byte
	n, _ := hex.Decode(b[:], columnar.AsBytes(s[1:min(3, len(s))]))
	return b[0], n == 1
}
