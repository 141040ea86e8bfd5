package optimizer_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
)

// checkRewrite returns what is wrong with the result of a rule.
func checkRewrite(before, after logical.Plan) error {
	same := func(a, b *expr.Attribute) bool {
		return a.ID == b.ID && a.Name == b.Name && a.DataType.Equal(b.DataType)
	}
	if !slices.EqualFunc(before.Output(), after.Output(), same) {
		return errors.New("the columns changed")
	}
	v := &validator{defined: expr.IDSet{}, shared: map[expr.ID][]*expr.Attribute{}}
	v.plan(after, nil)
	return v.err
}

// A validator checks that each ID is defined once, and read only where it is in
// scope and under its own type.
type validator struct {
	defined expr.IDSet
	shared  map[expr.ID][]*expr.Attribute
	err     error
}

type scope map[expr.ID]*columnar.Type

func (s scope) with(columns []*expr.Attribute) scope {
	wider := scope{}
	maps.Copy(wider, s)
	for _, column := range columns {
		wider[column.ID] = column.DataType
	}
	return wider
}

func (v *validator) require(ok bool, format string, args ...any) {
	if !ok && v.err == nil {
		v.err = fmt.Errorf(format, args...)
	}
}

func (v *validator) define(columns ...*expr.Attribute) {
	for _, column := range columns {
		v.require(!v.defined[column.ID], "%s is defined twice", column)
		v.defined[column.ID] = true
	}
}

func (v *validator) sameTypes(p logical.Plan, a, b []*columnar.Type) {
	v.require(slices.EqualFunc(a, b, (*columnar.Type).Equal), "%s has %v for %v", p, a, b)
}

func (v *validator) plan(p logical.Plan, outer scope) {
	visible := outer
	for i, child := range p.Children() {
		if join, ok := p.(*logical.Join); ok && join.Lateral {
			outer = visible
		}
		v.plan(child, outer)
		visible = visible.with(child.Output())
		if id, shares := sharedID(p); shares && i == 0 {
			v.shared[id] = child.Output()
			defer delete(v.shared, id)
		}
	}
	for _, e := range logical.Exprs(p) {
		v.expr(e, visible)
	}
	v.node(p)
}

func sharedID(p logical.Plan) (expr.ID, bool) {
	switch n := p.(type) {
	case *logical.Let:
		return n.ID, true
	case *logical.Recursion:
		return n.ID, true
	default:
		return 0, false
	}
}

func (v *validator) node(p logical.Plan) {
	switch n := p.(type) {
	case *logical.Scan, *logical.Values:
		v.define(p.Output()...)
	case *logical.Union, *logical.Recursion:
		v.define(p.Output()...)
		for _, child := range p.Children() {
			v.sameTypes(p, expr.Types(child.Output()), expr.Types(p.Output()))
		}
	case *logical.Expand:
		for _, projection := range n.Projections {
			v.sameTypes(p, expr.Types(projection), expr.Types(n.Columns))
		}
	case *logical.Generate:
		v.define(n.Generated...)
	case *logical.Join:
		v.require((n.Mark != nil) == (n.Type == logical.MarkJoin), "%s has the wrong mark", n)
	case *logical.Ref:
		v.define(n.Columns...)
		source := v.shared[n.ID]
		for i, at := range n.Positions {
			v.require(at < len(source) && source[at].DataType.Equal(n.Columns[i].DataType), "%s reads no such column", n)
		}
	}
}

func (v *validator) expr(e expr.Expr, visible scope) {
	switch e := e.(type) {
	case *expr.Attribute:
		v.require(visible[e.ID] != nil && visible[e.ID].Equal(e.DataType), "%s is not in scope as %s", e, e.DataType)
	case *expr.Alias:
		v.define(expr.Output(e))
	case *expr.Lambda:
		visible = visible.with(e.Params)
	case *expr.Subquery:
		v.plan(e.Plan.(logical.Plan), visible)
	}
	for _, child := range e.Children() {
		v.expr(child, visible)
	}
}

// size counts the nodes of a plan and of its expressions.
func size(root logical.Plan) (nodes int) {
	for p := range tree.All(root) {
		nodes++
		for _, e := range logical.Exprs(p) {
			nodes += len(tree.Collect[expr.Expr](e))
		}
	}
	return nodes
}
