package columnar

// Concat returns the parts one after another as a flat vector. It shares the
// bytes of their long strings.
func Concat(a *Arena, t *Type, parts []*Vector) *Vector {
	if len(parts) == 1 {
		return parts[0].Flatten(a)
	}
	n := 0
	flat := a.Vectors(len(parts))
	for i, part := range parts {
		flat[i] = part.Flatten(a)
		n += part.Len
	}
	var out *Vector
	switch t.Storage() {
	case StoreList:
		out = concatLists(a, t, flat, n)
	case StoreStruct:
		out = NewStruct(a, t, n, a.Vectors(len(t.Fields)))
		for f, field := range t.Fields {
			fields := a.Vectors(len(flat))
			for i, part := range flat {
				fields[i] = part.Children[f]
			}
			out.Children[f] = Concat(a, field.Type, fields)
		}
	default:
		out = New(a, t, n)
	}
	at, width := 0, t.Width()
	for _, part := range flat {
		data := out.Data[at*width : (at+part.Len)*width]
		copy(data, part.Data)
		out.adoptBuffers(part, data)
		if part.Valid != nil && out.Valid == nil {
			out.Valid = a.AllValid(n)
		}
		out.Valid.clearNulls(at, part.Valid, part.Len)
		at += part.Len
	}
	return out
}

// adoptBuffers adds part's buffers to v's, and renumbers a copy of part's views
// to match.
func (v *Vector) adoptBuffers(part *Vector, copied []byte) {
	if len(part.Buffers) == 0 {
		return
	}
	if shift := uint64(len(v.Buffers)); shift > 0 {
		views := reinterpret[View](copied)
		for i := range views {
			if views[i].Len() > MaxInline {
				views[i].Tail += shift
			}
		}
	}
	v.Buffers = append(v.Buffers, part.Buffers...)
}

func concatLists(a *Arena, t *Type, parts []*Vector, n int) *Vector {
	offsets := Zeros[int32](a, n+1)[:1]
	elements := a.Vectors(len(parts))
	for i, part := range parts {
		offsets = appendOffsets(offsets, part)
		elements[i] = part.Elements(a)
	}
	return NewList(a, t, offsets, Concat(a, t.Elem, elements))
}

// appendOffsets continues offsets with the rows of a flat list vector.
func appendOffsets(offsets []int32, lists *Vector) []int32 {
	shift := offsets[len(offsets)-1] - lists.Offsets[0]
	checkedLen(int(shift) + int(lists.Offsets[lists.Len]))
	for _, offset := range lists.Offsets[1 : lists.Len+1] {
		offsets = append(offsets, offset+shift)
	}
	return offsets
}

// Interleave returns a flat vector of n rows in which row rows[p][i] is row i of
// parts[p]. No row may be named twice; a row that is not named is null.
func Interleave(a *Arena, t *Type, n int, parts []*Vector, rows [][]int32) *Vector {
	named, next := 0, int32(0)
	sources, distinct := Alloc[int32](a, n), a.Vectors(len(parts) + 1)[:0]
	for _, part := range parts {
		named += part.Len
	}
	if named < n {
		distinct, next = append(distinct, flatNulls(a, t, 1)), 1
		clear(sources)
	}
	for p, part := range parts {
		step := int32(1)
		if part.Form == Constant && part.Len > 0 { // whose one value serves all its rows
			part, step = part.Slice(a, 0, 1), 0
		}
		for i, target := range rows[p] {
			sources[target] = next + step*int32(i)
		}
		distinct, next = append(distinct, part), next+int32(part.Len)
	}
	return Concat(a, t, distinct).Take(a, sources)
}
