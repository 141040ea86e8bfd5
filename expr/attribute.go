package expr

import (
	"strconv"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
)

// An ID tells one resolved column from every other in the process.
type ID int64

var lastID atomic.Int64

// NewID returns an ID that has not been used.
func NewID() ID { return ID(lastID.Add(1)) }

// An Attribute is a resolved reference to a column, or to a lambda's parameter.
// Its name serves display only.
type Attribute struct {
	leaf
	ID       ID
	Name     string
	DataType *columnar.Type
}

// NewAttribute returns a column with a new ID.
func NewAttribute(name string, t *columnar.Type) *Attribute {
	return &Attribute{ID: NewID(), Name: name, DataType: t}
}

// Type implements Expr.
func (a *Attribute) Type() *columnar.Type { return a.DataType }

// WithChildren implements Expr.
func (a *Attribute) WithChildren([]Expr) Expr { return a }
func (a *Attribute) String() string           { return a.Name + "#" + strconv.FormatInt(int64(a.ID), 10) }

// An Alias names an expression and so defines a column. Its ID is 0 until it is
// resolved.
type Alias struct {
	Input Expr
	Name  string
	ID    ID
}

// NewAlias defines a column with a new ID.
func NewAlias(e Expr, name string) *Alias { return &Alias{Input: e, Name: name, ID: NewID()} }

// Type implements Expr.
func (a *Alias) Type() *columnar.Type { return a.Input.Type() }

// Children implements Expr.
func (a *Alias) Children() []Expr { return []Expr{a.Input} }

// WithChildren implements Expr.
func (a *Alias) WithChildren(c []Expr) Expr { return &Alias{c[0], a.Name, a.ID} }

func (a *Alias) String() string {
	if a.ID == 0 {
		return a.Input.String() + " AS " + a.Name
	}
	return a.Input.String() + " AS " + Output(a).String()
}

// Output returns the column that a resolved Alias defines, or an Attribute
// itself; for any other node, nil.
func Output(e Expr) *Attribute {
	switch e := e.(type) {
	case *Attribute:
		return e
	case *Alias:
		return &Attribute{ID: e.ID, Name: e.Name, DataType: e.Type()}
	default:
		return nil
	}
}

// Outputs applies Output to each expression.
func Outputs(list []Expr) []*Attribute {
	out := make([]*Attribute, len(list))
	for i, e := range list {
		out[i] = Output(e)
	}
	return out
}

// Unaliased returns what an Alias names, and any other node as it is.
func Unaliased(e Expr) Expr {
	if alias, ok := e.(*Alias); ok {
		return alias.Input
	}
	return e
}

// Schema returns the names and types of columns.
func Schema(columns []*Attribute) columnar.Schema {
	schema := make(columnar.Schema, len(columns))
	for i, c := range columns {
		schema[i] = columnar.Field{Name: c.Name, Type: c.DataType}
	}
	return schema
}

// NewAttributes returns a column with a new ID for each field.
func NewAttributes(schema columnar.Schema) []*Attribute {
	columns := make([]*Attribute, len(schema))
	for i, f := range schema {
		columns[i] = NewAttribute(f.Name, f.Type)
	}
	return columns
}

// An IDSet is a set of columns.
type IDSet map[ID]bool

// IDs returns the set of the given columns.
func IDs(columns []*Attribute) IDSet {
	set := make(IDSet, len(columns))
	for _, c := range columns {
		set[c.ID] = true
	}
	return set
}

// References returns the columns that the expressions read.
func References(list ...Expr) IDSet {
	set := IDSet{}
	for _, e := range list {
		set.AddReferences(e)
	}
	return set
}

// AddReferences adds the columns that e, unless it is nil, reads.
func (s IDSet) AddReferences(e Expr) {
	switch e := e.(type) {
	case nil:
	case *Attribute:
		s[e.ID] = true
	case *Lambda:
		s.AddReferences(e.Body)
		for _, p := range e.Params {
			delete(s, p.ID)
		}
	default:
		for _, child := range e.Children() {
			s.AddReferences(child)
		}
	}
}

// Covers reports whether e reads only columns of the set.
func (s IDSet) Covers(e Expr) bool {
	for id := range References(e) {
		if !s[id] {
			return false
		}
	}
	return true
}
