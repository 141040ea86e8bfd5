package rewrite

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
)

// AsCall returns e if it calls one of the named built-in functions, and otherwise nil. A program's own function of that
// name has a variant.
func AsCall(e expr.Expr, names ...string) *expr.Call {
	if call, ok := e.(*expr.Call); ok && call.Variant == "" && slices.Contains(names, call.Name) {
		return call
	}
	return nil
}

// AsComparison returns e if it is =, <=>, <, <=, > or >=, and otherwise nil.
func AsComparison(e expr.Expr) *expr.Call { return AsCall(e, "=", "<=>", "<", "<=", ">", ">=") }

// Mirrored returns the comparison that has the same result with its operands swapped.
func Mirrored(operator string) string {
	switch operator {
	case "<":
		return ">"
	case "<=":
		return ">="
	case ">":
		return "<"
	case ">=":
		return "<="
	default:
		return operator
	}
}

// AsConstantTest takes apart a comparison or an IN whose second operand is a
// constant. For any other expression the call is nil.
func AsConstantTest(e expr.Expr) (call *expr.Call, constant *expr.Literal) {
	if call = AsComparison(e); call == nil {
		call = AsCall(e, "in")
	}
	if call != nil {
		if constant, ok := call.Args[1].(*expr.Literal); ok {
			return call, constant
		}
	}
	return nil, nil
}

// IsBool reports whether e is the constant true or false that is asked for.
func IsBool(e expr.Expr, value bool) bool {
	literal, ok := e.(*expr.Literal)
	return ok && literal.Type().Kind == columnar.KindBoolean && !literal.IsNull() && columnar.At[bool](literal.Value, 0) == value
}

// IsNull reports whether e is a constant null.
func IsNull(e expr.Expr) bool {
	literal, ok := e.(*expr.Literal)
	return ok && literal.IsNull()
}

// NeverTrue reports whether e is the constant false or null.
func NeverTrue(e expr.Expr) bool { return IsNull(e) || IsBool(e, false) }

// IsTrivial reports whether e costs nothing to compute again.
func IsTrivial(e expr.Expr) bool {
	switch e := e.(type) {
	case *expr.Attribute, *expr.Literal:
		return true
	case *expr.GetField:
		return IsTrivial(e.Input)
	default:
		return false
	}
}

// Size returns the number of nodes in e, counting no further than just past limit.
func Size(e expr.Expr, limit int) int {
	size := 0
	tree.Exists(e, func(expr.Expr) bool {
		size++
		return size > limit
	})
	return size
}

// Reads reports whether e, which may be nil, reads any of the columns.
func Reads(e expr.Expr, columns expr.IDSet) bool {
	return e != nil && tree.Exists(e, func(e expr.Expr) bool {
		column, ok := e.(*expr.Attribute)
		return ok && columns[column.ID]
	})
}

// IsPinned reports whether e must be evaluated on just the rows that it is written over.
func IsPinned(e expr.Expr) bool { return e != nil && (expr.NeedsGuard(e) || expr.IsVolatile(e)) }

// Implied returns a condition that e implies, which reads only the given columns
// and cannot fail; or nil if it finds none.
//
//	(a = 1 AND x = 2) OR (a = 3 AND x = 4)  =>  a = 1 OR a = 3
func Implied(e expr.Expr, columns expr.IDSet) expr.Expr {
	junction, ok := e.(*expr.Junction)
	if !ok {
		if columns.Covers(e) && !expr.CanFail(e) && !expr.IsVolatile(e) {
			return e
		}
		return nil
	}
	terms := make([]expr.Expr, len(junction.Terms))
	for i, term := range junction.Terms {
		if terms[i] = Implied(term, columns); terms[i] == nil && junction.Or {
			return nil
		}
	}
	if junction.Or {
		return expr.Disjunction(terms...)
	}
	return expr.Conjunction(terms...)
}

// IsColumn reports whether e is a bare column.
func IsColumn(e expr.Expr) bool {
	_, ok := e.(*expr.Attribute)
	return ok
}

// Together returns a node with the given children, for asking about them all at once.
// It is not for evaluating.
func Together[E expr.Expr](list []E) expr.Expr { return &expr.Junction{Terms: expr.List(list)} }

// IndexOf returns the distinct expressions of a list.
func IndexOf(list []expr.Expr) *expr.Index {
	index := &expr.Index{}
	for _, e := range list {
		index.Add(e)
	}
	return index
}

// Common returns the expressions of the first list that all the others have too.
func Common(lists [][]expr.Expr) []expr.Expr {
	common := lists[0]
	for _, list := range lists[1:] {
		if len(common) == 0 {
			break
		}
		index := IndexOf(list)
		common = Where(common, func(e expr.Expr) bool { return index.Find(e) >= 0 })
	}
	return common
}

// Without returns the expressions of a list that are not in the index.
func Without(list []expr.Expr, index *expr.Index) []expr.Expr {
	return Where(list, func(e expr.Expr) bool { return index.Find(e) < 0 })
}
