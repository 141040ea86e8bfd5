package logical

import "github.com/glintdf/glint/expr"

// A Qualify filters the rows of a select list after its window functions are computed.
// Its condition can name the list's input and its aliases, and have window functions of its own.
type Qualify struct {
	unresolved
	Condition expr.Expr
	// Input is a Project or a Group.
	Input Plan
}

// Children implements Plan.
func (q *Qualify) Children() []Plan { return []Plan{q.Input} }

// WithChildren implements Plan.
func (q *Qualify) WithChildren(c []Plan) Plan { return with(q, func(q *Qualify) { q.Input = c[0] }) }

// MapExprs implements Plan.
func (q *Qualify) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(q, f, func(q *Qualify, m *mapper) { q.Condition = m.one(q.Condition) })
}

func (q *Qualify) String() string { return "Qualify " + q.Condition.String() }
