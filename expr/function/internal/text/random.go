package text

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/random"
	"github.com/glintdf/glint/expr/kernel"
)

var randstr = &function.Func{
	Name:    "randstr",
	Params:  []function.Param{function.Int("length"), function.BigInt("seed").Optional()},
	Doc:     "A random string of digits and ASCII letters.",
	Example: function.Example{SQL: "randstr(3, 0)", Want: "ceV"},
	Bind: func(s *function.Site) expr.Expr {
		n := int(s.Constant(s.Args[0]).Int64(0))
		if n < 0 {
			return s.Fail("INVALID_PARAMETER_VALUE.LENGTH", "The length of randstr cannot be %d.", n)
		}
		draw := random.Draw{Type: columnar.String, Steps: uint64(n), Run: func(c *kernel.Call, rows *random.Rows) *columnar.Vector {
			const alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
			return writeSized(c, func(int) int { return n }, func(dst []byte, row int) []byte {
				source := rows.At(row)
				for range n {
					i := int(int32(source.Bits(32))) % len(alphabet)
					dst = append(dst, alphabet[max(i, -i)])
				}
				return dst
			})
		}}
		return draw.Bind(s, 1, expr.IntLiteral(columnar.Int, int64(n)))
	},
}
