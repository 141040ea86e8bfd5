// Package text declares the functions on strings and binaries.
package text

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
)

// Family lists the string functions.
var Family = function.Family{Name: "string", Funcs: []*function.Func{
	length, octetLength, bitLength, ascii, chr,
	upper, lower, initcap,
	substring, left, right, overlay, substringIndex, splitPart,
	trim, ltrim, rtrim, btrim,
	concat, concatWS, elt, reverse,
	repeat, space, lpad, rpad, randstr,
	instr, locate, findInSet,
	replace, translate, mask, quote,
	levenshtein, soundex, luhnCheck, sentences,
	encode, decode, isValidUTF8, makeValidUTF8, validateUTF8, tryValidateUTF8,
	toBase64, unbase64, strictUnbase64, toBinary, tryToBinary,
	formatString, formatNumber,
}}

var oneString = []function.Param{function.String("str")}

func stringOrBinary(name string) function.Param {
	return function.Typed(name, columnar.String, columnar.Binary)
}

// alike leaves the arguments as they are if they are all binary, and otherwise
// makes them all strings.
func alike(s *function.Site, args ...expr.Expr) ([]expr.Expr, *columnar.Type) {
	t := columnar.Binary
	if slices.ContainsFunc(args, func(e expr.Expr) bool { return e.Type().Kind != columnar.KindBinary }) {
		t = columnar.String
	}
	converted := make([]expr.Expr, len(args))
	for i, arg := range args {
		if arg.Type().IsNested() {
			s.Mismatch("%s must be a string or binary, but is %s", arg, arg.Type())
		}
		converted[i] = s.Cast(arg, t)
	}
	return converted, t
}

// optional returns argument i, or a default if it was left out.
func optional(s *function.Site, i int, otherwise expr.Expr) expr.Expr {
	if i < len(s.Args) {
		return s.Args[i]
	}
	return otherwise
}

func integer(n int) expr.Expr { return expr.IntLiteral(columnar.Int, int64(n)) }

// A unit is what positions count: the characters of a string, or the bytes of a binary.
type unit struct{ bytes bool }

func unitOf(t *columnar.Type) unit { return unit{bytes: t.Kind == columnar.KindBinary} }

func (u unit) count(s string) int {
	if u.bytes {
		return len(s)
	}
	return texts.Count(s)
}

func (u unit) skip(s string, n int) int {
	if u.bytes {
		return min(max(n, 0), len(s))
	}
	return texts.Skip(s, n)
}
