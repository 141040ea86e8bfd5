package loop

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

// Quantity is a parameter whose values are summarized as doubles, and given back in their own type.
func Quantity(name string) function.Param {
	return function.Matching(name, "a number, date, timestamp or interval", func(t *columnar.Type) bool {
		return t.IsNumeric() || t.IsDatetime() && !t.IsNanoTimestamp() || t.IsInterval()
	}, columnar.Double)
}

// InDoubleOrInteger makes a quantity a double, unless it is stored as a plain integer.
func InDoubleOrInteger(s *function.Site, quantity expr.Expr) expr.Expr {
	if quantity.Type().IsNumeric() && !quantity.Type().IsInteger() {
		return s.Cast(quantity, columnar.Double)
	}
	return quantity
}

// FromDoubles returns quantities in a type that [InDoubleOrInteger] gave. Integers are cut toward zero.
func FromDoubles(a *columnar.Arena, t *columnar.Type, doubles []float64) *columnar.Vector {
	if t.Kind == columnar.KindDouble {
		return columnar.Of(a, t, doubles)
	}
	integers := columnar.Alloc[int64](a, len(doubles))
	for i, x := range doubles {
		integers[i] = int64(x)
		if x >= math.MaxInt64 {
			integers[i] = math.MaxInt64
		}
	}
	return IntegerResult(&kernel.Call{Arena: a, Type: t, Len: len(integers)}, integers, nil)
}
