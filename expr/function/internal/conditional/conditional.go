// Package conditional declares the functions that choose among their arguments. Each evaluates an argument only for the
// rows that need it.
package conditional

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
)

func params(names ...string) []function.Param {
	list := make([]function.Param, len(names))
	for i, name := range names {
		list[i] = function.Any(name)
	}
	return list
}

var zero = expr.IntLiteral(columnar.Int, 0)

// Family holds the conditional functions.
var Family = function.Family{Name: "conditional", Funcs: []*function.Func{
	{
		Name: "when", Params: []function.Param{function.Any("condition"), function.Any("result").Variadic()}, Bind: bindCase,
		Doc:     "The result after the first true condition, written `CASE WHEN condition THEN result ... ELSE default END`.",
		Example: function.Example{SQL: "CASE WHEN 1 > 2 THEN 'a' WHEN 2 > 1 THEN 'b' END", Want: "b"},
	},
	{
		Name: "if", Params: params("condition", "then", "otherwise"), Bind: bindCase,
		Doc:     "The second argument if the condition is true, and otherwise the third.",
		Example: function.Example{SQL: "if(1 > 2, 'a', 'b')", Want: "b"},
	},
	{
		Name: "coalesce", Params: []function.Param{function.Any("x").Variadic()}, Bind: bindCoalesce,
		Doc:     "The first argument that is not null.",
		Example: function.Example{SQL: "coalesce(NULL, 2, 3)", Want: "2"},
	},
	{
		Name: "nvl", Aliases: []string{"ifnull"}, Params: params("x", "fallback"), Bind: bindCoalesce,
		Doc:     "The value of x, or the fallback if x is null.",
		Example: function.Example{SQL: "nvl(NULL, 2)", Want: "2"},
	},
	{
		Name: "nvl2", Params: params("x", "present", "absent"),
		Doc:     "The second argument if x is not null, and otherwise the third.",
		Example: function.Example{SQL: "nvl2(NULL, 1, 2)", Want: "2"},
		Bind: func(s *function.Site) expr.Expr {
			return s.Call("if", s.Call("isnotnull", s.Args[0]), s.Args[1], s.Args[2])
		},
	},
	{
		Name: "nullif", Params: params("x", "y"),
		Doc:     "Null if x equals y, and otherwise x.",
		Example: function.Example{SQL: "nullif(2, 2)", Want: "NULL"},
		Bind: func(s *function.Site) expr.Expr {
			return s.Call("if", s.Call("=", s.Args...), expr.Null(s.Args[0].Type()), s.Args[0])
		},
	},
	{
		Name: "nullifzero", Params: params("x"),
		Doc:     "Null if x is zero, and otherwise x.",
		Example: function.Example{SQL: "nullifzero(0)", Want: "NULL"},
		Bind:    func(s *function.Site) expr.Expr { return s.Call("nullif", s.Args[0], zero) },
	},
	{
		Name: "zeroifnull", Params: params("x"),
		Doc:     "Zero if x is null, and otherwise x.",
		Example: function.Example{SQL: "zeroifnull(NULL)", Want: "0"},
		Bind:    func(s *function.Site) expr.Expr { return s.Call("coalesce", s.Args[0], zero) },
	},
	{
		Name: "nanvl", Params: []function.Param{function.Numeric("x"), function.Numeric("fallback")}, Bind: bindNanvl,
		Doc:     "The value of x, or the fallback if x is NaN.",
		Example: function.Example{SQL: "nanvl(sqrt(-1), 0)", Want: "0.0"},
	},
	{
		Name: "between", Params: params("x", "low", "high"),
		Doc:     "Whether x is at least low and at most high.",
		Example: function.Example{SQL: "2 BETWEEN 1 AND 3", Want: "true"},
		Bind: func(s *function.Site) expr.Expr {
			return s.Call("and", s.Call(">=", s.Args[0], s.Args[1]), s.Call("<=", s.Args[0], s.Args[2]))
		},
	},
}}

func bindCase(s *function.Site) expr.Expr {
	args := s.Args
	if len(args)%2 == 0 {
		args = append(args, expr.Null(columnar.Void))
	}
	last := len(args) - 1
	var results []expr.Expr
	for i := 0; i < last; i += 2 {
		if t := args[i].Type(); t.Kind != columnar.KindBoolean && t.Kind != columnar.KindVoid {
			return s.Mismatch("the condition %s must be boolean, but is %s", args[i], t)
		}
		args[i] = s.Cast(args[i], columnar.Boolean)
		results = append(results, args[i+1])
	}
	for i, result := range s.Unify(append(results, args[last])...) {
		args[min(2*i+1, last)] = result
	}
	return &expr.Case{Args: args}
}

func bindCoalesce(s *function.Site) expr.Expr { return &expr.FirstNonNull{Args: s.Unify(s.Args...)} }

func bindNanvl(s *function.Site) expr.Expr {
	x, fallback, t := s.Args[0], s.Args[1], columnar.Double
	if literal, ok := fallback.(*expr.Literal); x.Type().Kind == columnar.KindFloat &&
		(fallback.Type().Kind == columnar.KindFloat || ok && literal.IsNull()) {
		t = columnar.Float
	}
	return s.Call("if", s.Call("isnan", x), s.Cast(fallback, t), s.Cast(x, t))
}
