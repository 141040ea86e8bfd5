package logical

import (
	"fmt"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/sqlerr"
)

// An UnresolvedJoin joins on a condition, on named columns, or on neither.
type UnresolvedJoin struct {
	unresolved
	Type        JoinType
	Left, Right Plan
	Condition   expr.Expr
	// Using names columns that both sides have. Each appears once in the output. A name may also be of a field, whose
	// structs then both appear.
	Using []*expr.Name
	// Natural is Using with all such columns.
	Natural bool
	// Lateral lets Right refer to the columns of Left.
	Lateral bool
	// AsOf is nil for an ordinary join.
	AsOf   *AsOf
	Origin *sqlerr.Origin
}

// Children implements Plan.
func (u *UnresolvedJoin) Children() []Plan { return []Plan{u.Left, u.Right} }

// WithChildren implements Plan.
func (u *UnresolvedJoin) WithChildren(c []Plan) Plan {
	return with(u, func(u *UnresolvedJoin) { u.Left, u.Right = c[0], c[1] })
}

// MapExprs implements Plan.
func (u *UnresolvedJoin) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(u, f, func(u *UnresolvedJoin, m *mapper) {
		u.Condition = m.one(u.Condition)
		if u.AsOf != nil {
			u.AsOf = with(u.AsOf, func(asOf *AsOf) { asOf.Tolerance = m.one(asOf.Tolerance) })
		}
	})
}

func (u *UnresolvedJoin) String() string {
	text := (&Join{Type: u.Type, Condition: u.Condition, Lateral: u.Lateral}).String()
	if u.AsOf != nil {
		text += fmt.Sprintf(" asof %v", *u.AsOf)
	}
	switch {
	case u.Natural:
		return text + " natural"
	case len(u.Using) > 0:
		return fmt.Sprintf("%s using %v", text, u.Using)
	default:
		return text
	}
}

// A SetOperator combines two sets of rows.
type SetOperator uint8

// The set operators.
const (
	UnionOp SetOperator = iota
	IntersectOp
	ExceptOp
)

func (o SetOperator) String() string { return [...]string{"UNION", "INTERSECT", "EXCEPT"}[o] }

// A SetOperation is a union, an intersection or a difference.
type SetOperation struct {
	unresolved
	Operator SetOperator
	// All keeps duplicates.
	All bool
	// ByName matches columns by name rather than by position. With AllowMissing,
	// a column that one side lacks is null there.
	ByName, AllowMissing bool
	Left, Right          Plan
	Origin               *sqlerr.Origin
}

// Children implements Plan.
func (s *SetOperation) Children() []Plan { return []Plan{s.Left, s.Right} }

// MapExprs implements Plan.
func (s *SetOperation) MapExprs(func(expr.Expr) expr.Expr) Plan { return s }

// WithChildren implements Plan.
func (s *SetOperation) WithChildren(c []Plan) Plan {
	return with(s, func(s *SetOperation) { s.Left, s.Right = c[0], c[1] })
}

func (s *SetOperation) String() string {
	text := "SetOperation " + s.Operator.String()
	if s.All {
		text += " ALL"
	}
	if s.ByName {
		text += " BY NAME"
	}
	return text
}

// A LateralView adds the columns of a generator to each row.
type LateralView struct {
	unresolved
	Call expr.Expr
	// Outer keeps the rows for which nothing is generated.
	Outer bool
	// Name qualifies the new columns, and Columns, unless nil, renames them.
	Name    string
	Columns []string
	Input   Plan
}

// Children implements Plan.
func (l *LateralView) Children() []Plan { return []Plan{l.Input} }

// WithChildren implements Plan.
func (l *LateralView) WithChildren(c []Plan) Plan {
	return with(l, func(l *LateralView) { l.Input = c[0] })
}

// MapExprs implements Plan.
func (l *LateralView) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(l, f, func(l *LateralView, m *mapper) { l.Call = m.one(l.Call) })
}

func (l *LateralView) String() string {
	return fmt.Sprintf("LateralView %s %s %v", l.Call, l.Name, l.Columns)
}

// A Hint asks for a join strategy or a partitioning, by Spark's name for it.
type Hint struct {
	unresolved
	Name string
	// Args are table names for a join hint, which without any applies to Input;
	// otherwise a number of partitions and columns.
	Args  []expr.Expr
	Input Plan
}

// Children implements Plan.
func (h *Hint) Children() []Plan { return []Plan{h.Input} }

// WithChildren implements Plan.
func (h *Hint) WithChildren(c []Plan) Plan {
	return with(h, func(h *Hint) { h.Input = c[0] })
}

// MapExprs implements Plan.
func (h *Hint) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(h, f, func(h *Hint, m *mapper) { h.Args = m.list(h.Args) })
}

func (h *Hint) String() string { return "Hint " + h.Name + "(" + expr.Format(h.Args) + ")" }
