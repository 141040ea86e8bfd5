package cast

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
)

// nested converts arrays and maps element by element, and structs field by field whatever their names.
func (v conversion) nested() *kernel.Scalar {
	switch {
	case v.from.Kind != v.to.Kind || len(v.from.Fields) != len(v.to.Fields):
		return nil
	case v.from.Kind == columnar.KindStruct:
		return v.structs()
	case v.from.Kind == columnar.KindMap && v.try:
		if key := v.inner(v.from.Key(), v.to.Key()); key == nil || !key.Infallible { // a key cannot become null
			return nil
		}
	}
	element := v.inner(v.from.Elem, v.to.Elem)
	if element == nil {
		return nil
	}
	return &kernel.Scalar{Infallible: element.Infallible, Run: func(c *kernel.Call) *columnar.Vector {
		lists := c.Arg(0)
		offsets := columnar.Alloc[int32](c.Arena, c.Len+1)
		for i := range offsets {
			offsets[i] = lists.Offsets[i] - lists.Offsets[0]
		}
		return columnar.NewList(c.Arena, v.to, offsets, convertChild(c, element, lists.Elements(c.Arena), v.to.Elem))
	}}
}

func (v conversion) inner(from, to *columnar.Type) *kernel.Scalar {
	v.from, v.to = from, to
	return v.kernel()
}

func (v conversion) structs() *kernel.Scalar {
	fields, infallible := make([]*kernel.Scalar, len(v.to.Fields)), true
	for i, field := range v.to.Fields {
		if fields[i] = v.inner(v.from.Fields[i].Type, field.Type); fields[i] == nil {
			return nil
		}
		infallible = infallible && fields[i].Infallible
	}
	return &kernel.Scalar{Infallible: infallible, Run: func(c *kernel.Call) *columnar.Vector {
		children := c.Arena.Vectors(len(fields))
		for i, child := range c.Arg(0).Children {
			children[i] = convertChild(c, fields[i], child, v.to.Fields[i].Type)
		}
		return columnar.NewStruct(c.Arena, v.to, c.Len, children)
	}}
}

// convertChild runs a kernel over the rows of a child vector that are not null. Under try_cast a failure nulls only the child.
func convertChild(outer *kernel.Call, k *kernel.Scalar, child *columnar.Vector, to *columnar.Type) *columnar.Vector {
	a := outer.Arena
	if valid := child.Validity(a); valid != nil && valid.Count(child.Len) < child.Len {
		rows := valid.Indices(a, child.Len, true)
		present := convertChild(outer, k, child.Take(a, rows), to)
		return columnar.Interleave(a, to, child.Len, []*columnar.Vector{present}, [][]int32{rows})
	}
	if child.Len == 0 {
		return columnar.Nulls(a, to, 0).Flatten(a)
	}
	c := &kernel.Call{Arena: a, Args: []*columnar.Vector{child.Flatten(a)}, Len: child.Len, Type: to, Try: outer.Try}
	out := k.Run(c)
	if outer.Err == nil {
		outer.Err = c.Err
	}
	return out.Widen(a, to).Masked(a, c.Valid)
}
