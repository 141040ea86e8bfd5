package expr

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
)

// A SortKey is an expression with a direction.
type SortKey struct {
	Input      Expr
	Descending bool
	NullsFirst bool
}

// Ascending returns the default key: smallest first, and nulls before those.
func Ascending(e Expr) *SortKey { return &SortKey{Input: e, NullsFirst: true} }

// Type implements Expr.
func (k *SortKey) Type() *columnar.Type { return k.Input.Type() }

// Children implements Expr.
func (k *SortKey) Children() []Expr { return []Expr{k.Input} }

// WithChildren implements Expr.
func (k *SortKey) WithChildren(c []Expr) Expr { return &SortKey{c[0], k.Descending, k.NullsFirst} }

func (k *SortKey) String() string {
	direction, nulls := " ASC", " NULLS LAST"
	if k.Descending {
		direction = " DESC"
	}
	if k.NullsFirst {
		nulls = " NULLS FIRST"
	}
	return k.Input.String() + direction + nulls
}

// A BoundKind says where a window frame starts or ends.
type BoundKind uint8

// The kinds of bound, in the order of the rows.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// A Bound is one end of a window frame.
type Bound struct {
	Kind BoundKind
	// Offset belongs to Preceding and Following. Once resolved it is, for ROWS, a
	// bigint Literal; for RANGE, the value of the sort key at the bound, as an
	// expression over the current row that has the sort key's type.
	Offset Expr
}

func (b Bound) String() string {
	text := [...]string{"UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING", "UNBOUNDED FOLLOWING"}[b.Kind]
	if b.Offset != nil {
		return b.Offset.String() + " " + text
	}
	return text
}

// A WindowFrame is the rows of its partition that a row's aggregate covers.
type WindowFrame struct {
	Range      bool
	Start, End Bound
}

// A WindowSpec is the contents of an OVER clause.
type WindowSpec struct {
	PartitionBy []Expr
	OrderBy     []*SortKey
	// Frame is nil for the default, until the spec is resolved.
	Frame *WindowFrame
}

func (s *WindowSpec) children() []Expr {
	children := slices.Concat(s.PartitionBy, List(s.OrderBy))
	if s.Frame != nil {
		children = withOptional(withOptional(children, s.Frame.Start.Offset), s.Frame.End.Offset)
	}
	return children
}

func (s *WindowSpec) withChildren(children []Expr) *WindowSpec {
	out := &WindowSpec{}
	if s.Frame != nil {
		frame := *s.Frame
		children, frame.End.Offset = splitOptional(children, frame.End.Offset)
		children, frame.Start.Offset = splitOptional(children, frame.Start.Offset)
		out.Frame = &frame
	}
	n := len(s.PartitionBy)
	out.PartitionBy, out.OrderBy = children[:n:n], nodes[*SortKey](children[n:])
	return out
}

func (s *WindowSpec) String() string {
	var clauses []string
	if len(s.PartitionBy) > 0 {
		clauses = append(clauses, "PARTITION BY "+Format(s.PartitionBy))
	}
	if len(s.OrderBy) > 0 {
		clauses = append(clauses, "ORDER BY "+Format(s.OrderBy))
	}
	if f := s.Frame; f != nil {
		unit := "ROWS"
		if f.Range {
			unit = "RANGE"
		}
		clauses = append(clauses, unit+" BETWEEN "+f.Start.String()+" AND "+f.End.String())
	}
	return "(" + strings.Join(clauses, " ") + ")"
}

// A Windowed computes a function over each row's window.
type Windowed struct {
	// Func is an *Aggregate or a *WindowFunc. It is part of this node: the
	// children are its arguments, then the expressions of Over.
	Func Expr
	Over *WindowSpec
}

// Type implements Expr.
func (w *Windowed) Type() *columnar.Type { return w.Func.Type() }

// Children implements Expr.
func (w *Windowed) Children() []Expr { return slices.Concat(w.Func.Children(), w.Over.children()) }
func (w *Windowed) String() string   { return w.Func.String() + " OVER " + w.Over.String() }

// WithChildren implements Expr.
func (w *Windowed) WithChildren(c []Expr) Expr {
	n := len(w.Func.Children())
	return &Windowed{w.Func.WithChildren(c[:n:n]), w.Over.withChildren(c[n:])}
}

// A WindowFunc is a function that exists only over a window, such as rank or lag.
type WindowFunc struct {
	Name        string
	Args        []Expr
	IgnoreNulls bool
	DataType    *columnar.Type
}

// Type implements Expr.
func (f *WindowFunc) Type() *columnar.Type { return f.DataType }

// Children implements Expr.
func (f *WindowFunc) Children() []Expr { return f.Args }

// WithChildren implements Expr.
func (f *WindowFunc) WithChildren(args []Expr) Expr {
	return &WindowFunc{f.Name, args, f.IgnoreNulls, f.DataType}
}

func (f *WindowFunc) String() string {
	return (&Invoke{Name: f.Name, Args: f.Args, IgnoreNulls: f.IgnoreNulls}).String()
}
