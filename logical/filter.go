package logical

import (
	"fmt"

	"github.com/glintdf/glint/expr"
)

// A Filter keeps the rows where its condition is true. An earlier conjunct
// guards a later one that can fail.
type Filter struct {
	Condition expr.Expr
	Input     Plan
}

// Output implements Plan.
func (n *Filter) Output() []*expr.Attribute { return n.Input.Output() }

// Children implements Plan.
func (n *Filter) Children() []Plan { return []Plan{n.Input} }

// WithChildren implements Plan.
func (n *Filter) WithChildren(c []Plan) Plan {
	return with(n, func(n *Filter) { n.Input = c[0] })
}

// MapExprs implements Plan.
func (n *Filter) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(n, f, func(n *Filter, m *mapper) { n.Condition = m.one(n.Condition) })
}

func (n *Filter) String() string { return "Filter " + n.Condition.String() }

// NoLimit is the N of a Limit that only skips rows.
const NoLimit = -1

// A Limit skips Offset rows and keeps the next N.
type Limit struct {
	N, Offset int64
	Input     Plan
}

// Output implements Plan.
func (l *Limit) Output() []*expr.Attribute { return l.Input.Output() }

// Children implements Plan.
func (l *Limit) Children() []Plan { return []Plan{l.Input} }

// WithChildren implements Plan.
func (l *Limit) WithChildren(c []Plan) Plan {
	return with(l, func(l *Limit) { l.Input = c[0] })
}

// MapExprs implements Plan.
func (l *Limit) MapExprs(func(expr.Expr) expr.Expr) Plan { return l }

func (l *Limit) String() string {
	text := "Limit"
	if l.N != NoLimit {
		text += fmt.Sprint(" ", l.N)
	}
	if l.Offset > 0 {
		text += fmt.Sprint(" offset ", l.Offset)
	}
	return text
}
