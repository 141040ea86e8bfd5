package decode

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
)

// A Column reads a top-level column, one row group after another.
type Column struct {
	root     *part
	chunks   []*chunk
	repeated bool
}

// A part is a node of the file's schema, with only the children that are wanted.
type part struct {
	*schema.Node
	typ      *columnar.Type
	children []*part
	chunk    *chunk // of a leaf
}

// A leafBatch is a leaf's rows, with the levels that give its ancestors' shapes.
type leafBatch struct {
	values *columnar.Vector
	// repetitions is nil outside lists, and definitions if every entry has a value.
	repetitions, definitions []int32
}

// NewColumn returns a reader of a node as type t, which is the node's own except
// that structs may lack fields.
func NewColumn(node *schema.Node, t *columnar.Type) *Column {
	c := new(Column)
	c.root = c.plan(node, t)
	return c
}

func (c *Column) plan(node *schema.Node, t *columnar.Type) *part {
	p := &part{Node: node, typ: t}
	switch {
	case node.Leaf != nil:
		p.chunk = &chunk{node: node}
		c.chunks, c.repeated = append(c.chunks, p.chunk), c.repeated || node.Repetition > 0
	case t.Elem != nil:
		p.children = []*part{c.plan(node.Children[0], t.Elem)}
	case len(t.Fields) == 0: // some leaf must tell where the struct is null
		p.children = []*part{c.plan(node.Children[0], node.Children[0].Type)}
	default:
		for i, f := range t.Fields {
			child := node.Child(f.Name)
			if len(t.Fields) == len(node.Children) && node.Children[i].Name == f.Name {
				child = node.Children[i] // names may repeat
			}
			p.children = append(p.children, c.plan(child, f.Type))
		}
	}
	return p
}

// Leaves returns the leaves that the column reads.
func (c *Column) Leaves() []*schema.Node {
	leaves := make([]*schema.Node, len(c.chunks))
	for i, chunk := range c.chunks {
		leaves[i] = chunk.node
	}
	return leaves
}

// Open moves to the start of a row group, without reading anything yet. Shared is nil,
// or has the column's chunks.
func (c *Column) Open(file File, group *meta.RowGroup, shared *SharedPages) {
	for _, chunk := range c.chunks {
		chunk.open(file, &group.Chunks[chunk.node.Leaf.Index], shared)
	}
}

// Read returns n rows from the given one, or only those of a selection. The rows
// must come after those of the previous Read, whose result it invalidates.
func (c *Column) Read(a *columnar.Arena, first int64, n int, selection []int32) (*columnar.Vector, error) {
	if !c.repeated {
		batch, err := c.root.read(a, first, n, selection, false)
		return batch.values, err
	}
	batch, err := c.root.read(a, first, n, nil, false)
	if err != nil {
		return nil, err
	}
	return pick(a, batch.values, selection), nil
}

// Size returns the bytes that the column holds.
func (c *Column) Size() (size int64) {
	for _, chunk := range c.chunks {
		size += chunk.size()
	}
	return size
}

// Close gives the column's buffers back.
func (c *Column) Close() {
	for _, chunk := range c.chunks {
		chunk.close()
	}
}

var errShape = errors.New("its levels disagree with those of the column's other leaves, or with themselves")

// read returns the part's vector, and if asked the levels of its first leaf.
func (p *part) read(a *columnar.Arena, first int64, n int, selection []int32, keepLevels bool) (batch leafBatch, err error) {
	if c := p.chunk; c != nil {
		if c.left == 0 { // let the next page have this one's buffer, which is still in the cache
			c.retired = len(c.buffers)
		}
		if c.recycle(); p.Repetition > 0 {
			batch, err = c.readRepeated(a, first, n)
		} else {
			batch, err = c.readFlat(a, first, n, selection, keepLevels)
		}
		if err != nil {
			err = c.failed(err)
		}
		return batch, err
	}
	children := a.Vectors(len(p.children))
	for i, child := range p.children {
		read, err := child.read(a, first, n, selection, i == 0)
		if err != nil {
			return batch, err
		}
		if children[i] = read.values; i == 0 {
			batch = read
		}
	}
	if batch.values = p.assemble(a, batch, children); batch.values == nil {
		return batch, fmt.Errorf("column %s: %w", p.Leaves(nil)[0].Leaf, errShape)
	}
	return batch, nil
}

// assemble wraps children in a struct or list, or returns nil if they do not fit it.
func (p *part) assemble(a *columnar.Arena, leaf leafBatch, children []*columnar.Vector) *columnar.Vector {
	definitions, rows := leaf.definitions, children[0].Len
	var starts []int32
	if leaf.repetitions != nil {
		starts = leaf.starts(a, p.Levels)
		if rows = len(starts); definitions != nil {
			definitions = columnar.Gather(a, definitions, starts)
		}
	}
	var v *columnar.Vector
	if p.typ.Elem != nil {
		offsets := offsetsOf(a, starts, leaf.starts(a, p.children[0].Levels))
		v, rows = columnar.NewList(a, p.typ, offsets, children[0]), int(offsets[rows])
	} else {
		v = columnar.NewStruct(a, p.typ, rows, children[:len(p.typ.Fields)])
	}
	if slices.ContainsFunc(children, func(child *columnar.Vector) bool { return child.Len != rows }) {
		return nil
	}
	v.Valid = atLeast(a, definitions, p.Defined)
	return v
}

// starts returns the entries that begin a value of a node with the given levels.
func (b leafBatch) starts(a *columnar.Arena, levels schema.Levels) []int32 {
	starts := between(a, b.repetitions, 0, levels.Repetition)
	if b.definitions == nil || levels.Present == 0 {
		return starts
	}
	present := between(a, columnar.Gather(a, b.definitions, starts), levels.Present, math.MaxInt32)
	return columnar.Gather(a, starts, present)
}

// offsetsOf counts, for each list, the elements that start before it does.
func offsetsOf(a *columnar.Arena, lists, elements []int32) []int32 {
	offsets := columnar.Alloc[int32](a, len(lists)+1)
	if offsets[len(lists)] = int32(len(elements)); len(lists) == 0 {
		return offsets
	}
	last := lists[len(lists)-1]
	before := columnar.Zeros[int32](a, int(last)+1) // by entry
	for _, entry := range elements {
		if entry < last {
			before[entry+1] = 1
		}
	}
	var sum int32
	for entry, begun := range before {
		sum += begun
		before[entry] = sum
	}
	simd.Gather(offsets, before, lists)
	return offsets
}
