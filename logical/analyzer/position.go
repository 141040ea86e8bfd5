package analyzer

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// A positioner replaces each expr.RowPosition of a resolved plan with an expression over columns that identify the
// row. A seeded rand is then an ordinary function of those, and no later choice of plan can change its value.
type positioner struct {
	*analyzer
	// definitions are those of the Lets around the current node.
	definitions map[expr.ID]*definition
	// identities are those of the plans that already output their identity's columns.
	identities map[logical.Plan]rowIdentity
}

type definition struct {
	plan    logical.Plan
	history drawHistory
}

// A drawHistory tells how often random numbers may have chosen the rows of a plan. Later draws must be independent of
// those: a sample of a sample with the same seed would otherwise keep every row.
type drawHistory struct {
	choices int64
	// drawn is set if numbers have been drawn since the last choice.
	drawn bool
}

func (a *analyzer) newPositioner() *positioner {
	return &positioner{analyzer: a, definitions: map[expr.ID]*definition{}, identities: map[logical.Plan]rowIdentity{}}
}

// withPositions returns a plan without any RowPosition.
func (a *analyzer) withPositions(p logical.Plan) logical.Plan {
	if needsPositions(p) {
		p, _ = a.newPositioner().rewrite(p)
	}
	return p
}

func needsPositions(p logical.Plan) bool {
	needs := func(e expr.Expr) bool {
		if subquery, ok := e.(*expr.Subquery); ok {
			return needsPositions(subquery.Plan.(logical.Plan))
		}
		_, ok := e.(*expr.RowPosition)
		return ok
	}
	inTree := func(e expr.Expr) bool { return tree.Exists(e, needs) }
	return tree.Exists(p, func(p logical.Plan) bool { return logical.AnyExpr(p, inTree) })
}

func (n *positioner) rewrite(p logical.Plan) (logical.Plan, drawHistory) {
	switch node := p.(type) {
	case *logical.Let:
		shared := &definition{}
		shared.plan, shared.history = n.rewrite(node.Definition)
		n.definitions[node.ID] = shared
		body, history := n.rewrite(node.Body) // may add columns to the definition
		return node.WithChildren([]logical.Plan{shared.plan, body}), history
	case *logical.Ref:
		if shared := n.definitions[node.ID]; shared != nil {
			return p, shared.history
		}
	case *logical.Scan:
		if kept := n.keptIdentities[node]; kept != nil {
			return p, kept.history
		}
	}
	var history drawHistory
	p = logical.MapChildren(p, func(child logical.Plan) logical.Plan {
		child, below := n.rewrite(child)
		history = drawHistory{history.choices + below.choices, history.drawn || below.drawn}
		return child
	})
	var needed [expr.FileNumber + 1]bool
	p = p.MapExprs(func(e expr.Expr) expr.Expr {
		return expr.TransformUp(e, func(e expr.Expr) expr.Expr {
			if position, ok := e.(*expr.RowPosition); ok {
				needed[position.Kind] = true
			}
			return n.inSubquery(e)
		})
	})
	choices := history.choices
	history.drawn = history.drawn || needed[expr.RandomKey]
	if history.drawn && dropsRows(p) {
		history = drawHistory{choices: choices + 1}
	}
	if slices.Contains(needed[:], true) {
		p = n.supply(p, needed[expr.OrderedID], choices)
	}
	return p, history
}

func (n *positioner) inSubquery(e expr.Expr) expr.Expr {
	if subquery, ok := e.(*expr.Subquery); ok {
		if plan, _ := n.rewrite(subquery.Plan.(logical.Plan)); plan != subquery.Plan {
			rewritten := *subquery
			rewritten.Plan = plan
			return &rewritten
		}
	}
	return e
}

func dropsRows(p logical.Plan) bool {
	switch p.(type) {
	case *logical.Filter, *logical.Limit, *logical.Join, *logical.AsOfJoin:
		return true
	default:
		return false
	}
}

// supply replaces the positions in a node's own expressions.
func (n *positioner) supply(p logical.Plan, needsNumber bool, choices int64) logical.Plan {
	output := p.Output()
	inputs := slices.Clone(p.Children())
	var identity rowIdentity
	var number *expr.Attribute
	switch {
	case len(inputs) == 1:
		inputs[0], identity = n.identify(inputs[0])
		if needsNumber {
			inputs[0], number = n.numbered(inputs[0], identity)
		}
	case len(inputs) == 2 && !needsNumber:
		identity = n.identifyPairs(inputs)
	default:
		n.fail(sqlerr.Unsupported, "Rows cannot be numbered in %s. Number them in a select list first.", p)
	}
	fileNumber := expr.Expr(bigInt(0))
	if identity.isPosition {
		fileNumber = n.call("shiftright", identity.keys[0].Input, expr.IntLiteral(columnar.Int, expr.RowBits))
	}
	values := [...]expr.Expr{expr.RandomKey: n.randomKey(identity, choices), expr.OrderedID: number, expr.FileNumber: fileNumber}
	p = p.WithChildren(inputs).MapExprs(func(e expr.Expr) expr.Expr { return n.replace(e, values) })
	if len(p.Output()) > len(output) {
		return &logical.Project{Items: expr.List(output), Input: p}
	}
	return p
}

func (n *positioner) randomKey(identity rowIdentity, choices int64) expr.Expr {
	if identity.isPosition && choices == 0 {
		return identity.keys[0].Input
	}
	return n.rowHash(append(identity.columns(), bigInt(choices))...)
}

func (a *analyzer) rowHash(values ...expr.Expr) expr.Expr { return a.call("row_hash", values...) }

// replace puts values in the place of positions. Within a lambda each element draws numbers of its own.
func (n *positioner) replace(e expr.Expr, values [expr.FileNumber + 1]expr.Expr) expr.Expr {
	if position, ok := e.(*expr.RowPosition); ok {
		return values[position.Kind]
	}
	call, isCall := e.(*expr.Call)
	return tree.MapChildren(e, func(child expr.Expr) expr.Expr {
		inner := values
		if lambda, ok := child.(*expr.Lambda); ok && isCall && call.Name != function.WithName {
			inner[expr.RandomKey] = n.rowHash(append(expr.List(lambda.Params), values[expr.RandomKey])...)
		}
		return n.replace(child, inner)
	})
}

// numbered returns p with a column that is unique and grows with the order of the rows.
func (n *positioner) numbered(p logical.Plan, identity rowIdentity) (logical.Plan, *expr.Attribute) {
	if identity.isPosition {
		return p, identity.keys[0].Input.(*expr.Attribute)
	}
	p, count := n.countRows(p, nil, identity.keys)
	number := expr.NewAlias(n.call("-", count, bigInt(1)), "number")
	p = extended(p, number)
	n.identities[p] = identity
	return p, expr.Output(number)
}

// countRows numbers the rows of each partition from 1, in a bigint where row_number has an int.
func (a *analyzer) countRows(p logical.Plan, partition []expr.Expr, order []*expr.SortKey) (logical.Plan, *expr.Attribute) {
	over := &expr.WindowSpec{PartitionBy: partition, OrderBy: order, Frame: &expr.WindowFrame{End: expr.Bound{Kind: expr.CurrentRow}}}
	count := expr.NewAlias(&expr.Windowed{Func: a.call("count", bigInt(1)), Over: over}, "count")
	return &logical.Window{Items: []expr.Expr{count}, Input: p}, expr.Output(count)
}

func bigInt(n int64) *expr.Literal { return expr.IntLiteral(columnar.BigInt, n) }
