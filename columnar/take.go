package columnar

import (
	"github.com/glintdf/glint/internal/simd"
)

// Take returns the given rows of v, in v's form. Rows may repeat.
func (v *Vector) Take(a *Arena, rows []int32) *Vector {
	switch v.Form {
	case Constant:
		return v.Repeat(a, 0, len(rows))
	case Dictionary:
		return NewDictionary(a, v.Base, Gather(a, v.Codes, rows))
	default:
	}
	var out *Vector
	switch v.Type.Storage() {
	case StoreList:
		out = v.takeLists(a, rows)
	case StoreStruct:
		out = NewStruct(a, v.Type, len(rows), a.Vectors(len(v.Children)))
		for i, field := range v.Children {
			out.Children[i] = field.Take(a, rows)
		}
	default:
		out = New(a, v.Type, len(rows))
		out.Buffers = v.Buffers
		gatherData(out.Data, v.Data, v.Type.Width(), rows)
	}
	out.Valid = v.Valid.take(a, rows)
	return out
}

// Gather returns values[row] for each of rows.
func Gather[T Fixed](a *Arena, values []T, rows []int32) []T {
	out := Alloc[T](a, len(rows))
	simd.Gather(out, values, rows)
	return out
}

func gatherData(dst, src []byte, width int, rows []int32) {
	switch width {
	case 1:
		simd.Gather(dst, src, rows)
	case 2:
		simd.Gather(reinterpret[int16](dst), reinterpret[int16](src), rows)
	case 4:
		simd.Gather(reinterpret[int32](dst), reinterpret[int32](src), rows)
	case 8:
		simd.Gather(reinterpret[int64](dst), reinterpret[int64](src), rows)
	default:
		simd.Gather(reinterpret[View](dst), reinterpret[View](src), rows)
	}
}

func (v *Vector) takeLists(a *Arena, rows []int32) *Vector {
	offsets := Alloc[int32](a, len(rows)+1)
	offsets[0] = 0
	total := 0
	for i, row := range rows {
		total += int(v.Offsets[row+1] - v.Offsets[row])
		offsets[i+1] = int32(total)
	}
	elements := Alloc[int32](a, checkedLen(total))[:0]
	for _, row := range rows {
		for element := v.Offsets[row]; element < v.Offsets[row+1]; element++ {
			elements = append(elements, element)
		}
	}
	return NewList(a, v.Type, offsets, v.Children[0].Take(a, elements))
}

// checkedLen guards the 32-bit offsets of lists against wrapping around.
func checkedLen(elements int) int {
	if elements != int(int32(elements)) {
		panic("columnar: more than 2^31 list elements in one vector")
	}
	return elements
}

// Flatten returns v in flat form. Its children stay in whatever form they have.
func (v *Vector) Flatten(a *Arena) *Vector {
	switch v.Form {
	case Constant:
		return v.Base.Take(a, Zeros[int32](a, v.Len))
	case Dictionary:
		return v.Base.Take(a, v.Codes)
	default:
		return v
	}
}

// Slice returns rows from to to-1, sharing v's memory.
func (v *Vector) Slice(a *Arena, from, to int) *Vector {
	if from == 0 && to == v.Len {
		return v
	}
	out := v.alias(a)
	out.Len = to - from
	out.Valid = v.Valid.Slice(a, from, to)
	switch {
	case v.Form == Constant:
	case v.Form == Dictionary:
		out.Codes = v.Codes[from:to]
	case v.Type.Storage() == StoreList:
		out.Offsets = v.Offsets[from : to+1]
	case v.Type.Storage() == StoreStruct:
		out.Children = a.Vectors(len(v.Children))
		for i, field := range v.Children {
			out.Children[i] = field.Slice(a, from, to)
		}
	default:
		out.Data = v.Data[from*v.Type.Width() : to*v.Type.Width()]
	}
	return out
}

// Elements returns the elements that a flat array or map vector spans, without
// those that lie before Offsets[0] or after the last offset.
func (v *Vector) Elements(a *Arena) *Vector {
	return v.Children[0].Slice(a, int(v.Offsets[0]), int(v.Offsets[v.Len]))
}

// TakeAll returns the given rows of each vector.
func TakeAll(a *Arena, vectors []*Vector, rows []int32) []*Vector {
	taken := a.Vectors(len(vectors))
	for i, v := range vectors {
		taken[i] = v.Take(a, rows)
	}
	return taken
}
