package eval

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/sqlerr"
)

type compiler struct {
	program *Program
	input   []*expr.Attribute
	// passed is how many expressions at the start of the list are just the input's columns in their places. That is
	// nearly all of a wide projection, and positions has only the columns that the others read.
	passed    int
	positions map[expr.ID]int
	// distinct numbers the subexpressions; uses and compiled go by that number.
	distinct expr.Index
	uses     []int
	compiled map[int]value
	sources  map[expr.Expr]int
	// onOneColumn is set inside a subtree that is evaluated per dictionary.
	onOneColumn bool
	err         error
}

func newCompiler(list []expr.Expr, input []*expr.Attribute, passed int) *compiler {
	c := &compiler{program: &Program{}, input: input, passed: passed, compiled: map[int]value{}, sources: map[expr.Expr]int{}}
	unplaced := make(expr.IDSet, len(list)-c.passed)
	for _, e := range list[c.passed:] {
		unplaced.AddReferences(e)
		if _, isPlain := e.(*expr.Attribute); !isPlain {
			c.countUses(e)
			c.program.volatile = c.program.volatile || expr.IsVolatile(e)
		}
	}
	c.positions, c.program.Reads = make(map[expr.ID]int, len(unplaced)), make([]int, 0, c.passed+len(unplaced))
	for position, column := range input {
		isRead := unplaced[column.ID]
		if isRead {
			delete(unplaced, column.ID)
			c.positions[column.ID] = position
		}
		if isRead || position < c.passed {
			c.program.Reads = append(c.program.Reads, position)
		}
	}
	return c
}

// columnsInPlace returns how many expressions at the start of a list are the columns at the start of the input.
func columnsInPlace(list []expr.Expr, input []*expr.Attribute) int {
	for i, e := range list {
		if column, ok := e.(*expr.Attribute); !ok || i == len(input) || column.ID != input[i].ID {
			return i
		}
	}
	return len(list)
}

// item compiles entry i of the list.
func (c *compiler) item(i int, e expr.Expr, acceptsNarrow bool) value {
	if i < c.passed {
		if _, isShared := c.positions[c.input[i].ID]; !isShared {
			return widened(columnAt(i), e.Type(), acceptsNarrow)
		}
	}
	return c.operand(e, acceptsNarrow)
}

func (c *compiler) countUses(e expr.Expr) {
	switch e := e.(type) {
	case *expr.Literal, *expr.Lambda:
		return
	case *expr.Alias:
		c.countUses(e.Input)
		return
	}
	if n := c.distinct.Add(e); n < len(c.uses) {
		c.uses[n]++
		return
	}
	c.uses = append(c.uses, 1)
	for _, child := range e.Children() {
		c.countUses(child)
	}
}

// operand compiles e for a consumer that may or may not accept narrow decimals.
func (c *compiler) operand(e expr.Expr, acceptsNarrow bool) value {
	return widened(c.shared(expr.Unaliased(e)), e.Type(), acceptsNarrow)
}

func widened(compute value, t *columnar.Type, acceptsNarrow bool) value {
	if acceptsNarrow || t.Storage() != columnar.StoreInt128 {
		return compute
	}
	return func(s *scope) (*columnar.Vector, error) {
		v, err := compute(s)
		if err != nil {
			return nil, err
		}
		return v.Widen(s.arena, t), nil
	}
}

func (c *compiler) value(e expr.Expr) value { return c.operand(e, false) }

// shared compiles e so that, if it occurs twice, it is computed once a scope.
func (c *compiler) shared(e expr.Expr) value {
	n := c.distinct.Find(e)
	if n < 0 || c.uses[n] == 1 {
		return c.onDictionary(e)
	}
	if c.compiled[n] == nil {
		compute, slot := c.onDictionary(e), c.program.shared
		c.program.shared++
		c.compiled[n] = func(s *scope) (_ *columnar.Vector, err error) {
			if s.recall(slot) == nil {
				s.known[slot], err = compute(s)
			}
			return s.known[slot], err
		}
	}
	return c.compiled[n]
}

func (c *compiler) node(e expr.Expr) value {
	switch e := e.(type) {
	case *expr.Attribute:
		return columnAt(c.position(e))
	case *expr.Literal:
		return func(s *scope) (*columnar.Vector, error) { return e.Value.Repeat(s.arena, 0, s.len()), nil }
	case *expr.GetField:
		return c.field(e)
	case *expr.Call:
		return c.call(e)
	case *expr.Junction:
		return c.junction(e)
	case *expr.Case:
		return c.caseWhen(e)
	case *expr.FirstNonNull:
		return c.firstNonNull(e)
	default:
		c.err = sqlerr.New(sqlerr.Internal, "%s cannot be evaluated row by row.", e)
		return nil
	}
}

func columnAt(position int) value {
	return func(s *scope) (*columnar.Vector, error) { return s.batch.SharedColumn(s.arena, position), nil }
}

func (c *compiler) position(column *expr.Attribute) int {
	position, ok := c.positions[column.ID]
	if !ok {
		c.err = sqlerr.New(sqlerr.Internal, "%s is not among the columns [%s].", column, expr.Format(c.input))
	}
	return position
}

func (c *compiler) field(e *expr.GetField) value {
	input := c.value(e.Input)
	return func(s *scope) (*columnar.Vector, error) {
		v, err := input(s)
		if err != nil {
			return nil, err
		}
		return v.Field(s.arena, e.Index), nil
	}
}
