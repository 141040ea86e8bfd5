// Package window declares the functions that exist only over a window: ranks and offsets.
package window

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
)

// Family lists the window functions.
var Family = function.Family{Name: "Window", Funcs: []*function.Func{
	ranking("row_number", columnar.Int, "The row's position in its partition, from 1.", "1\n2\n3"),
	ignoringArguments(ranking("rank", columnar.Int, "One more than the number of rows before the row's peers.", "1\n1\n3")),
	ignoringArguments(ranking("dense_rank", columnar.Int, "The position of the row's group of peers, from 1.", "1\n1\n2")),
	ignoringArguments(ranking("percent_rank", columnar.Double, "The row's rank, scaled to run from 0 to 1.", "0.0\n0.0\n1.0")),
	ranking("cume_dist", columnar.Double, "The share of the partition's rows up to the row's last peer.", "0.6666666666666666\n0.6666666666666666\n1.0"),
	{
		Name:    "ntile",
		Params:  []function.Param{function.Any("n").Optional()},
		Doc:     "The row's bucket, from 1, when the partition is cut into n buckets whose sizes differ by at most one.",
		Example: example("ntile(2)", "1\n1\n2"),
		Bind: func(s *function.Site) expr.Expr {
			return ordered(s, columnar.Int, false, positive(s, integer(s, 0)))
		},
	},
	offset("lag", "The value offset rows before the row, or the default if there is no such row.", "NULL\n5\n5"),
	offset("lead", "The value offset rows after the row, or the default if there is no such row.", "5\n8\nNULL"),
	{
		Name:    "nth_value",
		Params:  []function.Param{function.Any("value"), function.Int("n")},
		Doc:     "The value at the nth row of the frame, counting from 1, or null if there is no such row.",
		Example: example("nth_value(x, 3)", "NULL\nNULL\n8"),
		Bind: func(s *function.Site) expr.Expr {
			return ordered(s, s.Args[0].Type(), s.IgnoreNulls(), s.Args[0], positive(s, integer(s, 1)))
		},
	},
}}

func example(call, want string) function.Example {
	return function.Example{SQL: call + " OVER (ORDER BY x) FROM VALUES (5), (5), (8) AS t(x)", Want: want}
}

// ignoringArguments lets a rank take arguments, as Hive's did. As in Spark, only the window's order counts.
func ignoringArguments(f *function.Func) *function.Func {
	f.IgnoresArguments = true
	return f
}

func ranking(name string, t *columnar.Type, doc, want string) *function.Func {
	return &function.Func{Name: name, Doc: doc, Example: example(name+"()", want), Bind: func(s *function.Site) expr.Expr {
		return ordered(s, t, false)
	}}
}

// offset declares lag or lead, whose bound arguments are always the value, the offset and the default.
func offset(name, doc, want string) *function.Func {
	return &function.Func{
		Name:    name,
		Params:  []function.Param{function.Any("value"), function.Int("offset").Optional(), function.Any("default").Optional()},
		Doc:     doc + " The offset is 1 and the default null unless given.",
		Example: example(name+"(x)", want),
		Bind: func(s *function.Site) expr.Expr {
			t := s.Args[0].Type()
			var fallback expr.Expr = expr.Null(t)
			if len(s.Args) > 2 {
				fallback = s.Cast(s.Args[2], t)
			}
			return ordered(s, t, s.IgnoreNulls(), s.Args[0], integer(s, 1), fallback)
		},
	}
}

// integer returns an argument that must be a constant int, and is 1 if left out.
func integer(s *function.Site, i int) *expr.Literal {
	value := columnar.IntScalar(columnar.Int, 1)
	if i < len(s.Args) {
		if given := s.Constant(s.Args[i]); given.Type.Kind == columnar.KindInt && !given.IsNull(0) {
			value = given
		} else {
			s.Mismatch("`%s` must be an int that is not null", s.Func.Params[i].Name)
		}
	}
	return &expr.Literal{Value: value}
}

func positive(s *function.Site, n *expr.Literal) expr.Expr {
	if n.Value.Int64(0) <= 0 {
		return s.Mismatch("`n` must be positive")
	}
	return n
}

// ordered binds a call whose window must have an ORDER BY.
func ordered(s *function.Site, t *columnar.Type, ignoreNulls bool, args ...expr.Expr) expr.Expr {
	if over := s.Invocation.Over; over != nil && len(over.OrderBy) == 0 {
		return s.Fail("WINDOW_FUNCTION_WITHOUT_ORDER", "The window of %s must have an ORDER BY.", s.Func.Name)
	}
	return s.Window(t, ignoreNulls, args...)
}
