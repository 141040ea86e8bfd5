package logical

import (
	"fmt"
	"slices"

	"github.com/glintdf/glint/expr"
)

// An Aggregate emits one row for each distinct value of its keys; without keys,
// exactly one row. Without aggregates it is DISTINCT.
type Aggregate struct {
	// Keys are each an *expr.Attribute or an *expr.Alias.
	Keys []expr.Expr
	// Aggregates are each an *expr.Alias of an *expr.Aggregate.
	Aggregates []expr.Expr
	Input      Plan
}

// Output implements Plan.
func (a *Aggregate) Output() []*expr.Attribute {
	return expr.Outputs(slices.Concat(a.Keys, a.Aggregates))
}

// Children implements Plan.
func (a *Aggregate) Children() []Plan { return []Plan{a.Input} }

// WithChildren implements Plan.
func (a *Aggregate) WithChildren(c []Plan) Plan {
	return with(a, func(a *Aggregate) { a.Input = c[0] })
}

// MapExprs implements Plan.
func (a *Aggregate) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(a, f, func(a *Aggregate, m *mapper) { a.Keys, a.Aggregates = m.named(a.Keys), m.list(a.Aggregates) })
}

func (a *Aggregate) String() string {
	return "Aggregate [" + expr.Format(a.Keys) + "] " + expr.Format(a.Aggregates)
}

// A Window adds columns that are computed over each row's window.
type Window struct {
	// Items are each an *expr.Alias of an *expr.Windowed. All have the same
	// PARTITION BY and ORDER BY.
	Items []expr.Expr
	// Top, if positive, says that only rows whose first item, a rank, is at most
	// Top are wanted. The node may drop the others.
	Top   int64
	Input Plan
}

// Output implements Plan.
func (w *Window) Output() []*expr.Attribute { return outputOf(w) }

// Children implements Plan.
func (w *Window) Children() []Plan { return []Plan{w.Input} }

// WithChildren implements Plan.
func (w *Window) WithChildren(c []Plan) Plan {
	return with(w, func(w *Window) { w.Input = c[0] })
}

// MapExprs implements Plan.
func (w *Window) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(w, f, func(w *Window, m *mapper) { w.Items = m.list(w.Items) })
}

func (w *Window) String() string {
	if w.Top > 0 {
		return fmt.Sprintf("Window top %d %s", w.Top, expr.Format(w.Items))
	}
	return "Window " + expr.Format(w.Items)
}
