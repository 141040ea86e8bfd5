package columnar

import "slices"

// A Builder accumulates a flat vector that owns all its memory.
type Builder struct {
	typ      *Type
	width    int
	n        int
	valid    Bitmap // nil until the first null; bits past n are on
	data     []byte
	text     textStore
	offsets  []int32
	children []*Builder
}

// NewBuilder returns an empty builder of vectors of type t.
func NewBuilder(t *Type) *Builder {
	b := &Builder{typ: t, width: t.Width()}
	if t.Elem != nil {
		b.offsets = []int32{0}
		b.children = []*Builder{NewBuilder(t.Elem)}
	}
	for _, f := range t.Fields {
		b.children = append(b.children, NewBuilder(f.Type))
	}
	return b
}

// Type returns the type of the vector being built.
func (b *Builder) Type() *Type { return b.typ }

// Len returns the number of rows so far.
func (b *Builder) Len() int { return b.n }

// Child returns the builder of a struct's field i, or with i = 0 of a list's
// elements. After appending a row's contents there, call EndRow.
func (b *Builder) Child(i int) *Builder { return b.children[i] }

// EndRow completes a struct, array or map whose contents have been appended to
// the children.
func (b *Builder) EndRow() {
	if b.offsets != nil {
		b.offsets = append(b.offsets, int32(checkedLen(b.children[0].n)))
	}
	b.n++
}

// Grow makes room for n more rows.
func (b *Builder) Grow(n int) {
	if need := len(b.data) + n*b.width; need > cap(b.data) {
		grown := New(nil, BigInt, (max(need, 2*cap(b.data))+7)/8).Data
		b.data = grown[:copy(grown, b.data)]
	}
}

// extend adds n rows and returns their data for the caller to fill.
func (b *Builder) extend(n int) []byte {
	b.Grow(n)
	from := len(b.data)
	b.data = b.data[:from+n*b.width]
	b.n += n
	return b.data[from:]
}

// Extend adds n rows that are not null, and returns them for the caller to set.
// T must be the type's storage, and not View.
func Extend[T Fixed](b *Builder, n int) []T { return reinterpret[T](b.extend(n)) }

// Append adds one value, given as the type's storage.
func Append[T Fixed](b *Builder, value T) { Extend[T](b, 1)[0] = value }

// AppendText adds a copy of a string or binary value.
func (b *Builder) AppendText(s string) { Append(b, b.text.add(s)) }

// AppendNull adds a null.
func (b *Builder) AppendNull() {
	if b.typ.Kind == KindStruct {
		for _, field := range b.children {
			field.AppendNull()
		}
	}
	if b.typ.IsNested() {
		b.EndRow()
	} else {
		clear(b.extend(1))
	}
	b.validity().Clear(b.n - 1)
}

// validity returns the bitmap, grown to cover every row.
func (b *Builder) validity() Bitmap {
	for len(b.valid) < BitmapWords(b.n) {
		b.valid = append(b.valid, ^uint64(0))
	}
	return b.valid
}

// AppendRow adds a copy of row i of v.
func (b *Builder) AppendRow(v *Vector, i int) {
	v, i = v.Locate(i)
	switch storage := b.typ.Storage(); {
	case v.IsNull(i):
		b.AppendNull()
	case storage == StoreView:
		b.AppendText(v.Text(i))
	case storage == StoreList:
		b.children[0].AppendRange(v.List(i))
		b.EndRow()
	case storage == StoreStruct:
		for f, field := range b.children {
			field.AppendRow(v.Children[f], i)
		}
		b.EndRow()
	default:
		copy(b.extend(1), v.Data[i*b.width:])
	}
}

// AppendRange adds copies of rows from to to-1 of v.
func (b *Builder) AppendRange(v *Vector, from, to int) {
	const fewRows = 8 // cheaper one by one than through a slice
	if to-from > fewRows {
		b.AppendVector(v.Slice(nil, from, to))
		return
	}
	for i := from; i < to; i++ {
		b.AppendRow(v, i)
	}
}

// AppendVector adds a copy of every row of v.
func (b *Builder) AppendVector(v *Vector) {
	switch v.Form {
	case Constant:
		b.AppendRows(v.Base, make([]int32, v.Len))
		return
	case Dictionary:
		b.AppendRows(v.Base, v.Codes)
		return
	default:
	}
	data := b.extend(v.Len)
	switch b.typ.Storage() {
	case StoreList:
		b.offsets = appendOffsets(b.offsets, v)
		b.children[0].AppendVector(v.Elements(nil))
	case StoreStruct:
		for f, field := range b.children {
			field.AppendVector(v.Children[f])
		}
	default:
		copy(data, v.Data)
		b.ownText(data, v.Buffers)
	}
	if v.Valid != nil && v.Valid.Count(v.Len) < v.Len {
		b.validity().clearNulls(b.n-v.Len, v.Valid, v.Len)
	}
}

// AppendRows adds copies of the given rows of v.
func (b *Builder) AppendRows(v *Vector, rows []int32) {
	if v.Form != Flat || b.typ.IsNested() || v.Valid != nil {
		scratch := BorrowArena()
		defer scratch.Return()
		b.AppendVector(v.Take(scratch, rows).Flatten(scratch))
		return
	}
	data := b.extend(len(rows))
	gatherData(data, v.Data, b.width, rows)
	b.ownText(data, v.Buffers)
}

// ownText copies the long strings behind newly added views out of buffers.
func (b *Builder) ownText(data []byte, buffers [][]byte) {
	if len(buffers) == 0 {
		return
	}
	views := reinterpret[View](data)
	for i := range views {
		if view := &views[i]; view.Len() > MaxInline {
			*view = b.text.add(view.Text(buffers))
		}
	}
}

// Vector returns the rows so far. It is valid until the builder next changes.
func (b *Builder) Vector(a *Arena) *Vector {
	v := a.Vector(Vector{Type: b.typ, Len: b.n, Data: b.data, Buffers: b.text.buffers, Offsets: b.offsets})
	if len(b.valid) > 0 {
		v.Valid = b.validity()
	}
	if len(b.children) > 0 {
		v.Children = a.Vectors(len(b.children))
		for i, child := range b.children {
			v.Children[i] = child.Vector(a)
		}
	}
	return v
}

// Finish returns the rows as a frozen vector, and starts afresh.
func (b *Builder) Finish() *Vector {
	v := b.Vector(nil).freeze()
	*b = *NewBuilder(b.typ)
	return v
}

// Reset drops the rows and keeps their memory for reuse.
func (b *Builder) Reset() {
	b.n, b.data, b.valid = 0, b.data[:0], b.valid[:0]
	b.offsets = b.offsets[:min(1, len(b.offsets))]
	if n := len(b.text.buffers); n > 0 {
		b.text.buffers = slices.Delete(b.text.buffers, 0, n-1)
		b.text.buffers[0] = b.text.buffers[0][:0]
		b.text.size = int64(cap(b.text.buffers[0]))
	}
	for _, child := range b.children {
		child.Reset()
	}
}

// Recycle is Reset for a builder that is about to take as many rows again. It keeps the memory of all its strings
// rather than the last few, and Size counts that only as it is used again.
func (b *Builder) Recycle() {
	for _, buffer := range slices.Backward(b.text.buffers) {
		b.text.spare = append(b.text.spare, buffer[:0])
	}
	b.text.buffers, b.text.size = b.text.buffers[:0], 0
	for _, child := range b.children {
		child.Recycle()
	}
	b.Reset()
}

// Size returns the bytes that the builder holds.
func (b *Builder) Size() int64 {
	size := int64(cap(b.data)+8*cap(b.valid)+4*cap(b.offsets)) + b.text.size
	for _, child := range b.children {
		size += child.Size()
	}
	return size
}

// Clone returns a frozen, flat copy of v.
func (v *Vector) Clone() *Vector {
	b := NewBuilder(v.Type)
	b.AppendVector(v)
	return b.Finish()
}
