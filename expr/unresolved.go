package expr

import (
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// A Name refers to a column, perhaps with a table before it and fields after.
type Name struct {
	leaf
	untyped
	Parts []string
	// Whole, unless empty, is the text that a program gave and that Parts were cut from. A column that is spelled so
	// is meant before them.
	Whole string
	// Of, unless nil, is the unresolved plan whose column is meant. It tells the
	// sides of a join apart when their columns have the same names.
	Of Query
	// Otherwise, unless nil, returns what is meant if no column has the name.
	Otherwise func() (Expr, error)
	Origin    *sqlerr.Origin
}

// WithChildren implements Expr.
func (n *Name) WithChildren([]Expr) Expr { return n }
func (n *Name) String() string           { return strings.Join(n.Parts, ".") }

// A Star stands for all columns, or all of one table or struct.
type Star struct {
	leaf
	untyped
	Qualifier []string
	Except    []*Name
	Origin    *sqlerr.Origin
}

// WithChildren implements Expr.
func (s *Star) WithChildren([]Expr) Expr { return s }

func (s *Star) String() string {
	text := strings.Join(append(slices.Clip(s.Qualifier), "*"), ".")
	if len(s.Except) > 0 {
		text += " EXCEPT (" + Format(s.Except) + ")"
	}
	return text
}

// An Invoke calls a function or an operator by its name in the registry.
type Invoke struct {
	untyped
	Name        string
	Args        []Expr
	Distinct    bool
	IgnoreNulls bool
	// WithinGroup orders the rows of an aggregate.
	WithinGroup []*SortKey
	Filter      Expr
	Over        *WindowSpec
	// Builtin is set where syntax stands for the function, as || does for concat. A program's own function of that name
	// does not replace it.
	Builtin bool
	Origin  *sqlerr.Origin
}

// Children implements Expr.
func (v *Invoke) Children() []Expr {
	if len(v.WithinGroup) == 0 && v.Over == nil {
		return withOptional(v.Args, v.Filter)
	}
	children := slices.Concat(v.Args, List(v.WithinGroup))
	if v.Over != nil {
		children = append(children, v.Over.children()...)
	}
	return withOptional(children, v.Filter)
}

// WithChildren implements Expr.
func (v *Invoke) WithChildren(c []Expr) Expr {
	out, args := *v, len(v.Args)
	keys := args + len(v.WithinGroup)
	c, out.Filter = splitOptional(c, v.Filter)
	out.Args, out.WithinGroup = c[:args:args], nodes[*SortKey](c[args:keys])
	if v.Over != nil {
		out.Over = v.Over.withChildren(c[keys:])
	}
	return &out
}

func (v *Invoke) String() string {
	text := callText(v.Name, v.Args)
	if v.Name == "when" {
		text = (&Case{v.Args}).String()
	}
	if v.Distinct {
		text = strings.Replace(text, "(", "(DISTINCT ", 1)
	}
	if v.IgnoreNulls {
		text += " IGNORE NULLS"
	}
	if len(v.WithinGroup) > 0 {
		text += " WITHIN GROUP (ORDER BY " + Format(v.WithinGroup) + ")"
	}
	if v.Filter != nil {
		text += " FILTER (WHERE " + v.Filter.String() + ")"
	}
	if v.Over != nil {
		text += " OVER " + v.Over.String()
	}
	return text
}

// A Cast asks for a conversion. It resolves to a Call.
type Cast struct {
	untyped
	Input Expr
	To    *columnar.Type
	// Try gives null where the conversion fails.
	Try    bool
	Origin *sqlerr.Origin
}

// Children implements Expr.
func (c *Cast) Children() []Expr { return []Expr{c.Input} }

// WithChildren implements Expr.
func (c *Cast) WithChildren(children []Expr) Expr {
	out := *c
	out.Input = children[0]
	return &out
}

func (c *Cast) String() string {
	text := "CAST(" + c.Input.String() + " AS " + strings.ToUpper(c.To.String()) + ")"
	if c.Try {
		return "TRY_" + text
	}
	return text
}

// A Subscript is a[key] or a.key: a struct's field, an array's element or a
// map's value, as the type of Input decides.
type Subscript struct {
	untyped
	Input, Key Expr
	Origin     *sqlerr.Origin
}

// Children implements Expr.
func (s *Subscript) Children() []Expr { return []Expr{s.Input, s.Key} }
func (s *Subscript) String() string   { return s.Input.String() + "[" + s.Key.String() + "]" }

// WithChildren implements Expr.
func (s *Subscript) WithChildren(c []Expr) Expr {
	return &Subscript{Input: c[0], Key: c[1], Origin: s.Origin}
}

// An Ordinal is the 2 of GROUP BY 2 or ORDER BY 2: a place in the select list,
// counted from 1.
type Ordinal struct {
	leaf
	untyped
	Position int
	// OfInput makes it a place among the input's columns, as after |> AGGREGATE.
	OfInput bool
	Origin  *sqlerr.Origin
}

// WithChildren implements Expr.
func (o *Ordinal) WithChildren([]Expr) Expr { return o }
func (o *Ordinal) String() string           { return strconv.Itoa(o.Position) }

// A MultiAlias names the columns of a generator: explode(m) AS (k, v).
type MultiAlias struct {
	untyped
	Input Expr
	Names []string
}

// Children implements Expr.
func (m *MultiAlias) Children() []Expr { return []Expr{m.Input} }

// WithChildren implements Expr.
func (m *MultiAlias) WithChildren(c []Expr) Expr { return &MultiAlias{Input: c[0], Names: m.Names} }

func (m *MultiAlias) String() string {
	return m.Input.String() + " AS (" + strings.Join(m.Names, ", ") + ")"
}
