package simplify

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// reduceJunction flattens an AND or an OR, and drops constant and repeated terms.
//
//	a AND (true AND a) AND b  =>  a AND b
func reduceJunction(j *expr.Junction) expr.Expr {
	var distinct expr.Index
	for _, term := range termsOf(j.Or, j) {
		if rewrite.IsBool(term, j.Or) {
			return term
		}
		if !rewrite.IsBool(term, !j.Or) {
			distinct.Add(term)
		}
	}
	changed := len(distinct.Items) != len(j.Terms) || len(j.Terms) < 2
	for i := 0; !changed && i < len(j.Terms); i++ {
		changed = distinct.Items[i] != j.Terms[i]
	}
	if !changed {
		return j
	}
	return junction(j.Or, distinct.Items)
}

func termsOf(or bool, e expr.Expr) []expr.Expr {
	if or {
		return expr.Disjuncts(e)
	}
	return expr.Conjuncts(e)
}

// junction joins any number of terms.
func junction(or bool, terms []expr.Expr) expr.Expr {
	switch len(terms) {
	case 0:
		return expr.BoolLiteral(!or)
	case 1:
		return terms[0]
	default:
		return &expr.Junction{Or: or, Terms: terms}
	}
}

// opposites hold because comparisons order all values, NaN included.
var opposites = map[string]string{
	"<": ">=", "<=": ">", ">": "<=", ">=": "<", "isnull": "isnotnull", "isnotnull": "isnull",
}

// negate moves NOT inwards, where it often disappears.
//
//	NOT (a < b OR NOT c)  =>  a >= b AND c
func (s *Simplifier) negate(call *expr.Call) expr.Expr {
	if rewrite.AsCall(call, "not") == nil {
		return call
	}
	switch operand := call.Args[0].(type) {
	case *expr.Junction:
		terms, _ := tree.Map(operand.Terms, func(term expr.Expr) expr.Expr { return call.WithChildren([]expr.Expr{term}) })
		return &expr.Junction{Or: !operand.Or, Terms: terms}
	case *expr.Call:
		if rewrite.AsCall(operand, "not") != nil {
			return operand.Args[0]
		}
		if opposite, ok := opposites[operand.Name]; ok && operand.Variant == "" {
			return s.Call(opposite, operand.Args...)
		}
	}
	return call
}

// nullAsFalse replaces the nulls that can only make a condition null or false.
func nullAsFalse(e expr.Expr) expr.Expr {
	if rewrite.IsNull(e) {
		return expr.BoolLiteral(false)
	}
	if _, ok := e.(*expr.Junction); ok {
		return tree.MapChildren(e, nullAsFalse)
	}
	return e
}

// factorDisjunction takes out what every term of an OR requires, which often
// uncovers a join key. A factor that can fail stays behind its guards.
//
//	(a AND b) OR (a AND c)  =>  a AND (b OR c)
func factorDisjunction(j *expr.Junction) expr.Expr {
	if !j.Or {
		return j
	}
	terms := make([][]expr.Expr, len(j.Terms))
	for i, term := range j.Terms {
		terms[i] = expr.Conjuncts(term)
	}
	common := rewrite.Where(rewrite.Common(terms), func(factor expr.Expr) bool { return !expr.CanFail(factor) })
	if len(common) == 0 {
		return j
	}
	factors, rest := rewrite.IndexOf(common), make([]expr.Expr, len(terms))
	for i, term := range terms {
		rest[i] = junction(false, rewrite.Without(term, factors))
	}
	return expr.Conjunction(junction(false, common), junction(true, rest))
}
