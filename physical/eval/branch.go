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
	var guards []condition
	var results []value
	for i := 0; i+1 < len(e.Args); i += 2 {
		guards, results = append(guards, c.condition(e.Args[i])), append(results, c.value(e.Args[i+1]))
	}
	otherwise := c.value(e.Default())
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
