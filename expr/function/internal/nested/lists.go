package nested

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

// maxElements bounds the arrays that one call makes up for one batch.
const maxElements = 1 << 27

var errTooManyElements = sqlerr.New("COLLECTION_SIZE_LIMIT_EXCEEDED",
	"A function's result would have more than %d elements for one batch of rows.", maxElements)

// lists is a vector of arrays or maps, with flat elements.
type lists struct {
	offsets  []int32
	elements *columnar.Vector
}

// listsOf returns lists that have no elements but their rows', from 0.
func listsOf(a *columnar.Arena, v *columnar.Vector) lists {
	v = v.Flatten(a)
	l := lists{v.Offsets[:v.Len+1], v.Elements(a).Flatten(a)}
	return l.shifted(a, -l.offsets[0])
}

func listArg(c *kernel.Call, i int) lists { return listsOf(c.Arena, c.Args[i]) }

func (l lists) shifted(a *columnar.Arena, by int32) lists {
	if by == 0 {
		return l
	}
	offsets := columnar.Alloc[int32](a, len(l.offsets))
	for i, offset := range l.offsets {
		offsets[i] = offset + by
	}
	return lists{offsets, l.elements}
}

// listArgs returns every argument, as lists over one vector of all their elements.
func listArgs(c *kernel.Call) []lists {
	all, parts := make([]lists, len(c.Args)), c.Arena.Vectors(len(c.Args))
	at := 0
	for i := range all {
		all[i] = listArg(c, i).shifted(c.Arena, int32(at))
		parts[i] = all[i].elements
		at += parts[i].Len
	}
	elements := columnar.Concat(c.Arena, parts[0].Type, parts)
	for i := range all {
		all[i].elements = elements
	}
	return all
}

func (l lists) bounds(row int) (from, to int32) { return l.offsets[row], l.offsets[row+1] }
func (l lists) size(row int) int32              { return l.offsets[row+1] - l.offsets[row] }

// with returns the call's result: these lists with other elements.
func (l lists) with(c *kernel.Call, elements *columnar.Vector) *columnar.Vector {
	return columnar.NewList(c.Arena, c.Type, l.offsets, elements)
}

// owners returns the row of each element.
func (l lists) owners(a *columnar.Arena) []int32 {
	rows := columnar.Alloc[int32](a, int(l.offsets[len(l.offsets)-1]))
	for row := range len(l.offsets) - 1 {
		for e, to := l.bounds(row); e < to; e++ {
			rows[e] = int32(row)
		}
	}
	return rows
}

// kept returns the call's result: the lists with only the given elements, which are in order.
func (l lists) kept(c *kernel.Call, elements []int32) *columnar.Vector {
	offsets, before := columnar.Alloc[int32](c.Arena, len(l.offsets)), 0
	for i, offset := range l.offsets {
		for before < len(elements) && elements[before] < offset {
			before++
		}
		offsets[i] = int32(before)
	}
	return columnar.NewList(c.Arena, c.Type, offsets, l.elements.Take(c.Arena, elements))
}

// none, in place of an element's number, stands for null.
const none = -1

// pick returns lists of the elements of source that add appends for each row.
func pick(c *kernel.Call, source *columnar.Vector, add func(picks []int32, row int) []int32) lists {
	picks, offsets := columnar.Alloc[int32](c.Arena, min(source.Len, 16*c.Len)+c.Len)[:0], columnar.Zeros[int32](c.Arena, c.Len+1)
	for row := range c.Len {
		room := cap(picks)
		picks = add(picks, row)
		if cap(picks) > room {
			c.Arena.Charge(4 * (cap(picks) - room))
		}
		offsets[row+1] = int32(len(picks))
	}
	return lists{offsets, take(c.Arena, source, picks)}
}

// picked returns what pick does, as the call's result.
func picked(c *kernel.Call, source *columnar.Vector, add func(picks []int32, row int) []int32) *columnar.Vector {
	l := pick(c, source, add)
	return l.with(c, l.elements)
}

func appendRange(picks []int32, from, to int32) []int32 {
	for ; from < to; from++ {
		picks = append(picks, from)
	}
	return picks
}

func appendNulls(picks []int32, n int32) []int32 {
	for range n {
		picks = append(picks, none)
	}
	return picks
}

// take is Vector.Take with nulls for the picks that are none.
func take(a *columnar.Arena, source *columnar.Vector, picks []int32) *columnar.Vector {
	if !slices.Contains(picks, none) {
		return source.Take(a, picks)
	}
	present, rows, n := columnar.Alloc[int32](a, len(picks)), columnar.Alloc[int32](a, len(picks)), 0
	for i, e := range picks {
		present[n], rows[n] = e, int32(i)
		n += columnar.Bit(e != none)
	}
	return columnar.Interleave(a, source.Type, len(picks), []*columnar.Vector{source.Take(a, present[:n])}, [][]int32{rows[:n]})
}

// zipped pads each argument's lists with nulls to the longest in their row.
func zipped(c *kernel.Call) (offsets []int32, elements []*columnar.Vector) {
	all, longest := make([]lists, len(c.Args)), columnar.Zeros[int32](c.Arena, c.Len)
	for i := range all {
		all[i] = listArg(c, i)
		for row := range longest {
			longest[row] = max(longest[row], all[i].size(row))
		}
	}
	for _, l := range all {
		padded := pick(c, l.elements, func(picks []int32, row int) []int32 {
			from, to := l.bounds(row)
			return appendNulls(appendRange(picks, from, to), longest[row]-l.size(row))
		})
		offsets, elements = padded.offsets, append(elements, padded.elements)
	}
	return offsets, elements
}
