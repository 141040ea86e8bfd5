package kernel

import "github.com/glintdf/glint/columnar"

// An Aggregate is the implementation of an aggregate function.
type Aggregate struct {
	// State lists the columns that hold a group's partial result. They are how
	// states move between workers and to disk.
	State []*columnar.Type
	New   func() Accumulator
	// SeesNulls passes on the rows with a null argument, which are otherwise dropped.
	SeesNulls bool
	// Growing marks a state whose size depends on the rows, as collect_list's does.
	Growing bool
	// Ordered marks a result that depends on the order of the rows.
	Ordered bool
	// Numbered, unless nil, gives an Ordered result from rows in any order, so that workers need not take turns.
	// Its last argument is a positive BIGINT that grows with the rows' order.
	Numbered *Aggregate
	// Narrow is as in Scalar.
	Narrow bool
	// Slide, unless nil, serves a window's overlapping frames sooner than merging states would.
	Slide Slide
}

// A Slide returns an aggregate's result for each of some frames. Frame i is rows starts[i] to ends[i]-1 of
// args, which has only rows that count. Neither starts nor ends ever decrease.
type Slide func(a *columnar.Arena, args []*columnar.Vector, starts, ends []int32) *columnar.Vector

// An Accumulator holds the states of many groups, numbered from 0. One goroutine
// uses it at a time. The vectors that it is given may be in any form, and are
// valid only during the call.
type Accumulator interface {
	// Resize adds empty groups until there are n. Resize(0) drops every group.
	Resize(n int)
	// Update adds row i of args to group groups[i].
	Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error
	// Merge adds row i of state, which State produced, to group groups[i].
	Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error
	// State returns the partial results of groups from to to-1.
	State(a *columnar.Arena, from, to int) []*columnar.Vector
	// Result returns their final results. Like State, it leaves the groups as they
	// were, and its vectors are valid until the accumulator next changes.
	Result(a *columnar.Arena, from, to int) (*columnar.Vector, error)
	// Size returns the bytes held, in constant time.
	Size() int64
}

// A Cumulator is an accumulator that can make running totals of its groups, as a window needs.
type Cumulator interface {
	// Cumulate takes the groups in order, and puts the rows of group g-1 before those of group g if continues[g].
	Cumulate(continues []bool)
}

// Resized returns states with length n, the new ones zero. It is the body of
// most Resize methods.
func Resized[T any](states []T, n int) []T {
	if n > cap(states) {
		grown := make([]T, n, max(n, 2*cap(states)))
		copy(grown, states)
		return grown
	}
	clear(states[min(n, len(states)):max(n, len(states))])
	return states[:n]
}

// Wanted returns which of n rows count: those where keep, unless it is nil, is
// true, and which the aggregate's null policy lets through. Nil means all.
func (g *Aggregate) Wanted(a *columnar.Arena, args []*columnar.Vector, keep *columnar.Vector, n int) columnar.Bitmap {
	var wanted columnar.Bitmap
	if keep != nil {
		wanted = columnar.Zeros[uint64](a, columnar.BitmapWords(keep.Len))
		for _, row := range keep.TrueRows(a) {
			wanted.Set(int(row))
		}
	}
	if !g.SeesNulls {
		for _, arg := range args {
			wanted = wanted.And(a, arg.Validity(a), n)
		}
	}
	return wanted
}

// Feed updates acc with the rows that are Wanted.
func (g *Aggregate) Feed(a *columnar.Arena, acc Accumulator, groups []int32, args []*columnar.Vector, keep *columnar.Vector) error {
	wanted := g.Wanted(a, args, keep, len(groups))
	if wanted == nil {
		return acc.Update(a, groups, args)
	}
	rows := wanted.Indices(a, len(groups), true)
	kept := a.Vectors(len(args))
	for i, arg := range args {
		kept[i] = arg.Take(a, rows)
	}
	return acc.Update(a, columnar.Gather(a, groups, rows), kept)
}
