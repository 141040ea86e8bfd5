// Package kernel defines the code that runs behind a function: a loop over
// slices for a scalar function, an accumulator for an aggregate. The evaluator
// deals with nulls, dictionaries and selections, so that kernels need not.
package kernel

import "github.com/glintdf/glint/columnar"

// A Func computes one batch. It returns a vector of c.Len rows in any form, and
// reports bad rows through c.Fail.
type Func func(c *Call) *columnar.Vector

// NullPolicy says what a kernel sees of rows with a null argument.
type NullPolicy uint8

const (
	// SkipNulls hides such rows from the kernel and makes their result null.
	SkipNulls NullPolicy = iota
	// MaskNulls runs the kernel over their arbitrary values, ignores its
	// failures there, and makes their result null. It suits cheap arithmetic.
	MaskNulls
	// SeeNulls leaves them to the kernel.
	SeeNulls
)

// A Scalar is a kernel with what the optimizer and the evaluator must know of it.
type Scalar struct {
	// Run is the kernel, shared by all workers.
	Run Func
	// New, in place of Run, makes a kernel for each worker, with private state
	// such as a compiled pattern or a scratch buffer.
	New   func() Func
	Nulls NullPolicy
	// Infallible promises that the kernel never calls Fail, so it may be
	// evaluated on rows that a guard would have excluded.
	Infallible bool
	// Try turns the kernel's failures into nulls.
	Try bool
	// Volatile marks a result that the arguments do not determine.
	Volatile bool
	// Dictionaries lets arguments arrive as dictionaries, for a kernel that reads
	// only a little of values that may be large.
	Dictionaries bool
	// Narrow lets an argument whose type is a wide decimal arrive as any int64s,
	// in a vector typed decimal(18, scale). Any kernel may return its wide result
	// that way; the evaluator widens it for those that do not accept it.
	Narrow bool
}

// A Lambda evaluates a lambda's body once for each row of params. rows[i] is the
// row of the Call whose columns the i-th evaluation sees. If the body fails, the
// Call has failed and the result is all null.
type Lambda func(rows []int32, params ...*columnar.Vector) *columnar.Vector

// A Call is one batch of arguments to a kernel.
type Call struct {
	Arena *columnar.Arena
	// Args have Len rows each, and leave out lambdas. They are flat or constant,
	// unless the kernel asks for Dictionaries.
	Args    []*columnar.Vector
	Lambdas []Lambda
	Len     int
	// Type is the type of the result.
	Type *columnar.Type
	// Try is set when failures become nulls.
	Try bool
	// Valid is off for the rows whose result is null whatever the kernel writes.
	Valid columnar.Bitmap
	// Err is the first failure.
	Err error

	ownsValid bool
}

// SetNull makes the result of a row null.
func (c *Call) SetNull(row int) {
	if !c.ownsValid {
		shared := c.Valid
		c.Valid, c.ownsValid = c.Arena.AllValid(c.Len), true
		copy(c.Valid, shared)
	}
	c.Valid.Clear(row)
}

// Fail reports that a row has no result. The kernel may carry on with the next.
func (c *Call) Fail(row int, err error) {
	if !c.Try && c.Err == nil && (c.Valid == nil || c.Valid.Get(row)) {
		c.Err = err
	}
	c.SetNull(row)
}

// Arg returns argument i as a flat vector.
func (c *Call) Arg(i int) *columnar.Vector {
	c.Args[i] = c.Args[i].Flatten(c.Arena)
	return c.Args[i]
}

// IsConstant reports whether argument i is the same in every row.
func (c *Call) IsConstant(i int) bool { return c.Args[i].Form == columnar.Constant }

// Values returns argument i as a slice of its storage type.
func Values[T columnar.Fixed](c *Call, i int) []T {
	return columnar.Values[T](c.Args[i].Flatten(c.Arena))
}

// Result returns a new result vector and its values, for the kernel to set.
func Result[T columnar.Fixed](c *Call) (*columnar.Vector, []T) {
	out := columnar.New(c.Arena, c.Type, c.Len)
	return out, columnar.Values[T](out)
}

// TextResult returns a writer of a string or binary result.
func (c *Call) TextResult() *columnar.TextWriter {
	return columnar.NewTextWriter(c.Arena, c.Type, c.Len)
}

// Texts reads a string or binary argument by row.
type Texts struct {
	views   []columnar.View
	buffers [][]byte
	mask    int // 0 for a constant, so that every row reads view 0
}

// Texts returns argument i without flattening it.
func (c *Call) Texts(i int) Texts {
	v, mask := c.Args[i], -1
	if v.Form == columnar.Constant {
		v, mask = v.Base, 0
	}
	return Texts{columnar.Values[columnar.View](v), v.Buffers, mask}
}

// At returns a row's value, which is valid until the kernel returns.
func (t *Texts) At(row int) string { return t.views[row&t.mask].Text(t.buffers) }

// Unary makes a kernel of an infallible loop over one fixed-width argument.
func Unary[X, Out columnar.Fixed](loop func(out []Out, x []X)) *Scalar {
	return &Scalar{Nulls: MaskNulls, Infallible: true, Run: func(c *Call) *columnar.Vector {
		out, values := Result[Out](c)
		loop(values, Values[X](c, 0))
		return out
	}}
}
