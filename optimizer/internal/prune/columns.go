// Package prune drops the columns and struct fields that nothing reads.
package prune

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// Columns stops computing and reading the columns that nothing needs, and drops
// the joins and windows that then contribute nothing.
func Columns(root logical.Plan) logical.Plan { return (&pruner{}).run(root) }

// Tightly is Columns, and also projects a column away as soon as its last reader is
// passed. That hides joins from each other, so it comes last.
func Tightly(root logical.Plan) logical.Plan { return (&pruner{tight: true}).run(root) }

// A pruner walks down the plan. Since IDs are unique, one set can gather the
// columns that the ancestors of every node read.
type pruner struct {
	tight  bool
	needed expr.IDSet
	// wanted has for each Let the positions that its Refs read.
	wanted map[expr.ID][]int
	// narrowed has those, sorted, of the Lets that lost columns.
	narrowed map[expr.ID][]int
}

func (r *pruner) run(root logical.Plan) logical.Plan {
	r.needed, r.wanted, r.narrowed = expr.IDSet{}, map[expr.ID][]int{}, map[expr.ID][]int{}
	root = r.exactly(root.Output(), root)
	if len(r.narrowed) == 0 {
		return root
	}
	return rewrite.Bottom(r.renumber)(root)
}

// exactly prunes a plan whose columns are taken by position.
func (r *pruner) exactly(columns []*expr.Attribute, p logical.Plan) logical.Plan {
	for _, column := range columns {
		r.needed[column.ID] = true
	}
	pruned := r.prune(p)
	if project, ok := pruned.(*logical.Project); ok && !slices.ContainsFunc(project.Items, rewrite.IsAlias) && !rewrite.IsIdentity(expr.List(columns), pruned) {
		pruned = project.Input
	}
	return rewrite.Select(columns, pruned)
}

// input prunes the input of a node that would carry unneeded columns along.
func (r *pruner) input(p logical.Plan) logical.Plan {
	switch p.(type) {
	case *logical.Join, *logical.AsOfJoin, *logical.Filter, *logical.Window, *logical.Generate, *logical.Sort, *logical.TopK, *logical.Limit:
		if r.tight && !r.needsAll(p) {
			return r.exactly(rewrite.Where(p.Output(), r.needs), p)
		}
	}
	return r.prune(p)
}

// needsAll reports whether every column of p is needed. It does not list those of a stack of windows, which may be tall.
func (r *pruner) needsAll(p logical.Plan) bool {
	if window, ok := p.(*logical.Window); ok {
		return !slices.ContainsFunc(window.Items, func(item expr.Expr) bool { return !r.needsItem(item) }) && r.needsAll(window.Input)
	}
	return !slices.ContainsFunc(p.Output(), func(column *expr.Attribute) bool { return !r.needs(column) })
}

func (r *pruner) needs(column *expr.Attribute) bool { return r.needed[column.ID] }
func (r *pruner) needsItem(item expr.Expr) bool     { return r.needed[rewrite.ID(item)] }

// positions returns where the needed columns are, and whether that is all of them.
func (r *pruner) positions(columns []*expr.Attribute) (kept []int, all bool) {
	for i, column := range columns {
		if r.needs(column) {
			kept = append(kept, i)
		}
	}
	return kept, len(kept) == len(columns)
}

// prune returns a plan with at least the needed columns of p.
func (r *pruner) prune(p logical.Plan) logical.Plan {
	switch n := p.(type) {
	case *logical.Scan, *logical.Values, *logical.Ref:
		return r.source(p)
	case *logical.Union:
		return r.union(n)
	case *logical.Let:
		return r.let(n)
	case *logical.Join:
		if r.addsNothing(n) {
			return r.prune(n.Left)
		}
	case *logical.Window:
		if items := rewrite.Where(n.Items, r.needsItem); len(items) == 0 {
			return r.prune(n.Input)
		} else if len(items) < len(n.Items) && n.Top == 0 {
			p = &logical.Window{Items: items, Input: n.Input}
		}
	case *logical.Aggregate:
		if aggregates := rewrite.Where(n.Aggregates, r.needsItem); len(aggregates)+len(n.Keys) == 0 {
			return logical.OneRow()
		} else if len(aggregates) < len(n.Aggregates) {
			p = &logical.Aggregate{Keys: n.Keys, Aggregates: aggregates, Input: n.Input}
		}
	case *logical.Project:
		if items := rewrite.Where(n.Items, r.needsItem); len(items) < len(n.Items) {
			p = &logical.Project{Items: items, Input: n.Input}
		}
	case *logical.Expand:
		p = r.expand(n)
	}
	return r.descend(p)
}

// descend notes what a node reads, and prunes its children.
func (r *pruner) descend(p logical.Plan) logical.Plan {
	p.MapExprs(func(e expr.Expr) expr.Expr {
		r.needed.AddReferences(e)
		return e
	})
	switch n := p.(type) {
	case *logical.Project:
		if input := r.prune(n.Input); input != n.Input || rewrite.IsIdentity(n.Items, input) {
			return rewrite.Project(n.Items, input)
		}
		return n
	case *logical.Limit:
		return logical.MapChildren(p, r.prune)
	case *logical.Filter, *logical.Join, *logical.AsOfJoin, *logical.Aggregate, *logical.Window, *logical.Expand, *logical.Generate,
		*logical.Sort, *logical.TopK, *logical.Repartition:
		return logical.MapChildren(p, r.input)
	default: // a recursion, or a program's own node
		return logical.MapChildren(p, func(child logical.Plan) logical.Plan { return r.exactly(child.Output(), child) })
	}
}

// addsNothing reports whether a join emits each left row once, and no needed column besides.
func (r *pruner) addsNothing(j *logical.Join) bool {
	switch j.Type {
	case logical.MarkJoin:
		return !r.needs(j.Mark)
	case logical.LeftJoin:
		return !slices.ContainsFunc(j.Right.Output(), r.needs) && rewrite.MatchesOnce(j)
	case logical.InnerJoin:
		return j.Condition == nil && !slices.ContainsFunc(j.Right.Output(), r.needs) && rewrite.HasOneRow(j.Right)
	default:
		return false
	}
}

func (r *pruner) source(p logical.Plan) logical.Plan {
	kept, all := r.positions(p.Output())
	if ref, ok := p.(*logical.Ref); ok {
		r.wanted[ref.ID] = append(r.wanted[ref.ID], rewrite.Pick(ref.Positions, kept)...)
	}
	if all {
		return p
	}
	switch n := p.(type) {
	case *logical.Scan:
		return &logical.Scan{Table: n.Table, Name: n.Name, Columns: rewrite.Pick(n.Columns, kept), Positions: rewrite.Pick(n.Positions, kept)}
	case *logical.Ref:
		return &logical.Ref{ID: n.ID, Name: n.Name, Columns: rewrite.Pick(n.Columns, kept), Positions: rewrite.Pick(n.Positions, kept)}
	default:
		rows := p.(*logical.Values).Rows
		return &logical.Values{Columns: rewrite.Pick(p.Output(), kept), Rows: &columnar.Batch{Columns: rewrite.Pick(rows.Columns, kept), Len: rows.Len}}
	}
}

func (r *pruner) expand(n *logical.Expand) logical.Plan {
	kept, all := r.positions(n.Columns)
	if all {
		return n
	}
	narrow := &logical.Expand{Columns: rewrite.Pick(n.Columns, kept), Input: n.Input}
	for _, projection := range n.Projections {
		narrow.Projections = append(narrow.Projections, rewrite.Pick(projection, kept))
	}
	return narrow
}

func (r *pruner) union(n *logical.Union) logical.Plan {
	kept, all := r.positions(n.Columns)
	if !all {
		n = &logical.Union{Inputs: n.Inputs, Columns: rewrite.Pick(n.Columns, kept)}
	}
	return logical.MapChildren(n, func(input logical.Plan) logical.Plan { return r.exactly(rewrite.Pick(input.Output(), kept), input) })
}

func (r *pruner) let(n *logical.Let) logical.Plan {
	body := r.prune(n.Body)
	wanted, used := r.wanted[n.ID]
	if !used {
		return body
	}
	slices.Sort(wanted)
	wanted, columns := slices.Compact(wanted), n.Definition.Output()
	if len(wanted) < len(columns) {
		r.narrowed[n.ID] = wanted
	}
	definition := r.exactly(rewrite.Pick(columns, wanted), n.Definition)
	if definition == n.Definition && body == n.Body {
		return n
	}
	return n.WithChildren([]logical.Plan{definition, body})
}

// renumber points a Ref at where its columns are in a definition that lost some.
func (r *pruner) renumber(ref *logical.Ref) logical.Plan {
	kept, ok := r.narrowed[ref.ID]
	if !ok {
		return ref
	}
	moved := *ref
	moved.Positions = make([]int, len(ref.Positions))
	for i, position := range ref.Positions {
		moved.Positions[i], _ = slices.BinarySearch(kept, position)
	}
	return &moved
}
