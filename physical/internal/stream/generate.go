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
	steppers := exec.NewLocals(t, func() *columnar.Stepper { return new(columnar.Stepper) })
	return t.Relay(g.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		return g.generate(w.Arena, steppers.Get(w), batch, t.BatchRows, func(out *columnar.Batch) error { return sink(w, out) })
	})
}

func (g *Generate) generate(a *columnar.Arena, stepper *columnar.Stepper, batch *columnar.Batch, batchRows int, emit func(*columnar.Batch) error) error {
	last := len(batch.Columns) - 1
	next := newCursor(a, batch.SharedColumn(a, last), g.Outer)
	for mark := a.Mark(); next.row < batch.Len; a.Release(mark) {
		start := next
		var out *columnar.Batch
		_, err := stepper.Step(a, batchRows, func(limit int) error {
			next = start
			rows, positions := next.advance(a, limit)
			repeated := batch.Select(a, rows)
			out = a.Batch(last, len(rows))
			for i := range last {
				out.Columns[i] = repeated.SharedColumn(a, i)
			}
			out.Columns = append(out.Columns, g.generated(a, &next, rows, positions)...)
			return nil
		})
		if err != nil {
			return err
		}
		if err := emit(out); err != nil {
			return err
		}
	}
	return nil
}

// A cursor is a place among the elements of a vector of lists.
type cursor struct {
	// Row i has the elements from starts[i] to ends[i]-1, unless valid says that it is null.
	elements     *columnar.Vector
	starts, ends []int32
	valid        columnar.Bitmap
	outer        bool

	row, position int
}

// newCursor copies no elements, since a constant or a dictionary may repeat a long list.
func newCursor(a *columnar.Arena, lists *columnar.Vector, outer bool) cursor {
	c := cursor{valid: lists.Validity(a), outer: outer}
	if lists.Form == columnar.Flat {
		c.elements, c.starts, c.ends = lists.Children[0], lists.Offsets[:lists.Len], lists.Offsets[1:]
		return c
	}
	base, codes := lists.Base, lists.Codes
	if lists.Form == columnar.Constant {
		codes = columnar.Zeros[int32](a, lists.Len)
	}
	c.elements = base.Children[0]
	c.starts, c.ends = columnar.Gather(a, base.Offsets, codes), columnar.Gather(a, base.Offsets[1:], codes)
	return c
}

// advance returns up to limit elements, by row and position in it. Position -1
// stands for the missing element of an empty list.
func (c *cursor) advance(a *columnar.Arena, limit int) (rows, positions []int32) {
	rows, positions = columnar.Alloc[int32](a, limit)[:0], columnar.Alloc[int32](a, limit)[:0]
	for c.row < len(c.starts) && len(rows) < limit {
		length := int(c.ends[c.row] - c.starts[c.row])
		if c.valid != nil && !c.valid.Get(c.row) {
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

func (g *Generate) generated(a *columnar.Arena, lists *cursor, rows, positions []int32) []*columnar.Vector {
	present, sources := columnar.Alloc[int32](a, len(rows))[:0], columnar.Alloc[int32](a, len(rows))[:0]
	for i, position := range positions {
		if position >= 0 {
			present, sources = append(present, int32(i)), append(sources, lists.starts[rows[i]]+position)
		}
	}
	var columns []*columnar.Vector
	if g.Position {
		columns = append(columns, columnar.Of(a, columnar.Int, columnar.Gather(a, positions, present)))
	}
	if elements := lists.elements.Take(a, sources); g.Inline {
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
