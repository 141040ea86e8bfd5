// Package sketch declares the functions that build and read sketches: small summaries of many values, which can be stored
// as binaries and merged later. Most are Apache DataSketches. Their bytes are those that Spark reads and writes.
package sketch

import (
	"errors"
	"fmt"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

// Family lists the functions of every kind of sketch.
var Family = function.Family{Name: "sketch", Funcs: slices.Concat(
	hllFuncs, thetaFuncs, kllOfBigInts.funcs(), kllOfFloats.funcs(), kllOfDoubles.funcs(), []*function.Func{countMinSketch, histogramNumeric},
)}

var errBadHeader = errors.New("its header is not valid")

// guarded runs work on sketches that a query supplied. The library trusts their bytes, and panics at some bad ones.
func guarded(invalid sqlerr.Condition, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if _, isNamed := errors.AsType[*sqlerr.Error](err); err != nil && !isNamed {
			err = sqlerr.New(invalid, "The sketch cannot be used: %v.", err)
		}
	}()
	return work()
}

func sketchParam(name string) function.Param {
	return function.Only(name, "a sketch", columnar.Binary.Equal, columnar.Binary)
}

func bytesAt(c *kernel.Call, arg, row int) []byte { return columnar.AsBytes(c.Args[arg].Text(row)) }

// A sizeParam is the optional constant that trades a sketch's size for its accuracy.
type sizeParam struct {
	name               string
	least, usual, most int
	outOfRange         sqlerr.Condition
	notConstant        sqlerr.Condition
}

func (p sizeParam) param() function.Param {
	return function.Only(p.name, "an int", columnar.Int.Equal, columnar.Int).Optional()
}

// read returns the value of argument i.
func (p sizeParam) read(s *function.Site, i int) int {
	if i >= len(s.Args) {
		return p.usual
	}
	if !expr.IsFoldable(s.Args[i]) {
		s.Fail(p.notConstant, "`%s` of %s must be a constant.", p.name, s.Func.Name)
		return p.usual
	}
	value := s.Constant(s.Args[i])
	size := int(value.Int64(0))
	if value.IsNull(0) || size < p.least || size > p.most {
		s.Fail(p.outOfRange, "`%s` of %s must be between %d and %d.", p.name, s.Func.Name, p.least, p.most)
		return p.usual
	}
	return size
}

// numberKernel makes a kernel that computes a number from each row's sketch.
func numberKernel[T columnar.Fixed](invalid sqlerr.Condition, compute func(c *kernel.Call, row int) (T, error)) *kernel.Scalar {
	return &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		result, out := kernel.Result[T](c)
		eachRow(c, invalid, func(row int) (err error) {
			out[row], err = compute(c, row)
			return err
		})
		return result
	}}
}

// bytesKernel is numberKernel for a binary or a string.
func bytesKernel(invalid sqlerr.Condition, compute func(c *kernel.Call, row int) ([]byte, error)) *kernel.Scalar {
	return &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		out := c.TextResult()
		eachRow(c, invalid, func(row int) error {
			value, err := compute(c, row)
			out.SetBytes(row, value)
			return err
		})
		return out.Vector()
	}}
}

func eachRow(c *kernel.Call, invalid sqlerr.Condition, work func(row int) error) {
	for row := 0; row < c.Len && c.Err == nil; row++ {
		if err := guarded(invalid, func() error { return work(row) }); err != nil {
			c.Fail(row, err)
		}
	}
}

// combined merges the sketches in a row's first two arguments.
func combined(into summary, c *kernel.Call, row int) ([]byte, error) {
	for arg := range 2 {
		if err := into.merge(bytesAt(c, arg, row)); err != nil {
			return nil, err
		}
	}
	return into.encode()
}

// countedForm returns what is hashed to count the distinct values of e: a bigint, a double, bytes or an array.
func countedForm(s *function.Site, e expr.Expr) expr.Expr {
	switch t := e.Type(); {
	case t.IsCollated():
		// The empty string is never counted, and its key need not be empty.
		return s.Call("collation_key", s.Call("nullif", e, expr.StringLiteral("")))
	case t.IsInteger():
		return s.Cast(e, columnar.BigInt)
	case t.IsNumeric():
		return s.Cast(e, columnar.Double)
	default:
		return e
	}
}

func isKind(t *columnar.Type, kinds ...columnar.Kind) bool { return slices.Contains(kinds, t.Kind) }
