package decode

import (
	"fmt"
	"io"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/orc/internal/meta"
	"github.com/glintdf/glint/io/orc/internal/rle"
)

// A Column reads one of a row's columns, forwards through a stripe. One goroutine keeps it from stripe to stripe.
type Column struct {
	name string
	root *column
	// row is the next that the streams would give.
	row int64
}

// NewColumn returns a reader of a column as the wanted field, whose structs may lack some of the node's fields.
func NewColumn(node *Node, wanted columnar.Field) (*Column, error) {
	c := &Column{name: wanted.Name, root: newColumn(node, wanted.Type)}
	for part := range c.root.all {
		if part.node.Unreadable != nil {
			return nil, c.failed(part.node.Unreadable)
		}
	}
	return c, nil
}

func (c *Column) failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("column `%s`: %w", c.name, err)
}

// Extents returns where the column's values lie in a stripe.
func (c *Column) Extents(stripe *Stripe) (extents []files.Extent) {
	for part := range c.root.all {
		for _, extent := range stripe.Footer.Columns[part.node.ID].Streams[:meta.RowIndex] {
			if extent.Size > 0 {
				extents = append(extents, extent)
			}
		}
	}
	return extents
}

// Open moves to the first row of a stripe. It reads nothing.
func (c *Column) Open(file io.ReaderAt, stripe *Stripe) error {
	c.row = 0
	for part := range c.root.all {
		if err := part.open(file, stripe); err != nil {
			return c.failed(err)
		}
	}
	return nil
}

// Read returns the selected of n rows from a row on, or all if the selection is nil. The result is valid until the column's next call.
func (c *Column) Read(a *columnar.Arena, from int64, n int, selection []int32) (*columnar.Vector, error) {
	if err := c.moveTo(a, from); err != nil {
		return nil, c.failed(err)
	}
	c.row += int64(n)
	v, err := c.root.read(a, n, selection)
	return v, c.failed(err)
}

// Weigh returns at most how many bytes n rows from a row on take, or some number past a limit.
func (c *Column) Weigh(a *columnar.Arena, from int64, n int, limit int64) (int64, error) {
	if width := c.root.values.width(); width > 0 {
		return int64(n) * width, nil
	}
	if err := c.moveTo(a, from); err != nil {
		return 0, c.failed(err)
	}
	bytes, err := c.root.weigh(n, limit)
	return bytes, c.failed(err)
}

func (c *Column) moveTo(a *columnar.Arena, row int64) error {
	if size := c.root.source.stripe.File.RowGroupSize; size > 0 && row/size*size > c.row {
		moved, err := c.seek(int(row / size))
		if err != nil {
			return err
		}
		if moved {
			c.row = row / size * size
		}
	}
	err := c.root.skip(a, row-c.row)
	c.row = row
	return err
}

// seek moves to the start of a row group, if the index has a position for every stream.
func (c *Column) seek(group int) (moved bool, err error) {
	type move struct {
		stream    seeker
		positions []uint64
	}
	var moves []move
	for part := range c.root.all {
		index, err := part.source.stripe.Index(part.source.file, part.node.ID)
		if index == nil {
			return false, err
		}
		positions := index[group].Positions()
		for _, stream := range part.streams {
			if len(positions) < stream.Positions() {
				return false, nil
			}
			moves = append(moves, move{stream, positions})
			positions = positions[stream.Positions():]
		}
		if len(positions) > 0 {
			return false, nil
		}
	}
	for _, m := range moves {
		if err := m.stream.Seek(m.positions); err != nil {
			return false, err
		}
	}
	return true, nil
}

// Size returns the bytes that the column holds.
func (c *Column) Size() (size int64) {
	for part := range c.root.all {
		for _, stream := range part.streams {
			size += stream.Size()
		}
		if text, ok := part.values.(*texts); ok && text.dictionary != nil {
			size += text.dictionary.Size()
		}
	}
	return size
}

// A seeker is a stream, or a decoder of one.
type seeker interface {
	Positions() int
	Seek(positions []uint64) error
	Size() int64
}

// values reads those of a column that are not null.
type values interface {
	// open starts on a stripe, and returns the streams in the order that the row index has them.
	open(s source) ([]seeker, error)
	// read returns the selected of the next n values, or all if the selection is nil.
	read(a *columnar.Arena, n int, selection []int32) (*columnar.Vector, error)
	// skip passes over n values, which are few enough for a batch.
	skip(a *columnar.Arena, n int) error
	// width returns the bytes that each value takes in this stripe, or 0 if that varies and the values are a weigher.
	width() int64
}

// A weigher looks ahead, for [Column.Weigh]. Fewer than n values may be left.
type weigher interface {
	weigh(n int, limit int64) (int64, error)
}

// A column is one at any depth: its nulls, and its other values.
type column struct {
	node     *Node
	typ      *columnar.Type
	children []*column
	values   values
	present  rle.Booleans

	source   source
	hasNulls bool
	streams  []seeker
}

func newColumn(node *Node, wanted *columnar.Type) *column {
	c := &column{node: node, typ: wanted}
	switch node.Kind {
	case meta.Boolean:
		c.values = &booleans{}
	case meta.Byte:
		c.values = &tinyInts{}
	case meta.Short:
		c.values = &smallInts{}
	case meta.Int:
		c.values = &integers[int32]{typ: wanted}
	case meta.Long:
		c.values = &integers[int64]{typ: wanted}
	case meta.Float, meta.Double:
		c.values = &floats{typ: wanted}
	case meta.Date:
		c.values = &dates{integers: integers[int32]{typ: wanted}}
	case meta.Decimal:
		c.values = &decimals{short: integers[int64]{typ: wanted}}
	case meta.Timestamp, meta.Instant:
		c.values = &timestamps{node: node}
	case meta.List, meta.Map:
		c.values = newLists(c)
	case meta.Struct:
		c.values = newStructs(c)
	case meta.Union:
		c.values = newUnions(c)
	default:
		c.values = &texts{typ: wanted}
	}
	return c
}

// all yields the column and those inside it.
func (c *column) all(yield func(*column) bool) { c.walk(yield) }

func (c *column) walk(yield func(*column) bool) bool {
	if !yield(c) {
		return false
	}
	for _, child := range c.children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

func (c *column) open(file io.ReaderAt, stripe *Stripe) error {
	c.source = stripe.source(file, c.node.ID)
	c.hasNulls = c.source.Streams[meta.Present].Size > 0
	c.streams = c.streams[:0]
	if c.hasNulls {
		c.source.open(&c.present.Bytes.Stream, meta.Present)
		c.present.Open()
		c.streams = append(c.streams, &c.present)
	}
	streams, err := c.values.open(c.source)
	c.streams = append(c.streams, streams...)
	return err
}

func (c *column) read(a *columnar.Arena, n int, selection []int32) (*columnar.Vector, error) {
	if !c.hasNulls {
		return c.values.read(a, n, selection)
	}
	present, err := c.present.Read(a, n)
	if err != nil {
		return nil, err
	}
	rows := present.Indices(a, n, true)
	if len(rows) == n {
		return c.values.read(a, n, selection)
	}
	v, err := c.values.read(a, len(rows), nil)
	if err != nil {
		return nil, err
	}
	return selected(a, spread(a, v, rows, n), selection), nil
}

func (c *column) skip(a *columnar.Arena, rows int64) error {
	const step = 4096
	mark := a.Mark()
	for ; rows > 0; rows -= step {
		n := int(min(rows, step))
		if c.hasNulls {
			present, err := c.present.Read(a, n)
			if err != nil {
				return err
			}
			n = present.Count(n)
		}
		if err := c.values.skip(a, n); err != nil {
			return err
		}
		a.Release(mark)
	}
	return nil
}

func (c *column) weigh(n int, limit int64) (int64, error) {
	// Every row takes some bytes, so there is no need to look at more than these.
	const leastBytes = 4
	width := c.values.width()
	if width > 0 || int64(n)*leastBytes > limit {
		return int64(n) * max(width, leastBytes), nil
	}
	return c.values.(weigher).weigh(n, limit)
}

func selected(a *columnar.Arena, v *columnar.Vector, selection []int32) *columnar.Vector {
	if selection == nil {
		return v
	}
	return v.Take(a, selection)
}

// spread returns n rows, of which the given ones are v's and the others null. A dictionary's last entry must be null.
func spread(a *columnar.Arena, v *columnar.Vector, rows []int32, n int) *columnar.Vector {
	if v.Form != columnar.Dictionary {
		return columnar.Interleave(a, v.Type, n, []*columnar.Vector{v}, [][]int32{rows})
	}
	codes := columnar.Filled(a, n, int32(v.Base.Len-1))
	for i, row := range rows {
		codes[row] = v.Codes[i]
	}
	return columnar.NewDictionary(a, v.Base, codes)
}
