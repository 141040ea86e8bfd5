package text

import (
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
)

var instr = &function.Func{
	Name:    "instr",
	Params:  []function.Param{function.String("str"), function.String("substr")},
	Doc:     "The position, from 1, where substr first occurs in str, or 0.",
	Example: function.Example{SQL: "instr('dataframe', 'fr')", Want: "5"},
	Bind:    func(s *function.Site) expr.Expr { return s.Call("locate", s.Args[1], s.Args[0]) },
}

var locate = &function.Func{
	Name:    "locate",
	Aliases: []string{"position"},
	Params:  []function.Param{function.String("substr"), function.String("str"), function.Int("pos").Optional()},
	Doc:     "The position, from 1, where substr first occurs in str at or after pos, or 0.",
	Example: function.Example{SQL: "locate('a', 'dataframe', 3)", Want: "4"},
	Bind: func(s *function.Site) expr.Expr {
		found := s.Apply(columnar.Int, texts.Total(positions), s.Args[0], s.Args[1], optional(s, 2, integer(1)))
		if len(s.Args) < 3 {
			return found
		}
		return s.Call("when", s.Call("isnull", s.Args[2]), integer(0), found)
	},
}

func positions(c *kernel.Call) *columnar.Vector {
	needles, in, starts := c.Texts(0), c.Texts(1), kernel.Values[int32](c, 2)
	out, found := kernel.Result[int32](c)
	var rows []int32
	if needle := needles.At(0); c.IsConstant(0) && needle != "" {
		rows = texts.NewLayout(c.Arena, c.Arg(1)).Search(needle).Rows(nil)
	} else {
		rows = c.Arena.Sequence(0, c.Len)
	}
	clear(found)
	for _, row := range rows {
		found[row] = int32(position(needles.At(int(row)), in.At(int(row)), int(starts[row])))
	}
	return out
}

func position(needle, s string, start int) int {
	if start < 1 || needle == "" {
		return columnar.Bit(start >= 1)
	}
	s = s[texts.Skip(s, start-1):]
	if i := strings.Index(s, needle); i >= 0 {
		return start + texts.Count(s[:i])
	}
	return 0
}

var findInSet = &function.Func{
	Name:    "find_in_set",
	Params:  []function.Param{function.String("str"), function.String("list")},
	Doc:     "The position, from 1, of str in a comma-separated list, or 0.",
	Example: function.Example{SQL: "find_in_set('b', 'ab,b,c')", Want: "2"},
	Bind: function.Returns(columnar.Int, texts.Total(func(c *kernel.Call) *columnar.Vector {
		wanted, lists := c.Texts(0), c.Texts(1)
		out, found := kernel.Result[int32](c)
		for i := range found {
			found[i] = 0
			number := int32(0)
			for item := range strings.SplitSeq(lists.At(i), ",") {
				if number++; item == wanted.At(i) {
					found[i] = number
					break
				}
			}
		}
		return out
	})),
}
