package simplify

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// orientComparison puts a constant on the right, where other rules and scans look
// for it, and drops a comparison with true.
//
//	5 < x  =>  x > 5
func (s *Simplifier) orientComparison(call *expr.Call) expr.Expr {
	if rewrite.AsComparison(call) == nil {
		return call
	}
	left, right := call.Args[0], call.Args[1]
	_, leftConstant := left.(*expr.Literal)
	_, rightConstant := right.(*expr.Literal)
	switch {
	case leftConstant && !rightConstant:
		return s.Call(rewrite.Mirrored(call.Name), right, left)
	case call.Name == "=" && rewrite.IsBool(right, true):
		return left
	case call.Name == "<=>" && rewrite.IsNull(right):
		return s.Call("isnull", left)
	default:
		return call
	}
}

// unwrapCast compares a column in its own type, so that a scan can use its
// statistics and dictionary. The constant must survive the trip there and back.
//
//	CAST(i AS BIGINT) > 5L  =>  i > 5
func (s *Simplifier) unwrapCast(call *expr.Call) expr.Expr {
	test, constant := rewrite.AsConstantTest(call)
	if test == nil {
		return call
	}
	cast := rewrite.AsCall(call.Args[0], "cast")
	if cast == nil || !keepsOrder(cast.Args[0].Type(), cast.DataType) {
		return call
	}
	operand, target := cast.Args[0], cast.Args[0].Type()
	if call.Name == "in" {
		target = columnar.Array(target)
	}
	narrow := s.convert(constant, target)
	if narrow == nil {
		return call
	}
	if back := s.convert(narrow, constant.Type()); back == nil || !expr.Equal(back, constant) {
		return call
	}
	if call.Name == "in" {
		return s.Call("in", appendCandidates([]expr.Expr{operand}, narrow)...)
	}
	return s.Call(call.Name, operand, narrow)
}

// convert returns a constant as another type, or nil if it does not fit.
func (s *Simplifier) convert(constant *expr.Literal, to *columnar.Type) *expr.Literal {
	cast, err := s.Binder.Cast(constant, to)
	if err != nil {
		return nil
	}
	converted, _ := s.fold(cast).(*expr.Literal)
	return converted
}

// keepsOrder reports whether a cast never fails and maps a < b to cast(a) < cast(b).
func keepsOrder(from, to *columnar.Type) bool {
	switch {
	case from.IsInteger() && to.IsInteger():
		return from.Width() < to.Width()
	case to.Kind == columnar.KindDecimal:
		from = coerce.AsDecimal(from)
		return from.Kind == columnar.KindDecimal && from.Scale <= to.Scale && from.Precision-from.Scale <= to.Precision-to.Scale
	case to.Kind == columnar.KindDouble:
		return from.Kind == columnar.KindFloat || from.IsInteger() && from.Kind != columnar.KindBigInt
	default:
		return from.Kind == columnar.KindDate && to.Kind == columnar.KindTimestampNTZ
	}
}

// gatherEqualities turns the equalities on one operand into a single test.
//
//	x = 1 OR y > 0 OR x IN (2, 3)  =>  x IN (1, 2, 3) OR y > 0
func (s *Simplifier) gatherEqualities(j *expr.Junction) expr.Expr {
	if !j.Or {
		return j
	}
	var operands expr.Index
	var places []int         // of each operand's first test among terms
	var tests [][]*expr.Call // of each operand
	var terms []expr.Expr
	for _, term := range j.Terms {
		test, _ := rewrite.AsConstantTest(term)
		if test == nil || test.Name != "=" && test.Name != "in" || test.Args[0].Type().IsNested() {
			terms = append(terms, term)
		} else if i := operands.Add(test.Args[0]); i < len(tests) {
			tests[i] = append(tests[i], test)
		} else {
			places, tests, terms = append(places, len(terms)), append(tests, []*expr.Call{test}), append(terms, term)
		}
	}
	if len(terms) == len(j.Terms) {
		return j
	}
	for i, group := range tests {
		if len(group) > 1 {
			terms[places[i]] = s.anyOf(group)
		}
	}
	return junction(true, terms)
}

// anyOf returns the IN that passes where any of the tests of one operand does.
func (s *Simplifier) anyOf(tests []*expr.Call) expr.Expr {
	args := []expr.Expr{tests[0].Args[0]}
	for _, test := range tests {
		if test.Name == "in" {
			args = appendCandidates(args, test.Args[1].(*expr.Literal))
		} else {
			args = append(args, test.Args[1])
		}
	}
	return s.Call("in", args...)
}

// appendCandidates adds each element of a constant array.
func appendCandidates(list []expr.Expr, array *expr.Literal) []expr.Expr {
	for elements, i, end := array.Value.List(0); i < end; i++ {
		list = append(list, &expr.Literal{Value: elements.Scalar(i)})
	}
	return list
}
