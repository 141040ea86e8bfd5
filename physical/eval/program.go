// Package eval compiles expressions and evaluates them a batch at a time.
//
// Types were resolved to kernels when the expressions were bound, so compiling
// only wires those kernels together. It adds what every function shares: nulls,
// constants, common subexpressions, evaluation on a dictionary in place of its
// rows, branches that see only the rows their guards let through, and fewer rows at
// a time where results or intermediate values are large.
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
	// volatile is set if evaluating a row twice could change the results.
	volatile bool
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
	c := newCompiler(list, input, columnsInPlace(list, input))
	c.program.values = make([]value, len(list))
	for i, e := range list {
		c.program.values[i] = c.item(i, e, i < len(narrow) && narrow[i])
	}
	return c.program, c.err
}

// CompileCondition compiles a boolean expression for Evaluator.Select.
func CompileCondition(e expr.Expr, input []*expr.Attribute) (*Program, error) {
	e = expr.Conjunction(FuseRanges(expr.Conjuncts(e))...)
	c := newCompiler([]expr.Expr{e}, input, 0)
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
	program      *Program
	calls        []callState
	dictionaries []dictionaryCache
	stepper      columnar.Stepper
}

// NewEvaluator returns an evaluator for one goroutine.
func (p *Program) NewEvaluator() *Evaluator {
	return &Evaluator{
		program: p, calls: make([]callState, p.calls), dictionaries: make([]dictionaryCache, p.dictionaries),
		stepper: columnar.Stepper{Once: p.volatile},
	}
}

// Eval returns a vector for each expression, with exactly the batch's rows, however much
// memory that takes. Operators use Each.
func (e *Evaluator) Eval(a *columnar.Arena, batch *columnar.Batch) ([]*columnar.Vector, error) {
	return e.scope(a, batch).evalAll(e.program.values)
}

// Each calls use with the results for the batch's rows, in order, for as many rows at a
// time as the arena's budget allows. Results are valid only during the call.
func (e *Evaluator) Each(a *columnar.Arena, batch *columnar.Batch, use func(results *columnar.Batch) error) error {
	mark := a.Mark()
	for from := 0; from < batch.Len; {
		var columns []*columnar.Vector
		rows, err := e.stepper.Step(a, batch.Len-from, func(rows int) (err error) {
			columns, err = e.Eval(a, part(a, batch, from, rows))
			return err
		})
		if err != nil {
			return err
		}
		if err := use(&columnar.Batch{Columns: columns, Len: rows}); err != nil {
			return err
		}
		a.Release(mark)
		from += rows
	}
	return nil
}

// Select returns, in ascending order, the rows of the batch where the condition is
// true. It works within the arena's budget, as Each does.
func (e *Evaluator) Select(a *columnar.Arena, batch *columnar.Batch) ([]int32, error) {
	var selected []int32
	mark := a.Mark()
	for from := 0; from < batch.Len; {
		var passed []int32
		rows, err := e.stepper.Step(a, batch.Len-from, func(rows int) (err error) {
			passed, err = e.program.condition(e.scope(a, part(a, batch, from, rows)))
			return err
		})
		// The intermediate values are usually too few to be worth a copy of the result.
		if err != nil || rows == batch.Len && int64(a.UsedSince(mark)) <= a.Budget().BatchBytes {
			return passed, err
		}
		for _, row := range passed {
			selected = append(selected, int32(from)+row)
		}
		a.Release(mark)
		from += rows
	}
	return append(columnar.Alloc[int32](a, len(selected))[:0], selected...), nil
}

// part returns some rows of a batch. Columns that the program does not read may be nil.
func part(a *columnar.Arena, batch *columnar.Batch, from, rows int) *columnar.Batch {
	if rows == batch.Len {
		return batch
	}
	if batch.Selection != nil {
		return batch.Slice(a, from, from+rows)
	}
	out := a.Batch(len(batch.Columns), rows)
	for i, column := range batch.Columns {
		if column != nil {
			out.Columns[i] = column.Slice(a, from, from+rows)
		}
	}
	return out
}
