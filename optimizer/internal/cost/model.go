// Package cost estimates the sizes of plans from what tables say about themselves.
// It asks a table only when an estimate is wanted, and only about the columns that
// the estimate depends on.
package cost

import (
	"cmp"
	"context"
	"math"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// A Model estimates the plans of one query, and remembers its answers. It is not
// safe for concurrent use.
type Model struct {
	tables      tables
	definitions map[expr.ID]logical.Plan
	nodes       map[logical.Plan]*estimate
}

// An estimate is what has been worked out about one node.
type estimate struct {
	rows float64
	// width and doubt are 0 until they are asked for.
	width, doubt float64
	// columns starts with those that the node itself restricts, and gains others
	// as they are asked for. An entry is nil for a column that the node lacks.
	columns map[expr.ID]*Column
}

// New returns a model that fetches statistics under ctx.
func New(ctx context.Context) *Model {
	return &Model{tables: tables{ctx: ctx}, definitions: map[expr.ID]logical.Plan{}, nodes: map[logical.Plan]*estimate{}}
}

// Observe shows the model what the Refs of a plan read.
func (m *Model) Observe(root logical.Plan) {
	for p := range tree.All(root) {
		switch n := p.(type) {
		case *logical.Let:
			m.definitions[n.ID] = n.Definition
		case *logical.Recursion:
			m.definitions[n.ID] = n.Anchor
		}
	}
}

// Rows returns the expected number of rows, which is at least 1.
func (m *Model) Rows(p logical.Plan) float64 { return m.estimate(p).rows }

// Bytes returns the expected size of those rows in memory.
func (m *Model) Bytes(p logical.Plan) float64 { return (1 + m.width(p)) * m.Rows(p) }

// width returns the bytes of a row. Each join of a chain would otherwise list the columns of all those beneath it.
func (m *Model) width(p logical.Plan) float64 {
	e := m.estimate(p)
	if e.width > 0 {
		return e.width
	}
	if j, ok := p.(*logical.Join); ok && !rewrite.OnlyTestsRight(j.Type) {
		e.width = m.width(j.Left) + m.width(j.Right)
		return e.width
	}
	for _, column := range p.Output() {
		e.width += Width(column.DataType)
	}
	return e.width
}

// Distinct returns the expected number of distinct values of e among the rows.
func (m *Model) Distinct(p logical.Plan, e expr.Expr) float64 {
	return min(m.Column(e, p).Distinct, m.Rows(p))
}

// Scanned returns how many rows the plan reads from its tables and Refs.
func (m *Model) Scanned(p logical.Plan) float64 {
	children := p.Children()
	if len(children) == 0 {
		return m.Rows(p)
	}
	total := 0.0
	for _, child := range children {
		total += m.Scanned(child)
	}
	return total
}

// Guesses for what no statistics tell.
const (
	elementsPerList = 4
	recursionRounds = 10
	// MaxRows keeps the product of many tables finite.
	MaxRows = 1e100
)

func (m *Model) estimate(p logical.Plan) *estimate {
	if known := m.nodes[p]; known != nil {
		return known
	}
	e := &estimate{columns: map[expr.ID]*Column{}}
	e.rows = min(max(m.count(p, e.columns), 1), MaxRows)
	m.nodes[p] = e
	return e
}

// count returns the rows of a node, and notes the columns that it restricts.
func (m *Model) count(p logical.Plan, restricted map[expr.ID]*Column) float64 {
	switch n := p.(type) {
	case *logical.Scan:
		return m.tables.of(n).rows
	case *logical.Values:
		return float64(n.Rows.Len)
	case *logical.Ref:
		return m.Rows(m.definitions[n.ID])
	case *logical.Let:
		m.definitions[n.ID] = n.Definition
		return m.Rows(n.Body)
	case *logical.Recursion:
		return recursionRounds * m.Rows(n.Anchor)
	case *logical.Filter:
		return m.Rows(n.Input) * (&scope{m, []logical.Plan{n.Input}, restricted}).selectivity(n.Condition)
	case *logical.Join:
		return m.countJoin(n, restricted)
	case *logical.AsOfJoin:
		return m.Rows(n.Left)
	case *logical.Aggregate:
		return m.Groups(n.Input, n.Keys)
	case *logical.Limit:
		if rest := m.Rows(n.Input) - float64(n.Offset); n.N == logical.NoLimit || rest < float64(n.N) {
			return rest
		}
		return float64(n.N)
	case *logical.TopK:
		return min(float64(n.N), m.Rows(n.Input))
	case *logical.Expand:
		return float64(len(n.Projections)) * m.Rows(n.Input)
	case *logical.Generate:
		return elementsPerList * m.Rows(n.Input)
	}
	total := 0.0
	for _, child := range p.Children() {
		total += m.Rows(child)
	}
	return cmp.Or(total, unknownRows)
}

// Groups returns the expected number of distinct combinations of keys among the
// rows. Columns of one table have no more combinations than it has rows.
func (m *Model) Groups(p logical.Plan, keys []expr.Expr) float64 {
	type origin struct {
		plan                 logical.Plan
		combinations, tuples float64
	}
	var origins []origin
next:
	for _, key := range keys {
		column := m.Column(key, p)
		for i := range origins {
			if o := &origins[i]; o.plan == column.origin {
				o.combinations, o.tuples = min(o.combinations*column.Distinct, MaxRows), max(o.tuples, column.tuples)
				continue next
			}
		}
		origins = append(origins, origin{column.origin, column.Distinct, column.tuples})
	}
	groups := 1.0
	for _, o := range origins {
		groups = min(groups*min(o.combinations, o.tuples), MaxRows)
	}
	rows := m.Rows(p)
	if len(origins) > 1 {
		return max(1, groups*-math.Expm1(-rows/groups)) // some combinations are drawn twice
	}
	return min(groups, rows)
}
