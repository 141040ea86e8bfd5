package logical

import (
	"context"
	"fmt"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/sqlerr"
)

// The nodes of the files named unresolved_* say what a query asks for, in the
// terms that its author used. The analyzer replaces them all. Project, Filter,
// Sort, Limit and Repartition serve before analysis too.

// unresolved marks a node whose columns are not known yet.
type unresolved struct{}

func (unresolved) Output() []*expr.Attribute { return nil }

// A Relation names a common table expression, a view, or files: parquet.`path`.
type Relation struct {
	leaf
	unresolved
	Name   []string
	Origin *sqlerr.Origin
}

// WithChildren implements Plan.
func (r *Relation) WithChildren([]Plan) Plan { return r }

// MapExprs implements Plan.
func (r *Relation) MapExprs(func(expr.Expr) expr.Expr) Plan { return r }

func (r *Relation) String() string { return "Relation " + strings.Join(r.Name, ".") }

// A TimeTravel is a table as it was at an earlier version or time.
type TimeTravel struct {
	leaf
	unresolved
	Table *Relation
	// At has the option of a read that picks the version.
	At map[string]string
}

// WithChildren implements Plan.
func (t *TimeTravel) WithChildren([]Plan) Plan { return t }

// MapExprs implements Plan.
func (t *TimeTravel) MapExprs(func(expr.Expr) expr.Expr) Plan { return t }

func (t *TimeTravel) String() string { return fmt.Sprintf("%v at %v", t.Table, t.At) }

// A Read describes a table that is opened when the plan is analyzed.
type Read struct {
	leaf
	unresolved
	Format string
	Paths  []string
	// Schema is nil to infer it.
	Schema  columnar.Schema
	Options map[string]string
	// Open, unless nil, opens a source that the other fields cannot describe, such
	// as a stream or a database.
	Open   func(context.Context) (io.Table, error)
	Origin *sqlerr.Origin
}

// WithChildren implements Plan.
func (r *Read) WithChildren([]Plan) Plan { return r }

// MapExprs implements Plan.
func (r *Read) MapExprs(func(expr.Expr) expr.Expr) Plan { return r }

func (r *Read) String() string { return fmt.Sprintf("Read %s %v", r.Format, r.Paths) }

// An InlineTable is VALUES: rows of constant expressions.
type InlineTable struct {
	leaf
	unresolved
	Rows   [][]expr.Expr
	Origin *sqlerr.Origin
}

// WithChildren implements Plan.
func (i *InlineTable) WithChildren([]Plan) Plan { return i }

// MapExprs implements Plan.
func (i *InlineTable) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(i, f, func(i *InlineTable, m *mapper) { i.Rows = m.rows(i.Rows) })
}

func (i *InlineTable) String() string { return fmt.Sprintf("InlineTable %v", i.Rows) }

// A TableFunction is range, or a generator, in the place of a table.
type TableFunction struct {
	leaf
	unresolved
	Call expr.Expr
}

// WithChildren implements Plan.
func (t *TableFunction) WithChildren([]Plan) Plan { return t }

// MapExprs implements Plan.
func (t *TableFunction) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(t, f, func(t *TableFunction, m *mapper) { t.Call = m.one(t.Call) })
}

func (t *TableFunction) String() string { return "TableFunction " + t.Call.String() }

// An Alias gives a plan the name that qualifies its columns.
type Alias struct {
	unresolved
	// Name may be empty, to hide the names of the tables within.
	Name string
	// Columns, unless nil, rename the columns by position.
	Columns []string
	Input   Plan
	Origin  *sqlerr.Origin
}

// Children implements Plan.
func (a *Alias) Children() []Plan { return []Plan{a.Input} }

// MapExprs implements Plan.
func (a *Alias) MapExprs(func(expr.Expr) expr.Expr) Plan { return a }

// WithChildren implements Plan.
func (a *Alias) WithChildren(c []Plan) Plan {
	return with(a, func(a *Alias) { a.Input = c[0] })
}

func (a *Alias) String() string {
	if a.Columns == nil {
		return "Alias " + a.Name
	}
	return fmt.Sprintf("Alias %s %v", a.Name, a.Columns)
}

// A With defines a common table expression for its body.
type With struct {
	unresolved
	Name string
	// Columns, unless nil, rename the definition's columns by position.
	Columns []string
	// Recursive lets the definition refer to itself.
	Recursive bool
	// MaxRounds, if positive, replaces the session's limit on the recursion.
	MaxRounds        int
	Definition, Body Plan
	Origin           *sqlerr.Origin
}

// Children implements Plan.
func (w *With) Children() []Plan { return []Plan{w.Definition, w.Body} }

// MapExprs implements Plan.
func (w *With) MapExprs(func(expr.Expr) expr.Expr) Plan { return w }

// WithChildren implements Plan.
func (w *With) WithChildren(c []Plan) Plan {
	return with(w, func(w *With) { w.Definition, w.Body = c[0], c[1] })
}

func (w *With) String() string { return "With " + w.Name }

// A Statement does something other than query. Package statement has them all.
type Statement interface{ fmt.Stringer }

// A Command is a statement as the root of a plan. The session runs it; the
// analyzer never sees it.
type Command struct {
	leaf
	unresolved
	Statement Statement
}

// WithChildren implements Plan.
func (n *Command) WithChildren([]Plan) Plan { return n }

// MapExprs implements Plan.
func (n *Command) MapExprs(func(expr.Expr) expr.Expr) Plan { return n }

func (n *Command) String() string { return n.Statement.String() }
