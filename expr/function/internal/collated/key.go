package collated

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/collation"
)

// key returns a value that compares by its bytes as e does by its collations: each collated string becomes its key.
func key(s *function.Site, e expr.Expr) expr.Expr {
	if !e.Type().IsCollated() {
		return e
	}
	collations := map[string]collation.Collation{}
	t := collation.MapStrings(e.Type(), func(t *columnar.Type) *columnar.Type {
		if !t.IsCollated() {
			return t
		}
		c, err := collation.Of(t)
		if err != nil {
			s.Refuse(err)
		}
		collations[t.Collation] = c
		return columnar.Binary
	})
	call := s.Apply(t, &kernel.Scalar{Infallible: true, New: func() kernel.Func {
		k := keyers{}
		for name, c := range collations {
			k[name] = c.NewKeyer()
		}
		return func(c *kernel.Call) *columnar.Vector { return k.keys(c.Arena, c.Args[0], e.Type(), t) }
	}}, e)
	call.Name = "collation_key"
	return call
}

// keyers are those of one worker, by the names of their collations.
type keyers map[string]*collation.Keyer

func (k keyers) keys(a *columnar.Arena, v *columnar.Vector, from, to *columnar.Type) *columnar.Vector {
	if !from.IsCollated() {
		return v
	}
	v = v.Flatten(a)
	if !from.IsNested() {
		out, keyer := columnar.NewTextWriter(a, to, v.Len), k[from.Collation]
		var key []byte
		for row := range v.Len {
			key = keyer.AppendKey(key[:0], v.Text(row))
			out.SetBytes(row, key)
		}
		return out.Vector().Masked(a, v.Valid)
	}
	if from.Elem != nil {
		offsets := columnar.Alloc[int32](a, v.Len+1)
		for i := range offsets {
			offsets[i] = v.Offsets[i] - v.Offsets[0]
		}
		return columnar.NewList(a, to, offsets, k.keys(a, v.Elements(a), from.Elem, to.Elem)).Masked(a, v.Valid)
	}
	fields := a.Vectors(len(v.Children))
	for i, field := range v.Children {
		fields[i] = k.keys(a, field, from.Fields[i].Type, to.Fields[i].Type)
	}
	return columnar.NewStruct(a, to, v.Len, fields).Masked(a, v.Valid)
}

// originals returns the elements of an array that have the given keys, which are some of its own keys in their order.
func originals(s *function.Site, array, keys expr.Expr) expr.Expr {
	call := s.Apply(array.Type(), &kernel.Scalar{Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
		out := columnar.NewBuilder(c.Type)
		for row := range c.Len {
			values, value, _ := c.Args[0].List(row)
			own, at, end := c.Args[1].List(row)
			for wanted, next, last := c.Args[2].List(row); next < last && at < end; at, value = at+1, value+1 {
				if columnar.Compare(own, at, wanted, next) == 0 {
					out.Child(0).AppendRow(values, value)
					next++
				}
			}
			out.EndRow()
		}
		return out.Vector(c.Arena)
	}}, array, key(s, array), keys)
	call.Name = "with_collation_keys"
	return call
}
