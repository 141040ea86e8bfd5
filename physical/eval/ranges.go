package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/simd"
)

// A Comparison is a test of an expression against a constant that is not null.
type Comparison struct {
	Subject expr.Expr
	// Op is "=", "<", "<=", ">" or ">=", with the subject on its left.
	Op    string
	Value *columnar.Vector
}

var mirrored = map[string]string{"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// AsComparison recognises a Comparison, written either way round.
func AsComparison(e expr.Expr) (Comparison, bool) {
	call, ok := e.(*expr.Call)
	if !ok || mirrored[call.Name] == "" {
		return Comparison{}, false
	}
	for i, op := range []string{call.Name, mirrored[call.Name]} {
		if constant, ok := call.Args[1-i].(*expr.Literal); ok && !constant.IsNull() {
			return Comparison{call.Args[i], op, constant.Value}, true
		}
	}
	return Comparison{}, false
}

// FuseRanges merges the conjuncts that bound one column into a test that reads
// the column once.
//
//	x >= 5 AND y = 1 AND x < 9  =>  within[5..8](x) AND y = 1
func FuseRanges(conjuncts []expr.Expr) []expr.Expr {
	type seen struct {
		at     int
		lo, hi int64
	}
	ranges := map[expr.ID]seen{}
	var fused []expr.Expr
	for _, term := range conjuncts {
		column, lo, hi := bounds(term)
		if column == nil {
			fused = append(fused, term)
			continue
		}
		r, again := ranges[column.ID]
		if again {
			r.lo, r.hi = max(r.lo, lo), min(r.hi, hi)
			fused[r.at] = within(column, r.lo, r.hi)
		} else {
			r, fused = seen{len(fused), lo, hi}, append(fused, term)
		}
		ranges[column.ID] = r
	}
	return fused
}

// bounds returns the inclusive range that term confines a column of 32 or 64
// bits to, or a nil column.
func bounds(term expr.Expr) (column *expr.Attribute, lo, hi int64) {
	test, _ := AsComparison(term)
	column, ok := test.Subject.(*expr.Attribute)
	if !ok || !slices.Contains([]columnar.Storage{columnar.StoreInt32, columnar.StoreInt64}, column.DataType.Storage()) {
		return nil, 0, 0
	}
	switch x := test.Value.Int64(0); {
	case test.Op == "=":
		return column, x, x
	case test.Op == "<=":
		return column, math.MinInt64, x
	case test.Op == ">=":
		return column, x, math.MaxInt64
	case test.Op == "<" && x > math.MinInt64:
		return column, math.MinInt64, x - 1
	case test.Op == ">" && x < math.MaxInt64:
		return column, x + 1, math.MaxInt64
	default:
		return nil, 0, 0
	}
}

func within(column *expr.Attribute, lo, hi int64) expr.Expr {
	test := kernel.Unary(func(out []bool, x []int64) { simd.Between64(out, x, lo, hi) })
	if column.DataType.Storage() == columnar.StoreInt32 {
		if lo, hi = max(lo, math.MinInt32), min(hi, math.MaxInt32); lo > hi {
			lo, hi = 1, 0
		}
		test = kernel.Unary(func(out []bool, x []int32) { simd.Between32(out, x, int32(lo), int32(hi)) })
	}
	return &expr.Call{
		Name: "within", Variant: fmt.Sprint(lo, "..", hi), Args: []expr.Expr{column}, DataType: columnar.Boolean, Kernel: test,
	}
}
