package logical

import (
	"fmt"

	"github.com/glintdf/glint/expr"
)

// A Let computes Definition once, for the Refs to it in Body.
type Let struct {
	ID               expr.ID
	Name             string
	Definition, Body Plan
}

// Output implements Plan.
func (l *Let) Output() []*expr.Attribute { return l.Body.Output() }

// Children implements Plan.
func (l *Let) Children() []Plan { return []Plan{l.Definition, l.Body} }

// WithChildren implements Plan.
func (l *Let) WithChildren(c []Plan) Plan { return &Let{l.ID, l.Name, c[0], c[1]} }

// MapExprs implements Plan.
func (l *Let) MapExprs(func(expr.Expr) expr.Expr) Plan { return l }

func (l *Let) String() string { return fmt.Sprintf("Let %s#%d", l.Name, l.ID) }

// A Ref reads the rows of the enclosing Let or Recursion with the same ID.
type Ref struct {
	leaf
	ID   expr.ID
	Name string
	// Columns have IDs of their own.
	Columns []*expr.Attribute
	// Positions locate Columns in the output of what is read.
	Positions []int
}

// Output implements Plan.
func (r *Ref) Output() []*expr.Attribute { return r.Columns }

// WithChildren implements Plan.
func (r *Ref) WithChildren([]Plan) Plan { return r }

// MapExprs implements Plan.
func (r *Ref) MapExprs(func(expr.Expr) expr.Expr) Plan { return r }

func (r *Ref) String() string {
	return fmt.Sprintf("Ref %s#%d [%s]", r.Name, r.ID, expr.Format(r.Columns))
}

// A Recursion emits Anchor, then Step again and again until that is empty. A Ref
// in Step reads the rows of the round before.
type Recursion struct {
	ID           expr.ID
	Name         string
	Anchor, Step Plan
	// Columns have IDs of their own, and the types of both children.
	Columns []*expr.Attribute
	// MaxRounds is how many rounds may yield rows before the query fails.
	MaxRounds int
}

// Output implements Plan.
func (r *Recursion) Output() []*expr.Attribute { return r.Columns }

// Children implements Plan.
func (r *Recursion) Children() []Plan { return []Plan{r.Anchor, r.Step} }

// WithChildren implements Plan.
func (r *Recursion) WithChildren(c []Plan) Plan {
	return with(r, func(r *Recursion) { r.Anchor, r.Step = c[0], c[1] })
}

// MapExprs implements Plan.
func (r *Recursion) MapExprs(func(expr.Expr) expr.Expr) Plan { return r }

func (r *Recursion) String() string {
	return fmt.Sprintf("Recursion %s#%d [%s]", r.Name, r.ID, expr.Format(r.Columns))
}
