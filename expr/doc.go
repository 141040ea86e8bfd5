// Package expr builds the expressions that data frames filter, project and
// aggregate by:
//
//	expr.Col("price").Mul(expr.Col("quantity")).Gt(100)
//	expr.Sum("amount").As("total")
//
// Where a column is expected, a string names one; where a value is expected, a
// Go value is a literal.
//
// A [Column] wraps an immutable tree of [Expr] nodes, which is what analyzer
// and optimizer rules work on. A tree starts out unresolved ([Name], [Invoke]);
// the analyzer replaces those nodes with typed ones ([Attribute], [Call]).
package expr
