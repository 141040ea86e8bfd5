package eval

import (
	"cmp"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
)

// A lambda is a program whose input is the columns it captures, then its
// parameters.
type lambda struct {
	body     *Program
	captured []int
	result   *columnar.Type
}

func (c *compiler) lambda(e *expr.Lambda) *lambda {
	l := &lambda{result: e.Type()}
	var input []*expr.Attribute
	read := expr.References(e)
	for _, position := range c.program.Reads {
		if column := c.input[position]; read[column.ID] {
			l.captured, input = append(l.captured, position), append(input, column)
		}
	}
	body, err := Compile([]expr.Expr{e.Body}, append(input, e.Params...))
	l.body, c.err = body, cmp.Or(c.err, err)
	return l
}

// bind returns the lambda as the kernel of one call sees it.
func (l *lambda) bind(body *Evaluator, s *scope, call *kernel.Call) kernel.Lambda {
	return func(rows []int32, params ...*columnar.Vector) *columnar.Vector {
		a := s.arena
		if len(rows) == 0 || call.Err != nil {
			return columnar.Nulls(a, l.result, len(rows))
		}
		columns := a.Vectors(len(l.captured) + len(params))
		for i, position := range l.captured {
			columns[i] = capture(a, s.batch.Column(a, position), rows)
		}
		copy(columns[len(l.captured):], params)
		results, err := l.eval(a, body, &columnar.Batch{Columns: columns, Len: len(rows)})
		if err != nil {
			call.Err = err
			return columnar.Nulls(a, l.result, len(rows))
		}
		return results
	}
}

// eval computes the body for elements. If they are those of a single row, the caller
// cannot go on with fewer, so the elements themselves go in steps.
func (l *lambda) eval(a *columnar.Arena, body *Evaluator, elements *columnar.Batch) (*columnar.Vector, error) {
	if a.CanRetry() || elements.Len == 1 {
		results, err := body.Eval(a, elements)
		if err != nil {
			return nil, err
		}
		return results[0], nil
	}
	all := columnar.NewBuilder(l.result)
	var size int64
	err := body.Each(a, elements, func(results *columnar.Batch) error {
		size += results.FlatSize()
		if err := a.Budget().CheckValue(size); err != nil {
			return err
		}
		all.AppendVector(results.Columns[0])
		return nil
	})
	a.Charge(int(size))
	return all.Vector(a), err
}

// capture repeats a column's rows for their elements without copying any, since
// a captured array may be as long as the one being walked.
func capture(a *columnar.Arena, v *columnar.Vector, rows []int32) *columnar.Vector {
	if v.Form == columnar.Flat {
		return columnar.NewDictionary(a, v, rows)
	}
	return v.Take(a, rows)
}
