package stream

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
)

// A Generate repeats each row for every element of its last column, an array or
// map, which it replaces with the generated columns.
type Generate struct {
	exec.Unary
	// Inline, Position and Outer are as in expr.Generator.
	Inline, Position, Outer bool
	Columns                 []*columnar.Type
	exec.Label
}

// Types returns the types of the repeated and the generated columns.
func (g *Generate) Types() []*columnar.Type { return g.Columns }

// Run generates the rows, a batch at a time however long the lists are.
func (g *Generate) Run(t *exec.Task, sink exec.Sink) error {
	return t.Input(g.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		a, last := w.Arena, len(batch.Columns)-1
		lists := batch.Column(a, last).Flatten(a)
		repeated := &columnar.Batch{Columns: batch.Columns[:last], Len: batch.Len, Selection: batch.Selection}
		at := cursor{lists: lists, outer: g.Outer}
		for mark := a.Mark(); at.row < lists.Len; a.Release(mark) {
			rows, positions := at.advance(a, t.BatchRows)
			out := repeated.Select(a, rows).Dense(a)
			out.Columns = append(out.Columns, g.generated(a, lists, rows, positions)...)
			if err := sink(w, out); err != nil {
				return err
			}
		}
		return nil
	})
}

// A cursor is a place among the elements of a flat vector of lists.
type cursor struct {
	lists         *columnar.Vector
	outer         bool
	row, position int
}

// advance returns up to limit elements, by row and position in it. Position -1
// stands for the missing element of an empty list.
func (c *cursor) advance(a *columnar.Arena, limit int) (rows, positions []int32) {
	rows, positions = columnar.Alloc[int32](a, limit)[:0], columnar.Alloc[int32](a, limit)[:0]
	for offsets, valid := c.lists.Offsets, c.lists.Valid; c.row < c.lists.Len && len(rows) < limit; {
		length := int(offsets[c.row+1] - offsets[c.row])
		if valid != nil && !valid.Get(c.row) {
			length = 0
		}
		if length == 0 && c.outer {
			rows, positions = append(rows, int32(c.row)), append(positions, -1)
		}
		for ; c.position < length && len(rows) < limit; c.position++ {
			rows, positions = append(rows, int32(c.row)), append(positions, int32(c.position))
		}
		if c.position == length {
			c.row, c.position = c.row+1, 0
		}
	}
	return rows, positions
}

func (g *Generate) generated(a *columnar.Arena, lists *columnar.Vector, rows, positions []int32) []*columnar.Vector {
	present, sources := columnar.Alloc[int32](a, len(rows))[:0], columnar.Alloc[int32](a, len(rows))[:0]
	for i, position := range positions {
		if position >= 0 {
			present, sources = append(present, int32(i)), append(sources, lists.Offsets[rows[i]]+position)
		}
	}
	var columns []*columnar.Vector
	if g.Position {
		columns = append(columns, columnar.Of(a, columnar.Int, columnar.Gather(a, positions, present)))
	}
	if elements := lists.Children[0].Take(a, sources); g.Inline {
		for i := range elements.Type.Fields {
			columns = append(columns, elements.Field(a, i))
		}
	} else {
		columns = append(columns, elements)
	}
	if len(present) < len(rows) {
		for i, v := range columns {
			columns[i] = columnar.Interleave(a, v.Type, len(rows), []*columnar.Vector{v}, [][]int32{present})
		}
	}
	return columns
}
