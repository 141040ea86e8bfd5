package aggregate

import (
	"fmt"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

var positional = []function.Param{function.Any("col"), function.Boolean("ignoreNulls").Optional()}

var first = &function.Func{
	Name:    "first",
	Aliases: []string{"first_value"},
	Params:  positional,
	Doc:     "The value of the first row, or with ignoreNulls the first that is not null.",
	Example: function.Example{SQL: "first(x, true) FROM VALUES NULL, 5, 6 AS t(x)", Want: "5"},
	Bind:    func(s *function.Site) expr.Expr { return bindPositional(s, false) },
}

var last = &function.Func{
	Name:    "last",
	Aliases: []string{"last_value"},
	Params:  positional,
	Doc:     "The value of the last row, or with ignoreNulls the last that is not null.",
	Example: function.Example{SQL: "last(x, true) FROM VALUES 5, 6, NULL AS t(x)", Want: "6"},
	Bind:    func(s *function.Site) expr.Expr { return bindPositional(s, true) },
}

var anyValue = &function.Func{
	Name:    "any_value",
	Params:  positional,
	Doc:     "The value of some row, or with ignoreNulls of one where it is not null.",
	Example: function.Example{SQL: "any_value(x, true) FROM VALUES NULL, 5 AS t(x)", Want: "5"},
	Bind:    first.Bind,
}

func bindPositional(s *function.Site, isLast bool) expr.Expr {
	ignoreNulls, t := s.IgnoreNulls(), s.Args[0].Type()
	if len(s.Args) > 1 {
		flag := s.Constant(s.Args[1])
		ignoreNulls = ignoreNulls || !flag.IsNull(0) && columnar.At[bool](flag, 0)
	}
	k := &kernel.Aggregate{
		State:     []*columnar.Type{t, columnar.Boolean},
		New:       func() kernel.Accumulator { return &firstOrLast{newChoices(t), isLast} },
		SeesNulls: !ignoreNulls,
		Ordered:   s.Func.Name != "any_value",
		Growing:   t.IsNested() || t.Storage() == columnar.StoreView,
	}
	k.Numbered = &kernel.Aggregate{
		State:     []*columnar.Type{t, columnar.BigInt},
		New:       func() kernel.Accumulator { return &numberedChoice{choices: newChoices(t), isLast: isLast} },
		SeesNulls: k.SeesNulls,
		Growing:   k.Growing,
	}
	return s.Aggregate(t, k, fmt.Sprint("ignoreNulls=", ignoreNulls), s.Args[0])
}

// firstOrLast may choose a null, so its state also says whether it has chosen.
type firstOrLast struct {
	choices
	isLast bool
}

func (c *firstOrLast) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	changed := columnar.Alloc[int32](a, len(groups))[:0]
	for i, g := range groups {
		if at := c.at[g]; at == 0 || c.isLast {
			c.at[g] = ^int32(i)
			if at >= 0 {
				changed = append(changed, g)
			}
		}
	}
	c.keep(a, args[0], changed)
	return nil
}

func (c *firstOrLast) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	return (&kernel.Aggregate{SeesNulls: true}).Feed(a, c, groups, state[:1], state[1])
}

func (c *firstOrLast) Cumulate(continues []bool) {
	for g := 1; g < len(continues); g++ {
		if earlier := c.at[g-1]; continues[g] && earlier != 0 && (c.at[g] == 0 || !c.isLast) {
			c.at[g] = earlier
		}
	}
}

func (c *firstOrLast) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	chosen := columnar.Alloc[bool](a, to-from)
	for i, at := range c.at[from:to] {
		chosen[i] = at != 0
	}
	return append(c.choices.State(a, from, to), columnar.Of(a, columnar.Boolean, chosen))
}

// A numberedChoice is firstOrLast for rows that come with their numbers.
type numberedChoice struct {
	choices
	isLast  bool
	numbers []int64 // of each group's row, or 0
}

func (c *numberedChoice) Size() int64 { return c.choices.Size() + 8*int64(cap(c.numbers)) }

func (c *numberedChoice) Resize(n int) {
	c.choices.Resize(n)
	c.numbers = kernel.Resized(c.numbers, n)
}

func (c *numberedChoice) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	changed := columnar.Alloc[int32](a, len(groups))[:0]
	for i, number := range args[1].Int64s(a)[:len(groups)] {
		g := groups[i]
		if held := c.numbers[g]; number == 0 || held != 0 && (number > held) != c.isLast {
			continue
		}
		if c.at[g] >= 0 {
			changed = append(changed, g)
		}
		c.at[g], c.numbers[g] = ^int32(i), number
	}
	c.keep(a, args[0], changed)
	return nil
}

func (c *numberedChoice) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	return c.Update(a, groups, state)
}

func (c *numberedChoice) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	return append(c.choices.State(a, from, to), columnar.Of(a, columnar.BigInt, c.numbers[from:to]))
}
