// Package loop holds what the kernels over fixed-width values share: reading arguments, failing rows, and storing results.
package loop

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/expr/kernel"
)

// BlockRows is the most rows that Operand.Block returns. A constant is repeated only this often, which keeps it in the
// first-level cache, so that one loop serves columns and constants alike.
const BlockRows = 256

// An Operand reads an argument without flattening a constant.
type Operand[T columnar.Fixed] struct {
	values []T
	mask   int // 0 for a constant
}

// At returns the value in a row.
func (o Operand[T]) At(row int) T { return o.values[row&o.mask] }

// Block returns rows from to to-1, which are at most BlockRows.
func (o Operand[T]) Block(from, to int) []T { return o.values[from&o.mask:][:to-from] }

func repeated[T columnar.Fixed](c *kernel.Call, value T) Operand[T] {
	values := columnar.Alloc[T](c.Arena, min(c.Len, BlockRows))
	for i := range values {
		values[i] = value
	}
	return Operand[T]{values: values}
}

// Arg returns argument i, whose storage is T.
func Arg[T columnar.Fixed](c *kernel.Call, i int) Operand[T] {
	if c.IsConstant(i) {
		return repeated(c, columnar.At[T](c.Args[i], 0))
	}
	return Operand[T]{columnar.Values[T](c.Args[i]), -1}
}

// Narrow returns an argument with any integer storage as int64s, unless that needs 128 bits.
func Narrow(c *kernel.Call, i int) (Operand[int64], bool) {
	v := c.Args[i]
	if c.IsConstant(i) {
		value := Int128At(v, 0)
		return repeated(c, value.Int64()), value.IsInt64()
	}
	if v.Type.Storage() == columnar.StoreInt128 {
		return Operand[int64]{}, false
	}
	return Operand[int64]{v.Int64s(c.Arena), -1}, true
}

// Wide returns an argument with any integer storage as Int128s.
func Wide(c *kernel.Call, i int) Operand[decimal.Int128] {
	v := c.Args[i]
	switch {
	case c.IsConstant(i):
		return repeated(c, Int128At(v, 0))
	case v.Type.Storage() == columnar.StoreInt128:
		return Arg[decimal.Int128](c, i)
	}
	wide := columnar.Alloc[decimal.Int128](c.Arena, c.Len)
	for row, x := range v.Int64s(c.Arena) {
		wide[row] = decimal.FromInt64(x)
	}
	return Operand[decimal.Int128]{wide, -1}
}

// Int128At returns a row of a vector with any integer storage.
func Int128At(v *columnar.Vector, row int) decimal.Int128 {
	if v.Type.Storage() == columnar.StoreInt128 {
		return columnar.At[decimal.Int128](v, row)
	}
	return decimal.FromInt64(v.Int64(row))
}
