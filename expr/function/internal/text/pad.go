package text

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
)

var repeat = &function.Func{
	Name:    "repeat",
	Params:  []function.Param{function.String("str"), function.Int("n")},
	Doc:     "The string n times over.",
	Example: function.Example{SQL: "repeat('ab', 3)", Want: "ababab"},
	Bind: function.Returns(columnar.String, &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		in, counts := c.Texts(0), kernel.Values[int32](c, 1)
		size := func(row int) int { return len(in.At(row)) * int(max(counts[row], 0)) }
		return writeSized(c, size, func(dst []byte, row int) []byte { return appendCycled(dst, in.At(row), size(row)) })
	}}),
}

var space = &function.Func{
	Name:    "space",
	Params:  []function.Param{function.Int("n")},
	Doc:     "A string of n spaces.",
	Example: function.Example{SQL: "'a' || space(2) || 'b'", Want: "a  b"},
	Bind:    func(s *function.Site) expr.Expr { return s.Call("repeat", expr.StringLiteral(" "), s.Args[0]) },
}

// writeSized adds up the least size of each row first, so that too large a
// result is refused before any of it is built.
func writeSized(c *kernel.Call, size func(row int) int, write func(dst []byte, row int) []byte) *columnar.Vector {
	total := 0
	for i := range c.Len {
		if total += size(i); total > texts.MaxBytes {
			c.Err = texts.ErrTooLong
			return nil
		}
	}
	w := texts.NewWriter(c, total)
	for i := 0; i < c.Len && c.Err == nil; i++ {
		w.Bytes = write(w.Bytes, i)
		w.End(i)
	}
	return w.Vector()
}

// appendCycled appends the first n bytes of s repeated without end.
func appendCycled(dst []byte, s string, n int) []byte {
	start := len(dst)
	dst = append(dst, s[:min(n, len(s))]...)
	for done := len(s); done < n; done *= 2 {
		dst = append(dst, dst[start:start+min(done, n-done)]...)
	}
	return dst
}

var lpad = &function.Func{
	Name:    "lpad",
	Params:  []function.Param{stringOrBinary("str"), function.Int("len"), stringOrBinary("pad").Optional()},
	Doc:     "The string cut or filled to len characters, with pad repeated before it: by default a space, or a zero byte.",
	Example: function.Example{SQL: "lpad('7', 3, '0')", Want: "007"},
	Bind:    func(s *function.Site) expr.Expr { return bindPad(s, true) },
}

var rpad = &function.Func{
	Name:    "rpad",
	Params:  lpad.Params,
	Doc:     "The string cut or filled to len characters, with pad repeated after it: by default a space, or a zero byte.",
	Example: function.Example{SQL: "rpad('a', 4, 'xy')", Want: "axyx"},
	Bind:    func(s *function.Site) expr.Expr { return bindPad(s, false) },
}

func bindPad(s *function.Site, before bool) expr.Expr {
	blank := expr.StringLiteral(" ")
	if s.Args[0].Type().Kind == columnar.KindBinary {
		blank = &expr.Literal{Value: columnar.TextScalar(columnar.Binary, "\x00")}
	}
	args, t := alike(s, s.Args[0], optional(s, 2, blank))
	run := func(c *kernel.Call) *columnar.Vector { return padded(c, before) }
	return s.Apply(t, &kernel.Scalar{Run: run}, args[0], s.Args[1], args[1])
}

func padded(c *kernel.Call, before bool) *columnar.Vector {
	u, in, lengths, pads := unitOf(c.Type), c.Texts(0), kernel.Values[int32](c, 1), c.Texts(2)
	size := func(row int) int { return int(max(lengths[row], 0)) * min(len(pads.At(row)), 1) }
	return writeSized(c, size, func(dst []byte, row int) []byte {
		s, pad := in.At(row), pads.At(row)
		missing := int(lengths[row]) - u.count(s)
		if missing <= 0 || pad == "" {
			return append(dst, s[:u.skip(s, int(lengths[row]))]...)
		}
		filling := missing
		if len(pad) > 1 {
			period := u.count(pad)
			filling = missing/period*len(pad) + u.skip(pad, missing%period)
		}
		if before {
			return append(appendCycled(dst, pad, filling), s...)
		}
		return appendCycled(append(dst, s...), pad, filling)
	})
}
