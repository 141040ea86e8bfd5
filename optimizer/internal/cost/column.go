package cost

import (
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// A Column describes the values of a column or an expression among a plan's rows.
type Column struct {
	// Distinct is how many values there are.
	Distinct float64
	// domain is how many values they were drawn from: filters on other columns
	// lower Distinct, but not this.
	domain float64
	// guessed says that no statistics stand behind those two.
	guessed bool
	// repeats says that statistics show several rows to share a value.
	repeats bool
	// low and high bound the values, if ranged.
	low, high float64
	ranged    bool
	// nulls is the share of rows that are null.
	nulls float64
	// origin is the node that the values come from, which has size rows. Of
	// those, tuples are still represented.
	origin       logical.Plan
	size, tuples float64
}

// unknownColumn describes a column of origin about which nothing is known.
func unknownColumn(origin logical.Plan, rows float64, t *columnar.Type) *Column {
	distinct := min(rows, max(rows/10, 100))
	if t.Kind == columnar.KindBoolean {
		distinct = 2
	}
	return &Column{Distinct: distinct, domain: distinct, guessed: true, origin: origin, size: rows, tuples: rows}
}

// thinned returns the column after a random share of its rows is kept.
func (c *Column) thinned(rows, share float64) *Column {
	if c == nil || share >= 1 {
		return c
	}
	survivors := func(n float64) float64 { return max(1, n*(1-math.Pow(1-share, max(rows/n, 1)))) }
	thin := *c
	thin.Distinct, thin.tuples = survivors(c.Distinct), survivors(c.tuples)
	return &thin
}

// rebased returns the column as that of a node whose rows are all different.
func (c *Column) rebased(origin logical.Plan, rows float64) *Column {
	moved := *c
	moved.Distinct, moved.origin, moved.size, moved.tuples = min(c.Distinct, rows), origin, rows, rows
	moved.repeats = !c.guessed && moved.Distinct < nearly*rows
	return &moved
}

// Column describes an expression over the columns of some plans.
func (m *Model) Column(e expr.Expr, inputs ...logical.Plan) *Column {
	return (&scope{Model: m, inputs: inputs}).describe(e)
}

// A scope is the columns that an expression sees.
type scope struct {
	*Model
	inputs []logical.Plan
	// restricted, unless nil, overrides the columns that earlier terms have tested.
	restricted map[expr.ID]*Column
}

// describe takes a function to keep apart the values that its arguments do.
func (s *scope) describe(e expr.Expr) *Column {
	switch e := e.(type) {
	case *expr.Alias:
		return s.describe(e.Input)
	case *expr.Literal:
		return &Column{Distinct: 1, domain: 1, size: 1, tuples: 1, nulls: float64(columnar.Bit(e.IsNull()))}
	case *expr.Attribute:
		if column := s.restricted[e.ID]; column != nil {
			return column
		}
		for _, input := range s.inputs {
			if column := s.column(input, e.ID); column != nil {
				return column
			}
		}
	case *expr.Case:
		result := &Column{}
		for i, branch := range e.Args {
			if i%2 == 1 || i == len(e.Args)-1 {
				result = result.plus(s.describe(branch))
			}
		}
		return result
	case *expr.Call, *expr.FirstNonNull, *expr.GetField:
		if e.Type().Kind != columnar.KindBoolean && !expr.IsVolatile(e) {
			return s.describeFunction(e)
		}
	}
	return unknownColumn(s.inputs[0], s.Rows(s.inputs[0]), e.Type())
}

// calendarParts has the most values that each of these functions commonly takes.
var calendarParts = map[string]float64{"year": 10, "quarter": 4, "month": 12, "day": 31, "dayofweek": 7, "hour": 24, "minute": 60}

func (s *scope) describeFunction(e expr.Expr) *Column {
	result := Column{Distinct: 1, domain: 1, size: 1, tuples: 1}
	for _, arg := range e.Children() {
		if column := s.describe(arg); column.domain > result.domain {
			result = *column
		}
	}
	result.ranged = false
	if call, ok := e.(*expr.Call); ok && calendarParts[call.Name] > 0 {
		result.Distinct = min(result.Distinct, calendarParts[call.Name])
		result.domain = result.Distinct
	}
	return &result
}

// plus describes a column that has the values of two others.
func (c *Column) plus(other *Column) *Column {
	sum := *other
	if c.domain > other.domain {
		sum = *c
	}
	sum.Distinct, sum.tuples, sum.nulls = c.Distinct+other.Distinct, c.tuples+other.tuples, min(c.nulls, other.nulls)
	if c.domain > 1 && other.domain > 1 { // two real columns mostly overlap, unlike constants
		sum.Distinct = min(sum.Distinct, sum.domain)
	}
	sum.domain, sum.size = max(sum.domain, sum.Distinct), c.size+other.size
	if c.ranged && other.ranged {
		sum.low, sum.high = min(c.low, other.low), max(c.high, other.high)
	}
	return &sum
}

// column describes a column of p, and is nil if p has none with that ID.
func (m *Model) column(p logical.Plan, id expr.ID) *Column {
	e := m.estimate(p)
	column, known := e.columns[id]
	if !known {
		column = m.trace(p, e.rows, id)
		e.columns[id] = column
	}
	return column
}

func (m *Model) trace(p logical.Plan, rows float64, id expr.ID) *Column {
	switch n := p.(type) {
	case *logical.Project:
		return m.traceItem(n.Items, n.Input, id)
	case *logical.Let:
		return m.column(n.Body, id)
	case *logical.Join, *logical.AsOfJoin, *logical.Filter, *logical.Limit, *logical.TopK, *logical.Sort, *logical.Repartition:
		for _, child := range p.Children() {
			if column := m.column(child, id); column != nil {
				return column.thinned(m.Rows(child), rows/m.Rows(child))
			}
		}
		return nil
	case *logical.Aggregate:
		if key := m.traceItem(n.Keys, n.Input, id); key != nil {
			return key.rebased(p, rows)
		}
	case *logical.Window, *logical.Generate:
		if column := m.column(p.Children()[0], id); column != nil {
			return column
		}
	}
	output := p.Output()
	i := slices.IndexFunc(output, func(column *expr.Attribute) bool { return column.ID == id })
	if i < 0 {
		return nil
	}
	return m.traceOwn(p, rows, i, output[i].DataType)
}

func (m *Model) traceItem(items []expr.Expr, input logical.Plan, id expr.ID) *Column {
	if i := slices.IndexFunc(items, func(item expr.Expr) bool { return rewrite.ID(item) == id }); i >= 0 {
		return m.Column(items[i], input)
	}
	return nil
}

// traceOwn describes column i of a node that defines it.
func (m *Model) traceOwn(p logical.Plan, rows float64, i int, t *columnar.Type) *Column {
	column := &Column{}
	switch n := p.(type) {
	case *logical.Scan:
		return m.tables.column(n, i)
	case *logical.Ref:
		definition := m.definitions[n.ID]
		return m.Column(definition.Output()[n.Positions[i]], definition)
	case *logical.Union:
		for _, input := range n.Inputs {
			column = column.plus(m.Column(input.Output()[i], input))
		}
	case *logical.Expand:
		for _, projection := range n.Projections {
			column = column.plus(m.Column(projection[i], n.Input))
		}
	default:
		return unknownColumn(p, rows, t)
	}
	return column.rebased(p, rows)
}
