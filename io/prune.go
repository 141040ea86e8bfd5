package io

import "github.com/glintdf/glint/columnar"

// Prune returns v as the type that a Request asks for, which may lack some of v's struct fields. It serves tables
// that hold whole values anyway.
func Prune(a *columnar.Arena, v *columnar.Vector, to *columnar.Type) *columnar.Vector {
	if v.Type.Equal(to) {
		return v
	}
	out := a.Vector(*v)
	out.Type, out.Frozen = to, false
	switch {
	case v.Base != nil:
		out.Base = Prune(a, v.Base, to)
	case to.Elem != nil:
		out.Children = []*columnar.Vector{Prune(a, v.Children[0], to.Elem)}
	default:
		out.Children = a.Vectors(len(to.Fields))
		for i, f := range to.Fields {
			out.Children[i] = Prune(a, v.Children[v.Type.Fields.Index(f.Name)], f.Type)
		}
	}
	return out
}
