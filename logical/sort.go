package logical

import (
	"fmt"

	"github.com/glintdf/glint/expr"
)

// A Sort orders rows.
type Sort struct {
	Keys []*expr.SortKey
	// WithinPartitions orders each partition of the input by itself.
	WithinPartitions bool
	Input            Plan
}

// Output implements Plan.
func (s *Sort) Output() []*expr.Attribute { return s.Input.Output() }

// Children implements Plan.
func (s *Sort) Children() []Plan { return []Plan{s.Input} }

// WithChildren implements Plan.
func (s *Sort) WithChildren(c []Plan) Plan {
	return with(s, func(s *Sort) { s.Input = c[0] })
}

// MapExprs implements Plan.
func (s *Sort) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(s, f, func(s *Sort, m *mapper) { s.Keys = m.keys(s.Keys) })
}

func (s *Sort) String() string {
	if s.WithinPartitions {
		return "Sort within partitions " + expr.Format(s.Keys)
	}
	return "Sort " + expr.Format(s.Keys)
}

// A TopK is the first N rows of a sort.
type TopK struct {
	Keys  []*expr.SortKey
	N     int64
	Input Plan
}

// Output implements Plan.
func (t *TopK) Output() []*expr.Attribute { return t.Input.Output() }

// Children implements Plan.
func (t *TopK) Children() []Plan { return []Plan{t.Input} }

// WithChildren implements Plan.
func (t *TopK) WithChildren(c []Plan) Plan {
	return with(t, func(t *TopK) { t.Input = c[0] })
}

// MapExprs implements Plan.
func (t *TopK) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(t, f, func(t *TopK, m *mapper) { t.Keys = m.keys(t.Keys) })
}

func (t *TopK) String() string { return fmt.Sprintf("TopK %d %s", t.N, expr.Format(t.Keys)) }

// A Repartition regroups rows: by the hash of Keys, by ranges of RangeKeys, or
// with neither in turn.
type Repartition struct {
	// Partitions is 0 to let the engine choose.
	Partitions int
	Keys       []expr.Expr
	RangeKeys  []*expr.SortKey
	Input      Plan
}

// Output implements Plan.
func (r *Repartition) Output() []*expr.Attribute { return r.Input.Output() }

// Children implements Plan.
func (r *Repartition) Children() []Plan { return []Plan{r.Input} }

// WithChildren implements Plan.
func (r *Repartition) WithChildren(c []Plan) Plan {
	return with(r, func(r *Repartition) { r.Input = c[0] })
}

// MapExprs implements Plan.
func (r *Repartition) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(r, f, func(r *Repartition, m *mapper) { r.Keys, r.RangeKeys = m.list(r.Keys), m.keys(r.RangeKeys) })
}

func (r *Repartition) String() string {
	return fmt.Sprintf("Repartition %d [%s%s]", r.Partitions, expr.Format(r.Keys), expr.Format(r.RangeKeys))
}
