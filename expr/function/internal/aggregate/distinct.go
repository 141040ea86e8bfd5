package aggregate

import (
	"fmt"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
)

var collectSet = &function.Func{
	Name:    "collect_set",
	Params:  []function.Param{function.Orderable("col")},
	Doc:     "The distinct values that are not null, as an array in no particular order.",
	Example: function.Example{SQL: "sort_array(collect_set(x)) FROM VALUES 2, NULL, 1, 2 AS t(x)", Want: "[1,2]"},
	Bind: func(s *function.Site) expr.Expr {
		t := s.Args[0].Type()
		asIs := func(_ *columnar.Arena, lists *columnar.Vector, _ []int64) *columnar.Vector { return lists }
		return s.Aggregate(columnar.Array(t), tallying(t, asIs), "", s.Args...)
	},
}

var mode = &function.Func{
	Name:    "mode",
	Params:  []function.Param{function.Orderable("col").Optional(), function.Boolean("deterministic").Optional()},
	Doc:     "The most frequent value that is not null. Of several it is the smallest, or with mode() WITHIN GROUP (ORDER BY col) the first.",
	Example: function.Example{SQL: "mode(x) FROM VALUES 1, 2, 2 AS t(x)", Want: "2"},
	Bind: func(s *function.Site) expr.Expr {
		var key *expr.SortKey
		if len(s.Args) == 0 {
			key = orderingKey(s, function.Orderable("col"))
		} else if key = expr.Ascending(s.Args[0]); len(s.WithinGroup()) > 0 {
			return s.Fail("INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS", "mode takes an argument or WITHIN GROUP, not both.")
		}
		direction := 2*columnar.Bit(key.Descending) - 1
		finish := func(a *columnar.Arena, lists *columnar.Vector, counts []int64) *columnar.Vector {
			return mostFrequent(a, lists, counts, direction)
		}
		k := spillable(tallying(key.Type(), finish), spilledMode(key.Type(), direction))
		return s.Aggregate(key.Type(), k, fmt.Sprint("descending=", key.Descending), key.Input)
	},
}

// orderingKey returns the one key of WITHIN GROUP, for a function that takes its
// argument from there.
func orderingKey(s *function.Site, param function.Param) *expr.SortKey {
	switch keys := s.WithinGroup(); {
	case len(keys) != 1 || s.Invocation.Distinct:
		s.Fail("INVALID_WITHIN_GROUP_EXPRESSION", "%s needs WITHIN GROUP (ORDER BY one column), and cannot be DISTINCT.", s.Func.Name)
	case param.Coerce(keys[0].Type()) == nil:
		s.Mismatch("%s must be %s, but is %s", keys[0].Input, param.Expects, keys[0].Type())
	default:
		return &expr.SortKey{Input: s.Cast(keys[0].Input, param.Coerce(keys[0].Type())), Descending: keys[0].Descending}
	}
	return expr.Ascending(expr.Null(columnar.Double))
}

// mostFrequent breaks ties by the value that lies further in a direction.
func mostFrequent(a *columnar.Arena, lists *columnar.Vector, counts []int64, direction int) *columnar.Vector {
	values := lists.Children[0]
	chosen, groups := columnar.Alloc[int32](a, lists.Len)[:0], columnar.Alloc[int32](a, lists.Len)[:0]
	for g := range lists.Len {
		_, best, to := lists.List(g)
		for e := best + 1; e < to; e++ {
			if counts[e] > counts[best] || counts[e] == counts[best] && columnar.Compare(values, e, values, best) == direction {
				best = e
			}
		}
		if best < to {
			chosen, groups = append(chosen, int32(best)), append(groups, int32(g))
		}
	}
	return columnar.Interleave(a, values.Type, lists.Len, []*columnar.Vector{values.Take(a, chosen)}, [][]int32{groups})
}
