package shuffle

import (
	"github.com/glintdf/glint/columnar"
)

// A layout says how a block stores the columns of a shuffle. Columns are taken apart into leaves, which
// are flat and not nested: a struct becomes its fields after a leaf that carries its nulls, and an array
// or map becomes one binary value.
type layout struct {
	types    []*columnar.Type
	leaves   []*columnar.Type
	starts   []int // of each leaf's values within rowWidth
	rowWidth int
	hasLists bool
}

func newLayout(types []*columnar.Type) *layout {
	l := &layout{types: types, leaves: make([]*columnar.Type, 0, len(types)), starts: make([]int, 0, len(types))}
	for _, t := range types {
		l.addLeaves(t)
	}
	return l
}

func (l *layout) addLeaves(t *columnar.Type) {
	leaf := t
	switch t.Storage() {
	case columnar.StoreStruct:
		leaf = columnar.Boolean
	case columnar.StoreList:
		leaf, l.hasLists = columnar.Binary, true
	default:
	}
	l.leaves, l.starts = append(l.leaves, leaf), append(l.starts, l.rowWidth)
	l.rowWidth += leaf.Width()
	for _, field := range t.Fields {
		l.addLeaves(field.Type)
	}
}

// A table is rows as leaves, ready to be packed into blocks.
type table struct {
	leaves []*columnar.Vector
	rows   int
	// text is the bytes of each row's strings that do not fit their views; nil if there are none.
	text      []int64
	textBytes int64 // their sum
}

func newTable(a *columnar.Arena, leaves []*columnar.Vector, rows int) table {
	t := table{leaves: leaves, rows: rows}
	for i, leaf := range leaves {
		if len(leaf.Buffers) == 0 {
			continue
		}
		if !hasLongString(columnar.Values[columnar.View](leaf)) {
			leaves[i] = a.Vector(columnar.Vector{Type: leaf.Type, Len: rows, Data: leaf.Data, Valid: leaf.Valid})
			continue
		}
		if t.text == nil {
			t.text = columnar.Zeros[int64](a, rows)
		}
		text, total := t.text, t.textBytes
		for i, view := range columnar.Values[columnar.View](leaf)[:len(text)] {
			bytes := int64(view.Len() * columnar.Bit(view.Len() > columnar.MaxInline))
			text[i], total = text[i]+bytes, total+bytes
		}
		t.textBytes = total
	}
	return t
}

func hasLongString(views []columnar.View) bool {
	for _, view := range views {
		if view.Len() > columnar.MaxInline {
			return true
		}
	}
	return false
}

// textOf returns the bytes of the long strings in some rows.
func (t *table) textOf(rows []int32) int {
	var bytes int64
	if t.text != nil {
		for _, row := range rows {
			bytes += t.text[row]
		}
	}
	return int(bytes)
}

// split takes a batch apart.
func (l *layout) split(a *columnar.Arena, batch *columnar.Batch) table {
	leaves := a.Vectors(len(l.leaves))[:0]
	for i := range l.types {
		leaves = appendLeaves(a, leaves, batch.Column(a, i))
	}
	return newTable(a, leaves, batch.Len)
}

func appendLeaves(a *columnar.Arena, leaves []*columnar.Vector, v *columnar.Vector) []*columnar.Vector {
	v = v.Flatten(a)
	switch v.Type.Storage() {
	case columnar.StoreStruct:
		leaves = append(leaves, columnar.Of(a, columnar.Boolean, columnar.Zeros[bool](a, v.Len)).Masked(a, v.Valid))
		for _, field := range v.Children {
			leaves = appendLeaves(a, leaves, field)
		}
		return leaves
	case columnar.StoreList:
		return append(leaves, encodeLists(a, v))
	default:
		return append(leaves, v)
	}
}

// assemble is the inverse of split.
func (l *layout) assemble(a *columnar.Arena, leaves []*columnar.Vector, rows int) *columnar.Batch {
	batch := a.Batch(len(l.types), rows)
	for i, t := range l.types {
		batch.Columns[i], leaves = assembleColumn(a, t, leaves)
	}
	return batch
}

func assembleColumn(a *columnar.Arena, t *columnar.Type, leaves []*columnar.Vector) (v *columnar.Vector, rest []*columnar.Vector) {
	first, rest := leaves[0], leaves[1:]
	switch t.Storage() {
	case columnar.StoreStruct:
		v = columnar.NewStruct(a, t, first.Len, a.Vectors(len(t.Fields)))
		v.Valid = first.Valid
		for i, field := range t.Fields {
			v.Children[i], rest = assembleColumn(a, field.Type, rest)
		}
		return v, rest
	case columnar.StoreList:
		return decodeLists(a, t, first), rest
	default:
		return first, rest
	}
}
