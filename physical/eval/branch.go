package eval

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
)

// pieces collects the results of branches, each for rows of its own.
type pieces struct {
	root   *scope
	values []*columnar.Vector
	rows   [][]int32
}

func (p *pieces) add(v *columnar.Vector, rows []int32) {
	p.values, p.rows = append(p.values, v), append(p.rows, rows)
}

// finish takes the result for the rows of open, the last without one, and
// returns the whole.
func (p *pieces) finish(v *columnar.Vector, open *scope) *columnar.Vector {
	if open == p.root {
		return v
	}
	p.add(v, open.rows)
	return columnar.Interleave(open.arena, v.Type, p.root.len(), p.values, p.rows)
}

func (c *compiler) caseWhen(e *expr.Case) value {
	var tests, results []expr.Expr
	for i := 0; i+1 < len(e.Args); i += 2 {
		tests, results = append(tests, e.Args[i]), append(results, e.Args[i+1])
	}
	results = append(results, e.Default())
	labels := labelsOf(results, e.Type())
	if labels == nil {
		return c.branches(tests, results)
	}
	for i := range results {
		results[i] = expr.IntLiteral(columnar.Int, int64(i))
	}
	branchNumbers := c.branches(tests, results)
	return func(s *scope) (*columnar.Vector, error) {
		numbers, err := branchNumbers(s)
		if err != nil {
			return nil, err
		}
		return columnar.NewDictionary(s.arena, labels, columnar.Values[int32](numbers.Flatten(s.arena))), nil
	}
}

// labelsOf returns the results of a CASE as a dictionary if they are constant strings, which are then grouped by their codes. Else it returns nil.
func labelsOf(results []expr.Expr, t *columnar.Type) *columnar.Vector {
	if t.Storage() != columnar.StoreView {
		return nil
	}
	labels := columnar.NewBuilder(t)
	for _, result := range results {
		label, ok := result.(*expr.Literal)
		if !ok {
			return nil
		}
		labels.AppendRow(label.Value, 0)
	}
	return labels.Finish()
}

// branches compiles the choice of the result after the first test that holds, or else of the last result.
func (c *compiler) branches(tests, resultExprs []expr.Expr) value {
	var guards []condition
	var results []value
	for i, test := range tests {
		guards, results = append(guards, c.condition(test)), append(results, c.value(resultExprs[i]))
	}
	otherwise := c.value(resultExprs[len(tests)])
	return func(s *scope) (*columnar.Vector, error) {
		done, open, last := pieces{root: s}, s, otherwise
		for i, guard := range guards {
			rows, err := guard(open)
			if err != nil {
				return nil, err
			}
			if len(rows) == open.len() {
				last = results[i]
				break
			}
			if len(rows) > 0 {
				v, err := results[i](open.narrow(rows))
				if err != nil {
					return nil, err
				}
				done.add(v, open.lift(rows, s))
				open = open.without(rows, s)
			}
		}
		v, err := last(open)
		if err != nil {
			return nil, err
		}
		return done.finish(v, open), nil
	}
}

func (c *compiler) firstNonNull(e *expr.FirstNonNull) value {
	args := make([]value, len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.value(arg)
	}
	return func(s *scope) (*columnar.Vector, error) {
		done, open := pieces{root: s}, s
		for i := 0; ; i++ {
			v, err := args[i](open)
			if err != nil {
				return nil, err
			}
			valid := v.Validity(s.arena)
			if valid == nil || i == len(args)-1 {
				return done.finish(v, open), nil
			}
			rows := valid.Indices(s.arena, v.Len, true)
			done.add(v.Take(s.arena, rows), open.lift(rows, s))
			open = open.without(rows, s)
		}
	}
}
