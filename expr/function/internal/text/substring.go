package text

import (
	"math"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

var substring = &function.Func{
	Name:    "substring",
	Aliases: []string{"substr"},
	Params:  []function.Param{stringOrBinary("str"), function.Int("pos"), function.Int("len").Optional()},
	Doc:     "The len characters from position pos on, or all the rest. Positions count from 1, or back from -1.",
	Example: function.Example{SQL: "substring('dataframe', 5, 3)", Want: "fra"},
	Bind: func(s *function.Site) expr.Expr {
		return s.Apply(s.Args[0].Type(), texts.Total(substrings), s.Args[0], s.Args[1], optional(s, 2, integer(math.MaxInt32)))
	},
}

func substrings(c *kernel.Call) *columnar.Vector {
	in, u := texts.NewSlicer(c.Arg(0)), unitOf(c.Type)
	out, parts := kernel.Result[columnar.View](c)
	if c.IsConstant(1) && c.IsConstant(2) && c.Args[1].Int64(0) >= 0 && cutViews(parts, in.Views, c.Args[1].Int64(0), c.Args[2].Int64(0)) {
		return out
	}
	positions, lengths := kernel.Values[int32](c, 1), kernel.Values[int32](c, 2)
	for i := range parts {
		from, to := u.span(in.Text(i), int(positions[i]), int(lengths[i]))
		parts[i] = in.Part(i, from, to)
	}
	return in.Vector(c.Arena, c.Type, parts)
}

// cutViews cuts substrings out of the bytes that the views themselves hold, by
// shifting, and never touches a buffer. It gives up at the first that lies
// elsewhere, or among bytes that are not ASCII.
func cutViews(out, views []columnar.View, pos, n int64) bool {
	const prefixBytes = 4
	from := min(max(pos-1, 0), columnar.MaxInline)
	to := min(from+max(n, 0), columnar.MaxInline)
	longest := columnar.MaxInline
	if to <= prefixBytes {
		longest = math.MaxInt32
	}
	keptLow, keptHigh, shift := uint64(1)<<(8*to)-1, uint64(1)<<(8*max(to-8, 0))-1, uint(8*from)
	for i, view := range views[:len(out)] {
		low, high := (view.Head>>32|view.Tail<<32)&keptLow, view.Tail>>32&keptHigh
		if view.Len() > longest || (low|high)&texts.HighBits != 0 {
			return false
		}
		if shift > 0 {
			low, high = low>>shift|high<<(64-shift)|high>>(shift-64), high>>shift
		}
		out[i] = columnar.View{Head: uint64(max(min(int64(view.Len()), to)-from, 0)) | low<<32, Tail: low>>32 | high<<32}
	}
	return true
}

// span returns the bytes that substring(s, pos, n) takes.
func (u unit) span(s string, pos, n int) (from, to int) {
	start := max(pos-1, 0)
	if pos < 0 {
		start = u.count(s) + pos
	}
	from = u.skip(s, start)
	return from, from + u.skip(s[from:], n+min(start, 0))
}

var left = &function.Func{
	Name:    "left",
	Params:  []function.Param{stringOrBinary("str"), function.Int("len")},
	Doc:     "The first len characters.",
	Example: function.Example{SQL: "left('dataframe', 4)", Want: "data"},
	Bind:    func(s *function.Site) expr.Expr { return s.Call("substring", s.Args[0], integer(1), s.Args[1]) },
}

var right = &function.Func{
	Name:    "right",
	Params:  []function.Param{function.String("str"), function.Int("len")},
	Doc:     "The last len characters.",
	Example: function.Example{SQL: "right('dataframe', 5)", Want: "frame"},
	Bind: function.Returns(columnar.String, texts.Total(func(c *kernel.Call) *columnar.Vector {
		lengths := kernel.Values[int32](c, 1)
		return texts.Cut(c, func(s string, row int) (from, to int) {
			return texts.Skip(s, texts.Count(s)-int(lengths[row])), len(s)
		})
	})),
}

var overlay = &function.Func{
	Name:    "overlay",
	Params:  []function.Param{stringOrBinary("str"), stringOrBinary("replacement"), function.Int("pos"), function.Int("len").Optional()},
	Doc:     "The string with len characters from position pos on replaced. By default len is the replacement's length.",
	Example: function.Example{SQL: "overlay('dataframe' PLACING 'base' FROM 5 FOR 5)", Want: "database"},
	Bind: func(s *function.Site) expr.Expr {
		args, t := alike(s, s.Args[:2]...)
		return s.Apply(t, texts.Total(overlays), args[0], args[1], s.Args[2], optional(s, 3, integer(-1)))
	},
}

func overlays(c *kernel.Call) *columnar.Vector {
	u, replacements := unitOf(c.Type), c.Texts(1)
	positions, lengths := kernel.Values[int32](c, 2), kernel.Values[int32](c, 3)
	return texts.Map(c, func(dst []byte, s string, row int) []byte {
		replacement, pos, n := replacements.At(row), int(positions[row]), int(lengths[row])
		if n < 0 {
			n = u.count(replacement)
		}
		from, to := u.span(s, pos+n, math.MaxInt32)
		return append(append(append(dst, s[:u.skip(s, pos-1)]...), replacement...), s[from:to]...)
	})
}

var substringIndex = &function.Func{
	Name:    "substring_index",
	Params:  []function.Param{function.String("str"), function.String("delimiter"), function.Int("count")},
	Doc:     "What precedes the count-th delimiter; for a negative count, what follows the one that far from the end.",
	Example: function.Example{SQL: "substring_index('a.b.c', '.', 2)", Want: "a.b"},
	Bind: function.Returns(columnar.String, texts.Total(func(c *kernel.Call) *columnar.Vector {
		delimiters, counts := c.Texts(1), kernel.Values[int32](c, 2)
		return texts.Cut(c, func(s string, row int) (from, to int) {
			return delimited(s, delimiters.At(row), int(counts[row]))
		})
	})),
}

// delimited counts delimiters even where they overlap, as Spark does.
func delimited(s, delimiter string, count int) (from, to int) {
	if delimiter == "" || count == 0 {
		return 0, 0
	}
	if count > 0 {
		for to = -1; count > 0; count-- {
			i := strings.Index(s[to+1:], delimiter)
			if i < 0 {
				return 0, len(s)
			}
			to += i + 1
		}
		return 0, to
	}
	for from = len(s) + 1; count < 0; count++ {
		i := strings.LastIndex(s[:from-1], delimiter)
		if i < 0 {
			return 0, len(s)
		}
		from = i + len(delimiter)
	}
	return from, len(s)
}

var splitPart = &function.Func{
	Name:    "split_part",
	Params:  []function.Param{function.String("str"), function.String("delimiter"), function.Int("number")},
	Doc:     "One of the parts between delimiters, counted from 1 or back from -1; an empty string if there are too few.",
	Example: function.Example{SQL: "split_part('a.b.c', '.', -1)", Want: "c"},
	Bind: function.Returns(columnar.String, &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		delimiters, numbers := c.Texts(1), kernel.Values[int32](c, 2)
		return texts.Cut(c, func(s string, row int) (from, to int) {
			if numbers[row] == 0 {
				c.Fail(row, errPartZero)
				return 0, 0
			}
			return part(s, delimiters.At(row), int(numbers[row]))
		})
	}}),
}

var errPartZero = sqlerr.New("INVALID_INDEX_OF_ZERO", "split_part counts parts from 1, or back from -1. There is no part 0.")

func part(s, delimiter string, number int) (from, to int) {
	if delimiter == "" {
		return 0, len(s) * columnar.Bit(number == 1 || number == -1)
	}
	if number < 0 {
		number += strings.Count(s, delimiter) + 2
	}
	for ; number > 0; number-- {
		i := strings.Index(s[from:], delimiter)
		switch {
		case number == 1 && i < 0:
			return from, len(s)
		case number == 1:
			return from, from + i
		case i < 0:
			return 0, 0
		}
		from += i + len(delimiter)
	}
	return 0, 0
}
