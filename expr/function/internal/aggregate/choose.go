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

func bindPositional(s *function.Site, replace bool) expr.Expr {
	ignoreNulls, t := s.IgnoreNulls(), s.Args[0].Type()
	if len(s.Args) > 1 {
		flag := s.Constant(s.Args[1])
		ignoreNulls = ignoreNulls || !flag.IsNull(0) && columnar.At[bool](flag, 0)
	}
	prefer := func(*columnar.Vector, int, *columnar.Vector, int) bool { return replace }
	return s.Aggregate(t, &kernel.Aggregate{
		State:     []*columnar.Type{t, columnar.Boolean},
		New:       func() kernel.Accumulator { return &nullableChooser{newChooser(t, prefer, nil)} },
		SeesNulls: !ignoreNulls,
		Ordered:   s.Func.Name != "any_value",
		Growing:   t.IsNested() || t.Storage() == columnar.StoreView,
	}, fmt.Sprint("ignoreNulls=", ignoreNulls), s.Args[0])
}

// A preference reports whether row i of v should replace row j of held.
type preference func(v *columnar.Vector, i int, held *columnar.Vector, j int) bool

// A sieve returns the rows of v that may replace the same rows of held, sparing most rows the preference.
type sieve func(a *columnar.Arena, v, held *columnar.Vector) []int32

// A chooser keeps one value of any type for each group.
type chooser struct {
	prefer preference
	sift   sieve // may be nil
	// values starts with a null, which stands for no value. Values that were
	// replaced stay in it until they take up most of it.
	values    *columnar.Builder
	at        []int32 // each group's row of values; during Update, ^row of the batch
	compactAt int64
}

func newChooser(t *columnar.Type, prefer preference, sift sieve) *chooser {
	c := &chooser{prefer: prefer, sift: sift, values: columnar.NewBuilder(t)}
	c.values.AppendNull()
	return c
}

func (c *chooser) Size() int64 { return 4*int64(cap(c.at)) + c.values.Size() }

func (c *chooser) Resize(n int) {
	if c.at = kernel.Resized(c.at, n); n == 0 {
		c.values.Reset()
		c.values.AppendNull()
	}
}

func (c *chooser) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	v, held := args[0].Flatten(a), c.values.Vector(a)
	if c.sift != nil {
		rows := c.sift(a, v, columnar.NewDictionary(a, held, columnar.Gather(a, c.at, groups)))
		v, groups = v.Take(a, rows), columnar.Gather(a, groups, rows)
	}
	changed := columnar.Alloc[int32](a, len(groups))[:0]
	for i, g := range groups {
		switch at := c.at[g]; {
		case at < 0:
			if c.prefer(v, i, v, int(^at)) {
				c.at[g] = ^int32(i)
			}
		case at == 0 || c.prefer(v, i, held, int(at)):
			c.at[g] = ^int32(i)
			changed = append(changed, g)
		}
	}
	rows := columnar.Alloc[int32](a, len(changed))
	for i, g := range changed {
		rows[i], c.at[g] = ^c.at[g], int32(held.Len+i)
	}
	c.values.AppendRows(v, rows)
	if c.values.Len() > len(c.at)*5/4+1 && c.values.Size() > c.compactAt {
		c.compact()
	}
	return nil
}

func (c *chooser) compact() {
	old := c.values.Finish()
	rows := []int32{0}
	for g, at := range c.at {
		if at != 0 {
			c.at[g] = int32(len(rows))
			rows = append(rows, at)
		}
	}
	c.values.AppendRows(old, rows)
	c.compactAt = 2*c.values.Size() + 64<<10
}

func (c *chooser) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	return mergeByUpdate(a, c, groups, state[0])
}

func (c *chooser) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	return []*columnar.Vector{c.values.Vector(a).Take(a, c.at[from:to])}
}

func (c *chooser) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	return c.State(a, from, to)[0], nil
}

// A nullableChooser may choose a null, so its state also says whether it has chosen.
type nullableChooser struct{ *chooser }

func (c *nullableChooser) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	return (&kernel.Aggregate{SeesNulls: true}).Feed(a, c, groups, state[:1], state[1])
}

func (c *nullableChooser) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	chosen := columnar.Alloc[bool](a, to-from)
	for i, at := range c.at[from:to] {
		chosen[i] = at != 0
	}
	return append(c.chooser.State(a, from, to), columnar.Of(a, columnar.Boolean, chosen))
}
