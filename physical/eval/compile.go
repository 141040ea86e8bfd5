package eval

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/sqlerr"
)

type compiler struct {
	program   *Program
	input     []*expr.Attribute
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

func newCompiler(list []expr.Expr, input []*expr.Attribute) *compiler {
	c := &compiler{
		program: &Program{}, input: input, positions: make(map[expr.ID]int, len(input)),
		compiled: map[int]value{}, sources: map[expr.Expr]int{},
	}
	for i, column := range slices.Backward(input) {
		c.positions[column.ID] = i
	}
	isRead, computedFrom := make([]bool, len(input)), expr.IDSet{}
	read := func(id expr.ID) {
		if position, ok := c.positions[id]; ok {
			isRead[position] = true
		}
	}
	for _, e := range list {
		// A wide projection mostly passes columns on, which need no search for common subexpressions.
		if column, ok := e.(*expr.Attribute); ok {
			read(column.ID)
			continue
		}
		computedFrom.AddReferences(e)
		c.countUses(e)
		c.program.volatile = c.program.volatile || expr.IsVolatile(e)
	}
	for id := range computedFrom {
		read(id)
	}
	for position := range input {
		if isRead[position] {
			c.program.Reads = append(c.program.Reads, position)
		}
	}
	return c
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
	compute, t := c.shared(expr.Unaliased(e)), e.Type()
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
		position := c.position(e)
		return func(s *scope) (*columnar.Vector, error) { return s.batch.SharedColumn(s.arena, position), nil }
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
