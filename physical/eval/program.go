// Package eval compiles expressions and evaluates them a batch at a time.
//
// Types were resolved to kernels when the expressions were bound, so compiling
// only wires those kernels together. It adds what every function shares: nulls,
// constants, common subexpressions, evaluation on a dictionary in place of its
// rows, and branches that see only the rows their guards let through.
package eval

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/sqlerr"
)

// A Program is compiled expressions. It is immutable; each worker runs it
// through an Evaluator of its own.
type Program struct {
	values    []value
	condition condition
	// Reads lists the input columns that the program needs.
	Reads []int
	sizes
}

// sizes count the state that an evaluator keeps for a program.
type sizes struct{ shared, calls, dictionaries int }

// Compile compiles resolved expressions over the given input columns.
func Compile(list []expr.Expr, input []*expr.Attribute) (*Program, error) {
	return CompileNarrow(list, nil, input)
}

// CompileNarrow is Compile for a consumer that accepts narrow decimals (see
// kernel.Scalar) as the results i for which narrow[i] is true.
func CompileNarrow(list []expr.Expr, narrow []bool, input []*expr.Attribute) (*Program, error) {
	c := newCompiler(list, input)
	for i, e := range list {
		c.program.values = append(c.program.values, c.operand(e, i < len(narrow) && narrow[i]))
	}
	return c.program, c.err
}

// CompileCondition compiles a boolean expression for Evaluator.Select.
func CompileCondition(e expr.Expr, input []*expr.Attribute) (*Program, error) {
	e = expr.Conjunction(FuseRanges(expr.Conjuncts(e))...)
	c := newCompiler([]expr.Expr{e}, input)
	c.program.condition = c.condition(e)
	return c.program, c.err
}

// Constant computes a foldable expression, as a frozen vector of one row.
func Constant(e expr.Expr) (_ *columnar.Vector, err error) {
	defer sqlerr.Recover(&err)
	program, err := Compile([]expr.Expr{e}, nil)
	if err != nil {
		return nil, err
	}
	a := columnar.BorrowArena()
	defer a.Return()
	results, err := program.NewEvaluator().Eval(a, &columnar.Batch{Len: 1})
	if err != nil {
		return nil, err
	}
	return results[0].Scalar(0), nil
}

// An Evaluator holds one worker's kernels and caches for a program.
type Evaluator struct {
	// Partition is handed on to kernels; see kernel.Call.
	Partition int

	program      *Program
	calls        []callState
	dictionaries []dictionaryCache
}

// NewEvaluator returns an evaluator for one goroutine.
func (p *Program) NewEvaluator() *Evaluator {
	return &Evaluator{program: p, calls: make([]callState, p.calls), dictionaries: make([]dictionaryCache, p.dictionaries)}
}

// Eval returns a vector for each expression, with exactly the batch's rows.
func (e *Evaluator) Eval(a *columnar.Arena, batch *columnar.Batch) ([]*columnar.Vector, error) {
	return e.scope(a, batch).evalAll(e.program.values)
}

// Select returns, in ascending order, the rows of the batch where the condition
// is true.
func (e *Evaluator) Select(a *columnar.Arena, batch *columnar.Batch) ([]int32, error) {
	return e.program.condition(e.scope(a, batch))
}
