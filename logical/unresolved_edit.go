package logical

import (
	"fmt"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/sqlerr"
)

// A WithColumns replaces the columns that have its items' names, and appends the
// other items.
type WithColumns struct {
	unresolved
	// Items are each an *expr.Alias.
	Items []expr.Expr
	// MustExist, unless nil, names a column that the input must have.
	MustExist *expr.Name
	Input     Plan
}

// Children implements Plan.
func (w *WithColumns) Children() []Plan { return []Plan{w.Input} }

// WithChildren implements Plan.
func (w *WithColumns) WithChildren(c []Plan) Plan {
	return with(w, func(w *WithColumns) { w.Input = c[0] })
}

// MapExprs implements Plan.
func (w *WithColumns) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(w, f, func(w *WithColumns, m *mapper) { w.Items = m.list(w.Items) })
}

func (w *WithColumns) String() string { return "WithColumns " + expr.Format(w.Items) }

// A Rename renames a column, if there is one of that name.
type Rename struct {
	unresolved
	From, To string
	Input    Plan
}

// Children implements Plan.
func (r *Rename) Children() []Plan { return []Plan{r.Input} }

// MapExprs implements Plan.
func (r *Rename) MapExprs(func(expr.Expr) expr.Expr) Plan { return r }

// WithChildren implements Plan.
func (r *Rename) WithChildren(c []Plan) Plan {
	return with(r, func(r *Rename) { r.Input = c[0] })
}

func (r *Rename) String() string { return "Rename " + r.From + " to " + r.To }

// A Drop removes those of the given columns that exist.
type Drop struct {
	unresolved
	// Columns are each an *expr.Name.
	Columns []expr.Expr
	Input   Plan
}

// Children implements Plan.
func (d *Drop) Children() []Plan { return []Plan{d.Input} }

// WithChildren implements Plan.
func (d *Drop) WithChildren(c []Plan) Plan {
	return with(d, func(d *Drop) { d.Input = c[0] })
}

// MapExprs implements Plan.
func (d *Drop) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(d, f, func(d *Drop, m *mapper) { d.Columns = m.list(d.Columns) })
}

func (d *Drop) String() string { return "Drop " + expr.Format(d.Columns) }

// A FillNull replaces null and NaN with a value, in the columns whose type it suits.
type FillNull struct {
	unresolved
	Value expr.Expr
	Input Plan
}

// Children implements Plan.
func (n *FillNull) Children() []Plan { return []Plan{n.Input} }

// WithChildren implements Plan.
func (n *FillNull) WithChildren(c []Plan) Plan {
	return with(n, func(n *FillNull) { n.Input = c[0] })
}

// MapExprs implements Plan.
func (n *FillNull) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(n, f, func(n *FillNull, m *mapper) { n.Value = m.one(n.Value) })
}

func (n *FillNull) String() string { return "FillNull " + n.Value.String() }

// A DropNull drops the rows that have a null or a NaN.
type DropNull struct {
	unresolved
	// Columns are empty for all.
	Columns []expr.Expr
	Input   Plan
}

// Children implements Plan.
func (d *DropNull) Children() []Plan { return []Plan{d.Input} }

// WithChildren implements Plan.
func (d *DropNull) WithChildren(c []Plan) Plan {
	return with(d, func(d *DropNull) { d.Input = c[0] })
}

// MapExprs implements Plan.
func (d *DropNull) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(d, f, func(d *DropNull, m *mapper) { d.Columns = m.list(d.Columns) })
}

func (d *DropNull) String() string { return "DropNull [" + expr.Format(d.Columns) + "]" }

// A Sample keeps each row with the same probability.
type Sample struct {
	unresolved
	Fraction float64
	// Seed is nil for a different sample each time.
	Seed   *int64
	Input  Plan
	Origin *sqlerr.Origin
}

// Children implements Plan.
func (s *Sample) Children() []Plan { return []Plan{s.Input} }

// MapExprs implements Plan.
func (s *Sample) MapExprs(func(expr.Expr) expr.Expr) Plan { return s }

// WithChildren implements Plan.
func (s *Sample) WithChildren(c []Plan) Plan {
	return with(s, func(s *Sample) { s.Input = c[0] })
}

func (s *Sample) String() string { return fmt.Sprint("Sample ", s.Fraction) }

// A Slice is a Limit whose numbers are constant expressions. Either may be nil.
type Slice struct {
	unresolved
	Limit, Offset expr.Expr
	Input         Plan
	Origin        *sqlerr.Origin
}

// Children implements Plan.
func (s *Slice) Children() []Plan { return []Plan{s.Input} }

// WithChildren implements Plan.
func (s *Slice) WithChildren(c []Plan) Plan {
	return with(s, func(s *Slice) { s.Input = c[0] })
}

// MapExprs implements Plan.
func (s *Slice) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(s, f, func(s *Slice, m *mapper) {
		s.Limit, s.Offset = m.one(s.Limit), m.one(s.Offset)
	})
}

func (s *Slice) String() string {
	text := "Slice"
	if s.Offset != nil {
		text += " offset " + s.Offset.String()
	}
	if s.Limit != nil {
		text += " limit " + s.Limit.String()
	}
	return text
}
