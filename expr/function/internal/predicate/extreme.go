package predicate

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/coerce"
)

// extreme keeps, of the best so far and the next argument, the latter where the comparison holds.
func extreme(name string, improves comparison, want string) *function.Func {
	k := &kernel.Scalar{Nulls: kernel.SeeNulls, Infallible: true, Narrow: true, Run: func(c *kernel.Call) *columnar.Vector {
		t := sameStorage(c)
		best := c.Args[0]
		for _, next := range c.Args[1:] {
			pair := []*columnar.Vector{best, next}
			better := columnar.Values[bool](improves.run(&kernel.Call{Arena: c.Arena, Args: pair, Len: c.Len}))
			bestValid, nextValid := validity(c, best), validity(c, next)
			for _, row := range bestValid.And(c.Arena, nextValid, c.Len).Indices(c.Arena, c.Len, false) {
				better[row] = nextValid.Get(int(row))
			}
			rows := columnar.Alloc[int32](c.Arena, c.Len)
			for row, isBetter := range better {
				rows[row] = int32(row + c.Len*columnar.Bit(isBetter))
			}
			best = columnar.Concat(c.Arena, t, pair).Take(c.Arena, rows)
		}
		return best
	}}
	return &function.Func{
		Name: name, Params: []function.Param{function.Orderable("x"), function.Orderable("y").Variadic()},
		Doc:     "The " + name + " of the arguments that are not null.",
		Example: function.Example{SQL: name + "(1, NULL, 3)", Want: want},
		Bind: func(s *function.Site) expr.Expr {
			args := s.Unify(s.Args...)
			if coerce.WithoutParsing(expr.Types(s.Args)...) == nil {
				return s.Mismatch("strings cannot be mixed with other types")
			}
			return s.Apply(args[0].Type(), k, args...)
		},
	}
}

// sameStorage widens the arguments that are narrow decimals, unless all are, and returns the type that they then have.
func sameStorage(c *kernel.Call) *columnar.Type {
	if c.Type.Storage() != columnar.StoreInt128 {
		return c.Type
	}
	if !slices.ContainsFunc(c.Args, func(v *columnar.Vector) bool { return v.Type.Storage() == columnar.StoreInt128 }) {
		return c.Args[0].Type
	}
	for i, arg := range c.Args {
		c.Args[i] = arg.Widen(c.Arena, c.Type)
	}
	return c.Type
}
