package cache

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// A likeness compares unresolved plans field by field, leaving out where in the
// program or the text they came from. It holds the pairs already taken up, since
// plans share their subplans.
type likeness map[[2]unsafe.Pointer]bool

var (
	originType = reflect.TypeFor[*sqlerr.Origin]()
	// Nodes of these types hold data or tables, and are alike only to themselves.
	opaqueTypes = []reflect.Type{reflect.TypeFor[*logical.Scan](), reflect.TypeFor[*logical.Values]()}
)

func (seen likeness) alike(x, y reflect.Value) bool {
	if !x.IsValid() || !y.IsValid() || x.Type() != y.Type() {
		return !x.IsValid() && !y.IsValid()
	}
	all := func(n int, part func(reflect.Value, int) reflect.Value) bool {
		for i := range n {
			if !seen.alike(part(x, i), part(y, i)) {
				return false
			}
		}
		return true
	}
	switch x.Kind() {
	case reflect.Pointer:
		pair := [2]unsafe.Pointer{x.UnsafePointer(), y.UnsafePointer()}
		if pair[0] == pair[1] || x.Type() == originType || seen[pair] {
			return true
		}
		seen[pair] = true
		return !slices.Contains(opaqueTypes, x.Type()) && seen.alike(x.Elem(), y.Elem())
	case reflect.Interface:
		return seen.alike(x.Elem(), y.Elem())
	case reflect.Struct:
		return all(x.NumField(), reflect.Value.Field)
	case reflect.Slice, reflect.Array:
		return x.Len() == y.Len() && all(x.Len(), reflect.Value.Index)
	case reflect.Map:
		return x.Len() == y.Len() && !slices.ContainsFunc(x.MapKeys(), func(key reflect.Value) bool {
			return !seen.alike(x.MapIndex(key), y.MapIndex(key))
		})
	case reflect.Func:
		return x.IsNil() && y.IsNil()
	default:
		return x.Equal(y)
	}
}
