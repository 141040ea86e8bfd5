package aggregate

import (
	"fmt"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
)

var fractionParam = function.Typed("fraction", columnar.Double, listOfDoubles)

// fractions are the percentiles that a call asks for.
type fractions struct {
	values  []float64
	asArray bool
	// elem is the type of each result: double, or one with integer storage.
	elem *columnar.Type
}

func fractionsOf(s *function.Site, arg expr.Expr) fractions {
	v := s.Constant(arg)
	f := fractions{asArray: v.Type.IsNested()}
	if f.asArray && !v.IsNull(0) {
		v = v.Elements(nil)
	}
	for i := range v.Len {
		if v.IsNull(i) || !(0 <= columnar.At[float64](v, i) && columnar.At[float64](v, i) <= 1) {
			s.Mismatch("a fraction must be between 0 and 1")
			break
		}
		f.values = append(f.values, columnar.At[float64](v, i))
	}
	return f
}

func (f *fractions) String() string {
	if !f.asArray && len(f.values) == 1 {
		return fmt.Sprint(f.values[0])
	}
	return fmt.Sprint(f.values)
}

func (f *fractions) resultType() *columnar.Type {
	if f.asArray {
		return columnar.Array(f.elem)
	}
	return f.elem
}

// results returns the percentiles of n groups. compute sets those of one, and
// reports whether it has any values.
func (f *fractions) results(a *columnar.Arena, n int, compute func(out []float64, g int) bool) *columnar.Vector {
	k, valid := len(f.values), a.AllValid(n)
	doubles, offsets := columnar.Zeros[float64](a, n*k), columnar.Zeros[int32](a, n+1)
	for g := range n {
		if offsets[g+1] = int32((g + 1) * k); k == 0 || !compute(doubles[g*k:][:k], g) {
			valid.Clear(g)
		}
	}
	out := loop.FromDoubles(a, f.elem, doubles)
	if f.asArray {
		out = columnar.NewList(a, f.resultType(), offsets, out)
	}
	return out.Masked(a, valid)
}

// asDoubles returns the values of a vector of doubles, or with integer storage.
func asDoubles(a *columnar.Arena, v *columnar.Vector) []float64 {
	if v.Type.Kind == columnar.KindDouble {
		return columnar.Values[float64](v.Flatten(a))
	}
	doubles := columnar.Alloc[float64](a, v.Len)
	for i, x := range v.Int64s(a) {
		doubles[i] = float64(x)
	}
	return doubles
}
