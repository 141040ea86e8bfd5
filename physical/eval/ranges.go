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

// A Range is a test of a column that is stored as integers: whether it is from Lo to Hi, or else Outside of that.
type Range struct {
	Column  *expr.Attribute
	Lo, Hi  int64
	Outside bool
}

// FuseRanges merges the conjuncts that bound one column into a test that reads
// the column once.
//
//	x >= 5 AND y = 1 AND x < 9  =>  within[5..8](x) AND y = 1
func FuseRanges(conjuncts []expr.Expr) []expr.Expr {
	fused, _ := Ranges(conjuncts)
	return fused
}

// Ranges is FuseRanges, and also says which Range each result is. The others get one with no column.
func Ranges(conjuncts []expr.Expr) (fused []expr.Expr, ranges []Range) {
	for _, term := range conjuncts {
		r := asRange(term)
		at := slices.IndexFunc(ranges, r.fusesWith)
		if at < 0 {
			fused, ranges = append(fused, term), append(ranges, r)
			continue
		}
		r.Lo, r.Hi = max(r.Lo, ranges[at].Lo), min(r.Hi, ranges[at].Hi)
		fused[at], ranges[at] = within(r.Column, r.Lo, r.Hi), r
	}
	return fused, ranges
}

func (r Range) fusesWith(other Range) bool {
	return r.Column != nil && other.Column != nil && r.Column.ID == other.Column.ID &&
		!r.Outside && !other.Outside && r.Column.DataType.Width() >= 4
}

func asRange(term expr.Expr) Range {
	if call, ok := term.(*expr.Call); ok && call.Name == "not" && call.Variant == "" { // A program's own function has a variant.
		r := asRange(call.Args[0])
		r.Outside = !r.Outside
		return r
	}
	test, _ := AsComparison(term)
	column, ok := test.Subject.(*expr.Attribute)
	if !ok || !column.DataType.Storage().IsInteger() || !test.Value.Type.Storage().IsInteger() {
		return Range{}
	}
	r := Range{Column: column, Lo: math.MinInt64, Hi: math.MaxInt64}
	switch x := test.Value.Int64(0); {
	case test.Op == "=":
		r.Lo, r.Hi = x, x
	case test.Op == "<=":
		r.Hi = x
	case test.Op == ">=":
		r.Lo = x
	case test.Op == "<" && x > math.MinInt64:
		r.Hi = x - 1
	case test.Op == ">" && x < math.MaxInt64:
		r.Lo = x + 1
	default:
		return Range{}
	}
	return r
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
