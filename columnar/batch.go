package columnar

// A Batch is a few thousand rows, as one vector for each column.
type Batch struct {
	Columns []*Vector
	// Len is the number of rows in the batch: with a selection, its length.
	Len int
	// Selection, unless nil, lists the rows of Columns that the batch consists
	// of. It lets a filter pass columns on without copying them.
	Selection []int32
}

// Column returns column i with exactly the batch's rows.
func (b *Batch) Column(a *Arena, i int) *Vector {
	if b.Selection == nil {
		return b.Columns[i]
	}
	return b.Columns[i].Take(a, b.Selection)
}

// Pick returns the given columns, with the batch's selection.
func (b *Batch) Pick(a *Arena, columns []int) *Batch {
	out := a.Batch(len(columns), b.Len)
	out.Selection = b.Selection
	for i, column := range columns {
		out.Columns[i] = b.Columns[column]
	}
	return out
}

// Dense returns the batch without a selection.
func (b *Batch) Dense(a *Arena) *Batch {
	if b.Selection == nil {
		return b
	}
	return &Batch{Columns: TakeAll(a, b.Columns, b.Selection), Len: b.Len}
}

// Select returns the given rows of the batch, copying no column.
func (b *Batch) Select(a *Arena, rows []int32) *Batch {
	if b.Selection != nil || rows == nil {
		rows = Gather(a, b.Selection, rows)
	}
	return &Batch{Columns: b.Columns, Len: len(rows), Selection: rows}
}

// Slice returns rows from to to-1 of the batch.
func (b *Batch) Slice(a *Arena, from, to int) *Batch {
	if b.Selection != nil {
		return &Batch{Columns: b.Columns, Len: to - from, Selection: b.Selection[from:to]}
	}
	out := a.Batch(len(b.Columns), to-from)
	for i, column := range b.Columns {
		out.Columns[i] = column.Slice(a, from, to)
	}
	return out
}

// Clone returns a copy of the batch, with frozen and flat columns.
func (b *Batch) Clone() *Batch {
	types := make([]*Type, len(b.Columns))
	for i, column := range b.Columns {
		types[i] = column.Type
	}
	copied := NewBatchBuilder(types)
	copied.Append(b)
	return copied.Finish()
}

// A BatchBuilder accumulates rows in one Builder for each column.
type BatchBuilder struct {
	Columns []*Builder
	// Len counts the rows. Whoever appends to Columns directly advances it.
	Len int
}

// NewBatchBuilder returns an empty builder of columns with the given types.
func NewBatchBuilder(types []*Type) *BatchBuilder {
	b := &BatchBuilder{Columns: make([]*Builder, len(types))}
	for i, t := range types {
		b.Columns[i] = NewBuilder(t)
	}
	return b
}

// Append adds a copy of the batch's rows.
func (b *BatchBuilder) Append(batch *Batch) {
	for i, column := range b.Columns {
		if batch.Selection == nil {
			column.AppendVector(batch.Columns[i])
		} else {
			column.AppendRows(batch.Columns[i], batch.Selection)
		}
	}
	b.Len += batch.Len
}

// Batch returns the rows so far. It is valid until the builder next changes.
func (b *BatchBuilder) Batch(a *Arena) *Batch {
	out := a.Batch(len(b.Columns), b.Len)
	for i, column := range b.Columns {
		out.Columns[i] = column.Vector(a)
	}
	return out
}

// Finish returns the rows as frozen columns, and starts afresh.
func (b *BatchBuilder) Finish() *Batch {
	out := &Batch{Columns: make([]*Vector, len(b.Columns)), Len: b.Len}
	for i, column := range b.Columns {
		out.Columns[i] = column.Finish()
	}
	b.Len = 0
	return out
}

// Reset drops the rows and keeps their memory for reuse.
func (b *BatchBuilder) Reset() {
	for _, column := range b.Columns {
		column.Reset()
	}
	b.Len = 0
}

// Size returns the bytes that the builder holds.
func (b *BatchBuilder) Size() int64 {
	var size int64
	for _, column := range b.Columns {
		size += column.Size()
	}
	return size
}

// Size returns the bytes that the batch's columns point to.
func (b *Batch) Size() (size int64) {
	for _, column := range b.Columns {
		size += column.Size()
	}
	return size
}
