package nested

import (
	"cmp"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

var exists = &function.Func{
	Name:    "exists",
	Params:  arrayAndLambda,
	Doc:     "Whether f is true for any element; null if it is for none but null for some.",
	Example: function.Example{SQL: "exists(array(1, 2), x -> x > 1)", Want: "true"},
	Bind:    bindQuantifier(true),
}

var forall = &function.Func{
	Name:    "forall",
	Params:  arrayAndLambda,
	Doc:     "Whether f is true for every element; null if it is false for none but null for some.",
	Example: function.Example{SQL: "forall(array(1, 2), x -> x > 1)", Want: "false"},
	Bind:    bindQuantifier(false),
}

// bindQuantifier binds a function that the first element with a given verdict decides.
func bindQuantifier(decisive bool) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr {
		f := returning(s, columnar.Boolean, s.Lambda(s.Args[1], 1, s.Args[0].Type().Elem))
		stepwise := expr.CanFail(f)
		return s.Apply(columnar.Boolean, total(func(c *kernel.Call) *columnar.Vector { return quantify(c, decisive, stepwise) }), s.Args[0], f)
	}
}

// quantify goes stepwise, a position at a time, if the elements after the decisive
// one must not be evaluated.
func quantify(c *kernel.Call, decisive, stepwise bool) *columnar.Vector {
	a, l := c.Arena, listArg(c, 0)
	decided, unknown := columnar.Zeros[bool](a, c.Len), columnar.Zeros[bool](a, c.Len)
	judge := func(rows []int32, elements *columnar.Vector) {
		verdicts := c.Lambdas[0](rows, elements).Flatten(a)
		for i, verdict := range columnar.Values[bool](verdicts) {
			if verdicts.Valid != nil && !verdicts.Valid.Get(i) {
				unknown[rows[i]] = true
			} else if verdict == decisive {
				decided[rows[i]] = true
			}
		}
	}
	if !stepwise {
		judge(l.owners(a), l.elements)
	}
	rows := a.Sequence(0, c.Len)
	for step, mark := int32(0), a.Mark(); stepwise && len(rows) > 0 && c.Err == nil; step++ {
		rows = slices.DeleteFunc(rows, func(row int32) bool { return decided[row] || l.size(int(row)) == step })
		judge(rows, l.nth(a, rows, step))
		a.Release(mark)
	}
	for row := range decided {
		if unknown[row] && !decided[row] {
			c.SetNull(row)
		}
		decided[row] = decided[row] == decisive
	}
	return columnar.Of(a, c.Type, decided)
}

// nth returns the element at an index of each of the rows.
func (l lists) nth(a *columnar.Arena, rows []int32, index int32) *columnar.Vector {
	picks := columnar.Gather(a, l.offsets, rows)
	for i := range picks {
		picks[i] += index
	}
	return l.elements.Take(a, picks)
}

var reduce = &function.Func{
	Name:    "aggregate",
	Aliases: []string{"reduce"},
	Params:  []function.Param{function.Array("array"), function.Any("start"), function.Lambda("merge"), function.Lambda("finish").Optional()},
	Doc:     "The state after merge has taken in each element in turn, beginning with start; or finish's result for that state.",
	Example: function.Example{SQL: "aggregate(array(1, 2, 3), 0, (sum, x) -> sum + x, sum -> sum * 10)", Want: "60"},
	Bind: func(s *function.Site) expr.Expr {
		t := s.Args[1].Type()
		args := []expr.Expr{s.Args[0], s.Args[1], returning(s, t, s.Lambda(s.Args[2], 2, t, s.Args[0].Type().Elem))}
		if len(s.Args) > 3 {
			args = append(args, s.Lambda(s.Args[3], 1, t))
			t = args[3].Type()
		}
		return s.Apply(t, constructor(fold), args...)
	},
}

// stepsPerRelease is how many steps of a fold share the cost of copying its states
// out of the arena, which would otherwise grow with the longest array.
const stepsPerRelease = 32

// fold takes all rows one element further with each evaluation. The longest come
// first, so that those still under way are always a prefix.
func fold(c *kernel.Call) *columnar.Vector {
	a, l := c.Arena, listArg(c, 0)
	rows := slices.DeleteFunc(a.Sequence(0, c.Len), func(row int32) bool { return c.Args[0].IsNull(int(row)) })
	slices.SortFunc(rows, func(i, j int32) int { return cmp.Compare(l.size(int(j)), l.size(int(i))) })
	states, finished := c.Args[1].Take(a, rows), columnar.NewBuilder(c.Args[1].Type)
	finishedRows := columnar.Alloc[int32](a, len(rows))[:0]
	for step, mark := int32(0), a.Mark(); len(rows) > 0 && c.Err == nil; step++ {
		going := len(rows)
		for going > 0 && l.size(int(rows[going-1])) == step {
			going--
		}
		finished.AppendRange(states, going, len(rows))
		finishedRows, rows = append(finishedRows, rows[going:]...), rows[:going]
		states = c.Lambdas[0](rows, states.Slice(a, 0, going), l.nth(a, rows, step))
		if step%stepsPerRelease == stepsPerRelease-1 {
			states = states.Clone()
			a.Release(mark)
		}
	}
	results := finished.Vector(a)
	if len(c.Lambdas) > 1 {
		results = c.Lambdas[1](finishedRows, results)
	}
	return columnar.Interleave(a, c.Type, c.Len, []*columnar.Vector{results}, [][]int32{finishedRows})
}
