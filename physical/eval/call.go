package eval

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

// A call is a compiled expr.Call.
type call struct {
	*expr.Call
	slot    int
	args    []value
	lambdas []*lambda
}

// callState is one worker's part of a call.
type callState struct {
	run     kernel.Func
	call    kernel.Call
	lambdas []*Evaluator
}

func (c *compiler) call(e *expr.Call) value {
	compiled := &call{Call: e, slot: c.program.calls}
	c.program.calls++
	for _, arg := range e.Args {
		if l, ok := arg.(*expr.Lambda); ok {
			compiled.lambdas = append(compiled.lambdas, c.lambda(l))
		} else {
			compiled.args = append(compiled.args, c.operand(arg, e.Kernel.Narrow))
		}
	}
	return compiled.eval
}

func (c *call) eval(s *scope) (*columnar.Vector, error) {
	args, err := s.evalAll(c.args)
	if err != nil {
		return nil, err
	}
	a, n := s.arena, s.len()
	varies := func(v *columnar.Vector) bool { return v.Form != columnar.Constant }
	if n == 1 || c.Kernel.Volatile || len(c.lambdas) > 0 || slices.ContainsFunc(args, varies) {
		return c.handleNulls(s, args)
	}
	first := columnar.Zeros[int32](a, 1)
	v, err := c.handleNulls(s.narrow(first), columnar.TakeAll(a, args, first))
	if err != nil {
		return nil, err
	}
	return v.Repeat(a, 0, n), nil
}

// handleNulls runs the kernel as its null policy asks.
func (c *call) handleNulls(s *scope, args []*columnar.Vector) (*columnar.Vector, error) {
	a, n := s.arena, s.len()
	var valid columnar.Bitmap
	for i, arg := range args {
		if arg.Form == columnar.Dictionary && !c.Kernel.Dictionaries {
			args[i] = arg.Flatten(a)
		}
		if c.Kernel.Nulls != kernel.SeeNulls {
			valid = valid.And(a, args[i].Validity(a), n)
		}
	}
	switch {
	case valid != nil && valid.Count(n) == 0:
		return columnar.Nulls(a, c.DataType, n), nil
	case valid == nil || c.Kernel.Nulls == kernel.MaskNulls && !isSparseText(args, valid, n):
		return c.run(s, args, valid)
	}
	rows := valid.Indices(a, n, true)
	v, err := c.run(s.narrow(rows), columnar.TakeAll(a, args, rows), nil)
	if err != nil {
		return nil, err
	}
	if v.Type.IsNested() {
		return columnar.Interleave(a, v.Type, n, []*columnar.Vector{v}, [][]int32{rows}), nil
	}
	// Rows that were null read the first result, and the mask hides it.
	sources := columnar.Zeros[int32](a, n)
	for i, row := range rows {
		sources[row] = int32(i)
	}
	return v.Take(a, sources).Masked(a, valid), nil
}

// isSparseText reports whether strings are mostly null. Even a kernel that can run over nulls is then faster without them.
func isSparseText(args []*columnar.Vector, valid columnar.Bitmap, n int) bool {
	return slices.ContainsFunc(args, func(v *columnar.Vector) bool { return len(v.Buffers) > 0 }) && 2*valid.Count(n) < n
}

func (c *call) run(s *scope, args []*columnar.Vector, valid columnar.Bitmap) (*columnar.Vector, error) {
	state := &s.calls[c.slot]
	if state.run == nil {
		c.start(state)
	}
	state.call = kernel.Call{Arena: s.arena, Args: args, Len: s.len(), Type: c.DataType, Try: c.Kernel.Try, Valid: valid}
	for i, l := range c.lambdas {
		state.call.Lambdas = append(state.call.Lambdas, l.bind(state.lambdas[i], s, &state.call))
	}
	v := state.run(&state.call)
	if state.call.Err != nil {
		return nil, sqlerr.At(c.Origin, state.call.Err)
	}
	return v.Masked(s.arena, state.call.Valid), nil
}

func (c *call) start(state *callState) {
	if state.run = c.Kernel.Run; state.run == nil {
		state.run = c.Kernel.New()
	}
	for _, l := range c.lambdas {
		state.lambdas = append(state.lambdas, l.body.NewEvaluator())
	}
}
