package aggregate

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
)

var groupingFlag = &function.Func{
	Name:    "grouping",
	Params:  []function.Param{function.Any("key")},
	Doc:     "1 if the key is absent from the row's grouping set, else 0.",
	Example: function.Example{SQL: "grouping(x) FROM VALUES (5) AS t(x) GROUP BY ROLLUP (x) ORDER BY 1", Want: "0\n1"},
	Bind:    func(s *function.Site) expr.Expr { return &expr.GroupingBits{Args: s.Args} },
}

var groupingID = &function.Func{
	Name:    "grouping_id",
	Params:  []function.Param{function.Any("key").Optional().Variadic()},
	Doc:     "The value of grouping for every key, as the bits of one number. The first key's is the highest.",
	Example: function.Example{SQL: "grouping_id() FROM VALUES (5, 8) AS t(x, y) GROUP BY ROLLUP (x, y) ORDER BY 1", Want: "0\n1\n3"},
	Bind:    func(s *function.Site) expr.Expr { return &expr.GroupingBits{Args: s.Args, AllKeys: true} },
}
