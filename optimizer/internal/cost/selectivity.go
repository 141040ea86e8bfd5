package cost

import (
	"maps"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// The shares of rows taken to pass the tests that statistics say nothing about.
const (
	inequalityShare = 0.4
	// thresholdShare is for a bound on a computed value, as in HAVING, which mostly picks outliers.
	thresholdShare = 0.2
	patternShare   = 0.1
	unknownShare   = 0.5
	// rareShare is the least that any test is trusted to leave.
	rareShare = 1e-9
)

// Selectivity returns the share of the rows, or of the combinations of rows of
// several plans, that meet a condition. The condition may be nil.
func (m *Model) Selectivity(condition expr.Expr, inputs ...logical.Plan) float64 {
	return (&scope{m, inputs, map[expr.ID]*Column{}}).selectivity(condition)
}

func (s *scope) selectivity(condition expr.Expr) float64 {
	share := 1.0
	for _, term := range expr.Conjuncts(condition) {
		share *= min(max(s.termSelectivity(term), rareShare), 1)
	}
	return share
}

// aside is selectivity for a condition that the rows need not meet.
func (s *scope) aside(condition expr.Expr) float64 {
	return (&scope{s.Model, s.inputs, maps.Clone(s.restricted)}).selectivity(condition)
}

func (s *scope) termSelectivity(term expr.Expr) float64 {
	if test, constant := rewrite.AsConstantTest(term); test != nil {
		column := *s.describe(test.Args[0])
		share := column.restrict(test.Name, constant.Value)
		if tested, ok := test.Args[0].(*expr.Attribute); ok {
			s.restricted[tested.ID] = &column
		}
		return share
	}
	switch e := term.(type) {
	case *expr.Junction:
		return s.anyOf(e.Terms)
	case *expr.Call:
		switch e.Name {
		case "not":
			return max(1-s.aside(e.Args[0]), patternShare)
		case "isnull":
			return max(s.describe(e.Args[0]).nulls, patternShare/10)
		case "isnotnull":
			return 1 - s.describe(e.Args[0]).nulls
		case "=", "<=>":
			return KeySelectivity([]Pair{{s.describe(e.Args[0]), s.describe(e.Args[1])}})
		case "<", "<=", ">", ">=":
			return inequalityShare
		case "like", "ilike", "rlike", "contains", "startswith", "endswith":
			return patternShare
		}
	}
	return unknownShare
}

func (s *scope) anyOf(terms []expr.Expr) float64 {
	if len(s.inputs) > 1 {
		// What this OR implies of each input has been applied there already, and the
		// rest is that the inputs meet the same term.
		return max(1/float64(len(terms)), patternShare)
	}
	missed := 1.0
	for _, term := range terms {
		missed *= 1 - s.aside(term)
	}
	return 1 - missed
}

// restrict narrows the column to the values that pass a test against a constant,
// and returns the share of rows that have those.
func (c *Column) restrict(operator string, constant *columnar.Vector) float64 {
	share, popularity := inequalityShare, 1.0 // of the values
	switch x, numeric := number(constant, 0); {
	case operator == "in":
		_, from, to := constant.List(0)
		share, popularity = float64(to-from)/c.Distinct, c.popularity(constant.Type.Elem)
	case operator == "=" || operator == "<=>":
		share, popularity = 1/c.Distinct, c.popularity(constant.Type)
		c.low, c.high = x, x
	case numeric && c.ranged:
		share = c.cut(operator, x)
	case c.guessed:
		share = thresholdShare
	}
	share = min(share, 1)
	c.Distinct, c.domain = max(c.Distinct*share, 1), max(c.domain*share, 1)
	rowShare := min(share*popularity, 1)
	c.tuples = max(c.tuples*rowShare, 1)
	rowShare *= 1 - c.nulls
	c.nulls = 0
	return rowShare
}

// cut takes the values to be evenly spaced from low to high.
func (c *Column) cut(operator string, x float64) float64 {
	step := (c.high - c.low) / max(c.domain-1, 1)
	if step == 0 {
		step = 1
	}
	before := c.high - c.low + step
	switch operator {
	case "<":
		c.high = min(c.high, x-step)
	case "<=":
		c.high = min(c.high, x)
	case ">":
		c.low = max(c.low, x+step)
	default:
		c.low = max(c.low, x)
	}
	c.high = max(c.high, c.low)
	return (c.high - c.low + step) / before
}
