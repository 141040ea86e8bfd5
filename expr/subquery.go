package expr

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// A Query is a logical plan, as much of it as an expression can see.
type Query interface{ Output() []*Attribute }

// A SubqueryKind says what a subquery's rows are turned into.
type SubqueryKind uint8

// The kinds of subquery.
const (
	ScalarSubquery SubqueryKind = iota // its one value, or null
	ExistsSubquery                     // whether it has a row
	InSubquery                         // whether one of its rows equals Values
)

// A Subquery is a plan inside an expression. The optimizer turns it into a join.
type Subquery struct {
	Kind SubqueryKind
	Plan Query
	// Values are the left side of IN. Once resolved they have the types of the
	// plan's columns.
	Values []Expr
	// Outer lists the columns of enclosing queries that the plan refers to.
	Outer []*Attribute
	// Comparison, unless empty, makes an unresolved IN a comparison with ANY row: "<", "<=", ">", ">=" or "!=".
	Comparison string
	// Text is the query as it was written, or empty.
	Text   string
	Origin *sqlerr.Origin
}

// Type implements Expr.
func (s *Subquery) Type() *columnar.Type {
	if s.Kind != ScalarSubquery {
		return columnar.Boolean
	}
	return s.Plan.Output()[0].DataType
}

// Children lists Outer after Values, so that References sees those columns. A
// rule must not replace them, since the plan would not follow.
func (s *Subquery) Children() []Expr { return slices.Concat(s.Values, List(s.Outer)) }

// WithChildren implements Expr.
func (s *Subquery) WithChildren(c []Expr) Expr {
	out, n := *s, len(s.Values)
	out.Values, out.Outer = c[:n:n], nodes[*Attribute](c[n:])
	return &out
}

func (s *Subquery) String() string {
	name := [...]string{"scalarsubquery", "exists", "insubquery"}[s.Kind]
	return callText(name, s.Children())
}
