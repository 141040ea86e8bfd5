package prune

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// Fields narrows the types of scanned columns to the struct fields that are read,
// also inside arrays that are exploded.
//
//	Project s.b (Scan s struct<a, b, c>)  =>  Project s.b (Scan s struct<b>)
func Fields(root logical.Plan) logical.Plan {
	if !tree.Exists(root, scansStruct) {
		return root
	}
	u := usages{}
	u.whole(root.Output())
	for p := range tree.All(root) {
		u.node(p)
	}
	n := narrower{u, map[expr.ID]*columnar.Type{}}
	return logical.TransformUp(root, n.node)
}

func scansStruct(p logical.Plan) bool {
	scan, ok := p.(*logical.Scan)
	return ok && slices.ContainsFunc(scan.Columns, func(c *expr.Attribute) bool {
		return c.DataType.Contains(func(t *columnar.Type) bool { return t.Kind == columnar.KindStruct })
	})
}

// A usage says which parts of a value are read. That of an array is its elements'.
type usage struct {
	whole  bool
	fields map[int]*usage
}

func (u *usage) field(i int) *usage {
	if u.fields == nil {
		u.fields = map[int]*usage{}
	}
	if u.fields[i] == nil {
		u.fields[i] = &usage{}
	}
	return u.fields[i]
}

// include adds what another usage reads.
func (u *usage) include(other *usage) {
	u.whole = u.whole || other.whole
	for i, field := range other.fields {
		u.field(i).include(field)
	}
}

// narrow returns t without the fields that are not read.
func (u *usage) narrow(t *columnar.Type) *columnar.Type {
	switch {
	case u.whole:
		return t
	case t.Kind == columnar.KindArray:
		return columnar.Array(u.narrow(t.Elem))
	case t.Kind != columnar.KindStruct || len(t.Fields) == 0:
		return t
	}
	if len(u.fields) == 0 {
		u.field(0) // a file can only tell whether a struct is null from one of its fields
	}
	var fields columnar.Schema
	for i, f := range t.Fields {
		if t.Fields.Index(f.Name) != i { // a table finds the wanted fields by name
			return t
		}
		if read := u.fields[i]; read != nil {
			fields = append(fields, columnar.Field{Name: f.Name, Type: read.narrow(f.Type)})
		}
	}
	return columnar.Struct(fields...)
}

// usages are gathered parents first, so a column's is complete where it is defined.
type usages map[expr.ID]*usage

func (u usages) of(id expr.ID) *usage {
	if u[id] == nil {
		u[id] = &usage{}
	}
	return u[id]
}

func (u usages) whole(columns []*expr.Attribute) {
	for _, column := range columns {
		u.of(column.ID).whole = true
	}
}

func (u usages) node(p logical.Plan) {
	switch n := p.(type) {
	case *logical.Project:
		for _, item := range n.Items {
			if alias, ok := item.(*expr.Alias); ok {
				u.read(alias.Input, u.of(alias.ID))
			}
		}
		return
	case *logical.Generate:
		if generator := n.Generator.(*expr.Generator); explodes(generator) {
			u.read(generator.Input, u.of(n.Generated[len(n.Generated)-1].ID))
			return
		}
	case *logical.Let:
		u.whole(n.Definition.Output())
	case *logical.Filter, *logical.Join, *logical.AsOfJoin,
		*logical.Aggregate, *logical.Window, *logical.Expand, *logical.Sort, *logical.TopK, *logical.Limit:
	default: // takes its input's columns by position, or is a program's own node
		for _, child := range p.Children() {
			u.whole(child.Output())
		}
	}
	for _, e := range logical.Exprs(p) {
		u.read(e, &usage{whole: true})
	}
}

func explodes(g *expr.Generator) bool { return !g.Inline && g.Input.Type().Kind == columnar.KindArray }

// read notes that the given parts of e are read.
func (u usages) read(e expr.Expr, parts *usage) {
	if column, ok := e.(*expr.Attribute); ok {
		u.of(column.ID).include(parts)
	} else if input, index := fieldAccess(e); input != nil {
		u.read(input, &usage{fields: map[int]*usage{index: parts}})
	} else if test := rewrite.AsCall(e, "isnull", "isnotnull"); test != nil {
		u.read(test.Args[0], &usage{})
	} else {
		for _, child := range e.Children() {
			u.read(child, &usage{whole: true})
		}
	}
}

// fieldAccess takes apart s.f, of a struct or of an array of structs.
func fieldAccess(e expr.Expr) (input expr.Expr, index int) {
	if field, ok := e.(*expr.GetField); ok {
		return field.Input, field.Index
	}
	if call := rewrite.AsCall(e, "array_field"); call != nil {
		return call.Args[0], int(call.Args[1].(*expr.Literal).Value.Int64(0))
	}
	return nil, 0
}

// A narrower retypes columns, children first.
type narrower struct {
	usages
	types map[expr.ID]*columnar.Type
}

func (n narrower) node(p logical.Plan) logical.Plan {
	if scan, ok := p.(*logical.Scan); ok {
		columns, changed := tree.Map(scan.Columns, func(c *expr.Attribute) *expr.Attribute {
			return n.retype(c, n.of(c.ID).narrow(c.DataType))
		})
		if !changed {
			return p
		}
		return &logical.Scan{Table: scan.Table, Name: scan.Name, Columns: columns, Positions: scan.Positions}
	}
	next := p.MapExprs(n.expr)
	if generate, ok := next.(*logical.Generate); ok && next != p {
		if generator := *generate.Generator.(*expr.Generator); explodes(&generator) {
			last, element := len(generate.Generated)-1, generator.Input.Type().Elem
			generator.Columns, generate.Generated = slices.Clone(generator.Columns), slices.Clone(generate.Generated)
			generator.Columns[last].Type, generate.Generated[last] = element, n.retype(generate.Generated[last], element)
			generate.Generator = &generator
		}
	}
	return next
}

func (n narrower) retype(column *expr.Attribute, t *columnar.Type) *expr.Attribute {
	if t.Equal(column.DataType) {
		return column
	}
	n.types[column.ID] = t
	return &expr.Attribute{ID: column.ID, Name: column.Name, DataType: t}
}

func (n narrower) expr(e expr.Expr) expr.Expr {
	if column, ok := e.(*expr.Attribute); ok && n.types[column.ID] != nil {
		return n.retype(column, n.types[column.ID])
	}
	next := tree.MapChildren(e, n.expr)
	if next == e {
		return e
	}
	if alias, ok := next.(*expr.Alias); ok {
		n.retype(expr.Output(e), alias.Type())
	}
	before, index := fieldAccess(e)
	if before == nil {
		return next
	}
	after := next.Children()[0]
	fields := structOf(after.Type()).Fields
	if len(fields) < len(structOf(before.Type()).Fields) {
		index = fields.Index(structOf(before.Type()).Fields[index].Name)
	}
	call, ok := next.(*expr.Call)
	if !ok {
		return &expr.GetField{Input: after, Index: index}
	}
	call.Args[1], call.DataType = expr.IntLiteral(columnar.Int, int64(index)), columnar.Array(fields[index].Type)
	return call
}

func structOf(t *columnar.Type) *columnar.Type {
	if t.Kind == columnar.KindArray {
		return t.Elem
	}
	return t
}
