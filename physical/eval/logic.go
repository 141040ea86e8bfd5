package eval

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
)

// condition compiles e for a consumer that treats null as false, which lets AND
// and OR work on selections without ever building a boolean vector.
func (c *compiler) condition(e expr.Expr) condition {
	junction, ok := e.(*expr.Junction)
	if !ok || c.source(e) >= 0 {
		compute := c.value(e)
		return func(s *scope) ([]int32, error) {
			v, err := compute(s)
			if err != nil {
				return nil, err
			}
			return v.TrueRows(s.arena), nil
		}
	}
	if junction.Or {
		return anyOf(c.conditions(junction.Terms))
	}
	return allOf(c.conditions(FuseRanges(junction.Terms)))
}

func (c *compiler) conditions(terms []expr.Expr) []condition {
	compiled := make([]condition, len(terms))
	for i, term := range terms {
		compiled[i] = c.condition(term)
	}
	return compiled
}

func allOf(terms []condition) condition {
	return func(s *scope) ([]int32, error) {
		open := s
		for i := 0; ; i++ {
			rows, err := terms[i](open)
			if err != nil || len(rows) == 0 || i == len(terms)-1 {
				return open.lift(rows, s), err
			}
			open = open.narrow(rows)
		}
	}
}

func anyOf(terms []condition) condition {
	return func(s *scope) ([]int32, error) {
		passed, flags := booleans(s, false)
		open := s
		for i, term := range terms {
			rows, err := term(open)
			if err != nil {
				return nil, err
			}
			for _, row := range open.lift(rows, s) {
				flags[row] = true
			}
			if len(rows) == open.len() || i == len(terms)-1 {
				break
			}
			open = open.without(rows, s)
		}
		return passed.TrueRows(s.arena), nil
	}
}

// without returns the scope of the other rows of s, as a child of root so that
// long chains of branches do not nest.
func (s *scope) without(rows []int32, root *scope) *scope {
	if len(rows) == 0 {
		return s
	}
	return root.narrow(s.lift(columnar.Complement(s.arena, rows, s.len()), root))
}

func booleans(s *scope, initial bool) (*columnar.Vector, []bool) {
	flags := columnar.Filled(s.arena, s.len(), initial)
	return columnar.Of(s.arena, columnar.Boolean, flags), flags
}

// junction compiles AND or OR as a value, in three-valued logic.
func (c *compiler) junction(e *expr.Junction) value {
	terms := e.Terms
	if !e.Or {
		terms = FuseRanges(terms)
	}
	values := make([]value, len(terms))
	for i, term := range terms {
		values[i] = c.value(term)
	}
	return func(s *scope) (*columnar.Vector, error) {
		a, open := s.arena, s
		out, flags := booleans(s, !e.Or)
		for i, term := range values {
			v, err := term(open)
			if err != nil {
				return nil, err
			}
			if valid := v.Validity(a); valid != nil {
				for _, row := range open.lift(valid.Indices(a, v.Len, false), s) {
					out.SetNull(a, int(row))
				}
			}
			decided := v.RowsEqualTo(a, e.Or)
			for _, row := range open.lift(decided, s) {
				if flags[row] = e.Or; out.Valid != nil {
					out.Valid.Set(int(row))
				}
			}
			if len(decided) == open.len() || i == len(values)-1 {
				break
			}
			open = open.without(decided, s)
		}
		return out, nil
	}
}
