package grouping

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/cost"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

const (
	// manyShifts is how many sums over one value cost more than the three aggregates that replace them.
	manyShifts = 3
	// largeGroup is how many rows repay a group's extra arithmetic.
	largeGroup = 64
)

// wideInteger holds any bigint, and its sums cannot overflow.
var wideInteger = columnar.Decimal(20, 0)

// ShareShiftedSums answers many sums of one integer plus a constant from one sum of that integer.
//
//	sum(x + 1), sum(x + 2), ...  =>  sum(x) + count(x) * ((max(x) + 1) - max(x)), ...
//
// The addition is kept, on the extreme value, so that it overflows just when that of some row would.
func ShareShiftedSums(b *rewrite.Builder, model *cost.Model, root logical.Plan) logical.Plan {
	return rewrite.Bottom(func(a *logical.Aggregate) logical.Plan {
		shifts := commonShifts(a.Aggregates)
		if len(shifts) == 0 || len(a.Keys) > 0 && model.Rows(a.Input) < largeGroup*model.Rows(a) {
			return a
		}
		shared := sharedAggregates{Builder: b, node: *a}
		shared.node.Aggregates = nil
		items := expr.List(a.Output())
		for i, item := range a.Aggregates {
			if s, ok := shifts[i]; ok {
				items[len(items)-len(a.Aggregates)+i] = rewrite.As(shared.sumOf(s), expr.Output(item))
			} else {
				shared.node.Aggregates = append(shared.node.Aggregates, item)
			}
		}
		return rewrite.Project(items, &shared.node)
	})(root)
}

// A shift is an integer plus or minus a constant.
type shift struct {
	operator string
	value    expr.Expr
	constant *expr.Literal
}

// summedShift returns the shift that f sums, if it does.
func summedShift(f *expr.Aggregate) (s shift, ok bool) {
	if f.Name != "sum" || f.Variant != "" || f.Distinct || f.Filter != nil || expr.IsVolatile(f) {
		return s, false
	}
	call := rewrite.AsCall(f.Args[0], "+", "-")
	if call == nil || !call.Type().IsInteger() {
		return s, false
	}
	value, other := call.Args[0], call.Args[1]
	if _, isConstant := value.(*expr.Literal); isConstant && call.Name == "+" {
		value, other = other, value
	}
	constant, ok := other.(*expr.Literal)
	return shift{call.Name, value, constant}, ok && !constant.IsNull()
}

// commonShifts finds, by their positions, the sums of the values that are shifted many times.
func commonShifts(aggregates []expr.Expr) map[int]shift {
	var values expr.Index
	shifts, counts := map[int]shift{}, map[int]int{}
	for i, item := range aggregates {
		if s, ok := summedShift(rewrite.Function(item)); ok {
			shifts[i] = s
			values.Add(s.value)
			counts[values.Find(s.value)]++
		}
	}
	for i, s := range shifts {
		if counts[values.Find(s.value)] < manyShifts {
			delete(shifts, i)
		}
	}
	return shifts
}

// sharedAggregates adds each distinct function to an Aggregate once.
type sharedAggregates struct {
	*rewrite.Builder
	node    logical.Aggregate
	calls   expr.Index
	columns []*expr.Attribute
}

func (s *sharedAggregates) column(function string, arg expr.Expr) expr.Expr {
	call := s.Call(function, arg)
	if s.calls.Find(call) < 0 {
		definition, column := rewrite.Define(call, function)
		s.calls.Add(call)
		s.node.Aggregates, s.columns = append(s.node.Aggregates, definition), append(s.columns, column)
	}
	return s.columns[s.calls.Find(call)]
}

func (s *sharedAggregates) sumOf(by shift) expr.Expr {
	nearestToOverflow := "max"
	if isNegative := by.constant.Value.Int64(0) < 0; isNegative == (by.operator == "+") {
		nearestToOverflow = "min"
	}
	extreme := s.column(nearestToOverflow, by.value)
	step := s.Call("-", s.widened(s.Call(by.operator, extreme, by.constant)), s.widened(extreme))
	total := s.Call("+", s.column("sum", s.widened(by.value)), s.Call("*", s.column("count", by.value), step))
	// Unlike a cast, div overflows with the condition of a sum.
	return s.Call("div", total, expr.IntLiteral(columnar.Int, 1))
}

func (s *sharedAggregates) widened(e expr.Expr) expr.Expr {
	wide, err := s.Binder.Cast(e, wideInteger)
	s.Fail(err)
	return wide
}
