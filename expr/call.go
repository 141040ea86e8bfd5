package expr

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

// A Call applies a scalar function or an operator to arguments of the types that
// its kernel expects.
//
// Rules recognise these names: "=", "<=>", "<", "<=", ">" and ">=", whose
// arguments have one type; "not", "isnull" and "isnotnull"; "in", whose second
// argument is a literal array; "cast" and "try_cast", with one argument.
type Call struct {
	Name     string
	Args     []Expr
	DataType *columnar.Type
	Kernel   *kernel.Scalar
	// Variant tells apart kernels that share a name, arguments and type.
	Variant string
	Origin  *sqlerr.Origin
}

// Type implements Expr.
func (c *Call) Type() *columnar.Type { return c.DataType }

// Children implements Expr.
func (c *Call) Children() []Expr { return c.Args }

// WithChildren implements Expr.
func (c *Call) WithChildren(args []Expr) Expr {
	out := *c
	out.Args = args
	return &out
}

func (c *Call) String() string {
	if c.Name == "cast" || c.Name == "try_cast" {
		return (&Cast{Input: c.Args[0], To: c.DataType, Try: c.Name == "try_cast"}).String()
	}
	if c.Variant != "" {
		return c.Name + "[" + c.Variant + "](" + Format(c.Args) + ")"
	}
	return callText(c.Name, c.Args)
}

// callText spells an operator between or before its operands, and a function
// before its arguments.
func callText(name string, args []Expr) string {
	switch symbolic := strings.Trim(name, "+-*/%=<>!&|^~") == ""; {
	case len(args) == 2 && (symbolic || name == "div"):
		return "(" + joined(args, " "+name+" ") + ")"
	case name == "and" || name == "or":
		return "(" + joined(args, " "+strings.ToUpper(name)+" ") + ")"
	case len(args) == 1 && (symbolic || name == "not"):
		return "(" + strings.ToUpper(name) + " " + args[0].String() + ")"
	default:
		return name + "(" + Format(args) + ")"
	}
}

// An Aggregate applies an aggregate function to the rows of a group.
type Aggregate struct {
	Name     string
	Args     []Expr
	Distinct bool
	// Filter, unless nil, picks the rows that count.
	Filter   Expr
	DataType *columnar.Type
	Kernel   *kernel.Aggregate
	// Variant is as in Call.
	Variant string
}

// Type implements Expr.
func (a *Aggregate) Type() *columnar.Type { return a.DataType }

// Children implements Expr.
func (a *Aggregate) Children() []Expr { return withOptional(a.Args, a.Filter) }

// WithChildren implements Expr.
func (a *Aggregate) WithChildren(children []Expr) Expr {
	out := *a
	out.Args, out.Filter = splitOptional(children, a.Filter)
	return &out
}

func (a *Aggregate) String() string {
	name := a.Name
	if a.Variant != "" {
		name += "[" + a.Variant + "]"
	}
	return (&Invoke{Name: name, Args: a.Args, Distinct: a.Distinct, Filter: a.Filter}).String()
}

// withOptional appends a child that may be absent.
func withOptional(list []Expr, optional Expr) []Expr {
	if optional == nil {
		return list
	}
	return append(slices.Clip(list), optional)
}

// splitOptional undoes withOptional.
func splitOptional(children []Expr, old Expr) (list []Expr, optional Expr) {
	if old == nil {
		return children, nil
	}
	last := len(children) - 1
	return children[:last:last], children[last]
}

// A GetField reads one field of a struct, by position.
type GetField struct {
	Input Expr
	Index int
}

// Field returns the field that is read.
func (g *GetField) Field() columnar.Field { return g.Input.Type().Fields[g.Index] }

// Type implements Expr.
func (g *GetField) Type() *columnar.Type { return g.Field().Type }

// Children implements Expr.
func (g *GetField) Children() []Expr { return []Expr{g.Input} }

// WithChildren implements Expr.
func (g *GetField) WithChildren(c []Expr) Expr { return &GetField{c[0], g.Index} }
func (g *GetField) String() string             { return g.Input.String() + "." + g.Field().Name }

// A Lambda is a function that is the argument of another. Its parameters have
// only names until it is resolved.
type Lambda struct {
	Params []*Attribute
	Body   Expr
}

// Type implements Expr.
func (l *Lambda) Type() *columnar.Type { return l.Body.Type() }

// Children implements Expr.
func (l *Lambda) Children() []Expr { return []Expr{l.Body} }

// WithChildren implements Expr.
func (l *Lambda) WithChildren(c []Expr) Expr { return &Lambda{l.Params, c[0]} }
func (l *Lambda) String() string             { return "(" + Format(l.Params) + ") -> " + l.Body.String() }

// A Generator turns each row into one row for every element of an array or map.
// The analyzer moves it into a plan node of its own.
type Generator struct {
	untyped
	Input Expr
	// Inline spreads each element, a struct or map entry, over several columns.
	Inline bool
	// Position adds a first column with the element's index, from 0.
	Position bool
	// Outer gives a null or empty input one row of nulls.
	Outer bool
	// Columns are the generated columns, with their default names.
	Columns columnar.Schema
}

// Children implements Expr.
func (g *Generator) Children() []Expr { return []Expr{g.Input} }

// WithChildren implements Expr.
func (g *Generator) WithChildren(c []Expr) Expr {
	out := *g
	out.Input = c[0]
	return &out
}

func (g *Generator) String() string {
	name := "explode"
	if g.Inline && g.Input.Type().Kind == columnar.KindArray {
		name = "inline"
	}
	if g.Position {
		name = "pos" + name
	}
	if g.Outer {
		name += "_outer"
	}
	return callText(name, g.Children())
}

// A GroupingBits tells which keys are absent from the row's grouping set. The analyzer
// replaces it with arithmetic on the set's ID.
type GroupingBits struct {
	Args []Expr
	// AllKeys asks for one bit for each key, rather than for that of the argument.
	AllKeys bool
}

// Children implements Expr.
func (g *GroupingBits) Children() []Expr { return g.Args }

// WithChildren implements Expr.
func (g *GroupingBits) WithChildren(args []Expr) Expr { return &GroupingBits{args, g.AllKeys} }

// Type implements Expr.
func (g *GroupingBits) Type() *columnar.Type {
	if g.AllKeys {
		return columnar.BigInt
	}
	return columnar.TinyInt
}

func (g *GroupingBits) String() string {
	if g.AllKeys {
		return callText("grouping_id", g.Args)
	}
	return callText("grouping", g.Args)
}
