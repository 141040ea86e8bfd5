package columnar

// TakeShared is Take without copying nested values, which come back as a dictionary
// over v. It suits rows that repeat: the result takes four bytes for each, however long
// the values are.
func (v *Vector) TakeShared(a *Arena, rows []int32) *Vector {
	if v.Form == Flat && v.Type.IsNested() {
		return NewDictionary(a, v, rows)
	}
	return v.Take(a, rows)
}

// SharedColumn is Column by way of TakeShared.
func (b *Batch) SharedColumn(a *Arena, i int) *Vector {
	if b.Selection == nil {
		return b.Columns[i]
	}
	return b.Columns[i].TakeShared(a, b.Selection)
}

// Cut calls use with the batch's rows, in order, in parts that are within the arena's
// BatchBytes when flat, or have a single row. Constants, dictionaries, selections and
// string views all let a small batch stand for a great many bytes, so whoever copies
// rows gets them through Cut. For fixed-width values and short strings it looks at no row.
func (b *Batch) Cut(a *Arena, use func(*Batch) error) error {
	budget := a.Budget()
	if b.flatSizeBound() <= budget.BatchBytes {
		return use(b)
	}
	mark := a.Mark()
	for from, guess := 0, b.Len; from < b.Len; {
		part, size := b.longestPrefix(a, from, min(guess, b.Len-from), budget.BatchBytes)
		if err := budget.CheckValue(size); err != nil {
			return err
		}
		if err := use(part); err != nil {
			return err
		}
		a.Release(mark)
		from += part.Len
		guess = max(1, min(2*part.Len, int(int64(part.Len)*budget.BatchBytes/max(1, size))))
	}
	return nil
}

// longestPrefix returns at most so many rows from the given one, fewer if they do not fit, and their flat size.
func (b *Batch) longestPrefix(a *Arena, from, rows int, bytes int64) (*Batch, int64) {
	for {
		part := b
		if rows < b.Len {
			part = b.Slice(a, from, from+rows)
		}
		size := part.FlatSize()
		if size <= bytes || rows == 1 {
			return part, size
		}
		// Equal parts avoid a last one of a few rows.
		parts := int(size/bytes) + 1
		rows = (rows + parts - 1) / parts
	}
}

// FlatSize returns the bytes that a copy of the batch's rows would take.
func (b *Batch) FlatSize() (size int64) {
	for _, column := range b.Columns {
		if b.Selection == nil {
			size += column.FlatSize(0, b.Len)
		} else {
			size += column.flatSizeOf(b.Selection)
		}
	}
	return size
}

// flatSizeBound is at least FlatSize, and quicker for a small dictionary of strings.
func (b *Batch) flatSizeBound() (size int64) {
	const rowsPerEntry = 4
	for _, column := range b.Columns {
		switch base := column.Base; {
		case column.Form == Dictionary && base.Frozen && base.LongestText > 0:
			size += int64(b.Len) * (int64(base.Type.Width()) + int64(base.LongestText))
		case column.Form == Dictionary && len(base.Buffers) > 0 && rowsPerEntry*base.Len < b.Len:
			size += int64(b.Len) * int64(base.Type.Width()+base.MeasureLongestText())
		case b.Selection == nil:
			size += column.FlatSize(0, b.Len)
		default:
			size += column.flatSizeOf(b.Selection)
		}
	}
	return size
}

// MeasureLongestText returns the length of a flat vector's longest string.
func (v *Vector) MeasureLongestText() (longest int) {
	for _, view := range Values[View](v) {
		longest = max(longest, view.Len())
	}
	return longest
}

const offsetBytes = 4

// FlatSize returns the bytes that a copy of rows from to to-1 would take, without their nulls' bits.
func (v *Vector) FlatSize(from, to int) int64 {
	n := int64(to - from)
	if width, fixed := v.fixedWidth(); fixed || n == 0 {
		return n * width
	}
	switch {
	case v.Form == Constant:
		return n * v.Base.FlatSize(0, 1)
	case v.Form == Dictionary:
		return v.Base.flatSizeOf(v.Codes[from:to])
	case v.Type.Storage() == StoreList:
		return n*offsetBytes + v.Children[0].FlatSize(int(v.Offsets[from]), int(v.Offsets[to]))
	}
	size := n * int64(v.Type.Width())
	if v.Type.Storage() == StoreView {
		for _, view := range Values[View](v)[from:to] {
			size += view.outsideBytes()
		}
	}
	for _, field := range v.Children {
		size += field.FlatSize(from, to)
	}
	return size
}

// flatSizeOf is FlatSize for any rows.
func (v *Vector) flatSizeOf(rows []int32) int64 {
	n := int64(len(rows))
	if width, fixed := v.fixedWidth(); fixed || n == 0 {
		return n * width
	}
	var size int64
	switch {
	case v.Form == Constant:
		return n * v.Base.FlatSize(0, 1)
	case v.Form == Dictionary:
		var codes [256]int32
		for len(rows) > 0 {
			count := min(len(rows), len(codes))
			for i, row := range rows[:count] {
				codes[i] = v.Codes[row]
			}
			size += v.Base.flatSizeOf(codes[:count])
			rows = rows[count:]
		}
	case v.Type.Storage() == StoreView:
		size = n * int64(v.Type.Width())
		views := Values[View](v)
		for _, row := range rows {
			size += views[row].outsideBytes()
		}
	case v.Type.Storage() == StoreList:
		// A row that repeats, as after a join, is measured once.
		lastRow, lastSize := int32(-1), int64(0)
		for _, row := range rows {
			if row != lastRow {
				lastRow, lastSize = row, v.FlatSize(int(row), int(row)+1)
			}
			size += lastSize
		}
	default:
		for _, field := range v.Children {
			size += field.flatSizeOf(rows)
		}
	}
	return size
}

// fixedWidth returns the bytes of each row, if they are sure to be the same.
func (v *Vector) fixedWidth() (width int64, fixed bool) {
	if v.Base != nil {
		v = v.Base
	}
	return int64(v.Type.Width()), len(v.Buffers) == 0 && !v.Type.IsNested()
}

// outsideBytes returns what the string takes besides the view itself.
func (v View) outsideBytes() int64 { return int64(v.Len() * Bit(v.Len() > MaxInline)) }
