package logical

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
)

// Renew returns a copy of a resolved plan in which every column that the plan
// defines has a new ID, so that the copy can stand beside the original. The map
// leads from old IDs to new ones.
func Renew(p Plan) (Plan, map[expr.ID]expr.ID) {
	ids := renewal{}
	return ids.plan(p), ids
}

type renewal map[expr.ID]expr.ID

func (r renewal) define(id expr.ID) expr.ID {
	r[id] = expr.NewID()
	return r[id]
}

func (r renewal) column(c *expr.Attribute) *expr.Attribute {
	return &expr.Attribute{ID: r.define(c.ID), Name: c.Name, DataType: c.DataType}
}

func (r renewal) columns(columns []*expr.Attribute) []*expr.Attribute {
	columns, _ = tree.Map(columns, r.column)
	return columns
}

func (r renewal) plan(p Plan) Plan {
	switch n := p.(type) {
	case *Let:
		p = with(n, func(n *Let) { n.ID = r.define(n.ID) })
	case *Recursion:
		p = with(n, func(n *Recursion) { n.ID, n.Columns = r.define(n.ID), r.columns(n.Columns) })
	case *Ref:
		return with(n, func(n *Ref) {
			if n.Columns = r.columns(n.Columns); r[n.ID] != 0 {
				n.ID = r[n.ID]
			}
		})
	case *Scan:
		return with(n, func(n *Scan) { n.Columns = r.columns(n.Columns) })
	case *Values:
		return with(n, func(n *Values) { n.Columns = r.columns(n.Columns) })
	case *Union:
		p = with(n, func(n *Union) { n.Columns = r.columns(n.Columns) })
	case *Expand:
		// Its columns may have the IDs of its input's, so they are renewed last.
		return with(r.beneath(n).(*Expand), func(n *Expand) { n.Columns = r.columns(n.Columns) })
	case *Generate:
		p = with(n, func(n *Generate) { n.Generated = r.columns(n.Generated) })
	case *Join:
		if n.Mark != nil {
			p = with(n, func(n *Join) { n.Mark = r.column(n.Mark) })
		}
	}
	return r.beneath(p)
}

// beneath renews a node's children and then its expressions.
func (r renewal) beneath(p Plan) Plan {
	return MapChildren(p, r.plan).MapExprs(func(e expr.Expr) expr.Expr { return expr.TransformUp(e, r.expr) })
}

func (r renewal) expr(e expr.Expr) expr.Expr {
	switch e := e.(type) {
	case *expr.Attribute:
		if id, ok := r[e.ID]; ok {
			return &expr.Attribute{ID: id, Name: e.Name, DataType: e.DataType}
		}
	case *expr.Alias:
		return &expr.Alias{Input: e.Input, Name: e.Name, ID: r.define(e.ID)}
	case *expr.Subquery:
		return with(e, func(e *expr.Subquery) { e.Plan = r.plan(e.Plan.(Plan)) })
	}
	return e
}
