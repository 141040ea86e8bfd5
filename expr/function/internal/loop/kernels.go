package loop

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/display"
)

// An Explainer says why a row has no result. A nil Explainer makes the row null instead.
type Explainer func(c *kernel.Call, row int) error

// Fail fails a row, and builds the error only if it will be reported.
func Fail(c *kernel.Call, row int, explain Explainer) {
	if explain == nil || c.Try || c.Err != nil || c.Valid != nil && !c.Valid.Get(row) {
		c.SetNull(row)
		return
	}
	c.Fail(row, explain(c, row))
}

// Text writes one value of argument i for a message.
func Text(c *kernel.Call, i, row int) string { return display.Literal(c.Args[i], row, temporal.UTC) }

// Try returns a call under another name, with nulls in place of its failures.
func Try(name string, e expr.Expr) expr.Expr {
	call, ok := e.(*expr.Call)
	if !ok {
		return e
	}
	try, lenient := *call, *call.Kernel
	lenient.Try = true
	try.Name, try.Kernel = name, &lenient
	return &try
}

// Relabel makes a kernel that gives its argument another type with the same storage.
func Relabel() *kernel.Scalar {
	return &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
		return c.Args[0].As(c.Arena, c.Type)
	}}
}

// Blocks makes a kernel of a tight loop that reports whether any of its rows overflowed, but not which.
func Blocks[X, Y, Out columnar.Fixed](block func(out []Out, x []X, y []Y) bool, explain Explainer) *kernel.Scalar {
	return &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: explain == nil, Run: func(c *kernel.Call) *columnar.Vector {
		result, out := kernel.Result[Out](c)
		x, y := Arg[X](c, 0), Arg[Y](c, 1)
		for from := 0; from < c.Len; from += BlockRows {
			to := min(from+BlockRows, c.Len)
			if !block(out[from:to], x.Block(from, to), y.Block(from, to)) {
				continue
			}
			for row := from; row < to; row++ {
				if block(out[row:row+1], x.Block(row, row+1), y.Block(row, row+1)) {
					Fail(c, row, explain)
				}
			}
		}
		return result
	}}
}

// The kernels below call a function for each row, so they suit functions that cost more than a call.

// Map makes a kernel of a function that always has a result.
func Map[X, Out columnar.Fixed](f func(X) Out) *kernel.Scalar {
	return kernel.Unary(func(out []Out, values []X) {
		for row, x := range values[:len(out)] {
			out[row] = f(x)
		}
	})
}

// Map2 is Map for two arguments.
func Map2[X, Y, Out columnar.Fixed](f func(X, Y) Out) *kernel.Scalar {
	return Blocks(func(out []Out, x []X, y []Y) bool {
		for row := range out {
			out[row] = f(x[row], y[row])
		}
		return false
	}, nil)
}

// Checked makes a kernel of a function that reports whether it has a result.
func Checked[X, Out columnar.Fixed](f func(X) (Out, bool), explain Explainer) *kernel.Scalar {
	return &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: explain == nil, Run: func(c *kernel.Call) *columnar.Vector {
		result, out := kernel.Result[Out](c)
		for row, x := range kernel.Values[X](c, 0) {
			var ok bool
			if out[row], ok = f(x); !ok {
				Fail(c, row, explain)
			}
		}
		return result
	}}
}

// Checked2 is Checked for two arguments.
func Checked2[X, Y, Out columnar.Fixed](f func(X, Y) (Out, bool), explain Explainer) *kernel.Scalar {
	return &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: explain == nil, Run: func(c *kernel.Call) *columnar.Vector {
		result, out := kernel.Result[Out](c)
		x, y := Arg[X](c, 0), Arg[Y](c, 1)
		for row := range out {
			var ok bool
			if out[row], ok = f(x.At(row), y.At(row)); !ok {
				Fail(c, row, explain)
			}
		}
		return result
	}}
}

// Exact is Checked from and to any integer storage, decimals included. It also fails results too large for the call's type.
func Exact(f func(decimal.Int128) (decimal.Int128, bool), explain Explainer) *kernel.Scalar {
	return &kernel.Scalar{Nulls: kernel.MaskNulls, Narrow: true, Run: func(c *kernel.Call) *columnar.Vector {
		out, x := columnar.Alloc[decimal.Int128](c.Arena, c.Len), Wide(c, 0)
		for row := range out {
			var ok bool
			if out[row], ok = f(x.At(row)); !ok {
				Fail(c, row, explain)
			}
		}
		return WideResult(c, out, explain)
	}}
}

// Exact2 is Exact for two arguments.
func Exact2(f func(x, y decimal.Int128) (decimal.Int128, bool), explain Explainer) *kernel.Scalar {
	return &kernel.Scalar{Nulls: kernel.MaskNulls, Narrow: true, Run: func(c *kernel.Call) *columnar.Vector {
		out, x, y := columnar.Alloc[decimal.Int128](c.Arena, c.Len), Wide(c, 0), Wide(c, 1)
		for row := range out {
			var ok bool
			if out[row], ok = f(x.At(row), y.At(row)); !ok {
				Fail(c, row, explain)
			}
		}
		return WideResult(c, out, explain)
	}}
}

// Parse makes a kernel of a function that reads a string.
func Parse[Out columnar.Fixed](f func(text []byte) (Out, bool), explain Explainer) *kernel.Scalar {
	return &kernel.Scalar{Infallible: explain == nil, Run: func(c *kernel.Call) *columnar.Vector {
		result, out := kernel.Result[Out](c)
		texts := c.Texts(0)
		for row := range out {
			var ok bool
			if out[row], ok = f(columnar.AsBytes(texts.At(row))); !ok {
				Fail(c, row, explain)
			}
		}
		return result
	}}
}

// Print makes a kernel of a function that appends a value as text.
func Print[X columnar.Fixed](f func(dst []byte, x X) []byte) *kernel.Scalar {
	return &kernel.Scalar{Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
		out, text := c.TextResult(), Scratch(c)
		for row, x := range kernel.Values[X](c, 0) {
			text = f(text[:0], x)
			out.SetBytes(row, text)
		}
		return out.Vector()
	}}
}

// Scratch returns an empty buffer with room for the text of most values.
func Scratch(c *kernel.Call) []byte { return columnar.Alloc[byte](c.Arena, 128)[:0] }

// then returns a kernel that passes k's result, of type t, through finish.
func then(k *kernel.Scalar, t *columnar.Type, finish func(*kernel.Call, *columnar.Vector) *columnar.Vector) *kernel.Scalar {
	chained := *k
	chained.Run = func(c *kernel.Call) *columnar.Vector {
		final := c.Type
		c.Type = t
		partial := k.Run(c)
		c.Type = final
		return finish(c, partial)
	}
	return &chained
}

// Shrunk adapts a kernel that computes int64s to a result of any integer storage.
func Shrunk(k *kernel.Scalar, explain Explainer) *kernel.Scalar {
	return then(k, columnar.BigInt, func(c *kernel.Call, v *columnar.Vector) *columnar.Vector {
		return IntegerResult(c, columnar.Values[int64](v), explain)
	})
}

// ShrunkWide adapts a kernel that computes Int128s to a result of any integer storage.
func ShrunkWide(k *kernel.Scalar, explain Explainer) *kernel.Scalar {
	return then(k, columnar.Decimal(columnar.MaxPrecision, 0), func(c *kernel.Call, v *columnar.Vector) *columnar.Vector {
		return WideResult(c, columnar.Values[decimal.Int128](v), explain)
	})
}
