package cast

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/variant"
	"github.com/glintdf/glint/sqlerr"
)

// ToVariant returns the kernel that converts a type to variant, or nil if it cannot. A cast makes no objects.
func ToVariant(from *columnar.Type, allowObjects bool) *kernel.Scalar {
	if !variant.CanHold(from, allowObjects) {
		return nil
	}
	return &kernel.Scalar{Infallible: !allowObjects, Run: func(c *kernel.Call) *columnar.Vector {
		out, builder := c.TextResult(), variant.NewBuilder()
		for row := range c.Len {
			encoded, err := builder.FromRow(c.Args[0], row)
			if err != nil {
				c.Fail(row, sqlerr.New("VARIANT_DUPLICATE_KEY", "The value cannot be a variant: %w.", err))
				continue
			}
			out.SetBytes(row, encoded)
		}
		return out.Vector()
	}}
}

func (v conversion) fromVariant() *kernel.Scalar {
	if !isVariantTarget(v.to) {
		return nil
	}
	return &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		values := make([]variant.Value, c.Len)
		for row := range values {
			values[row] = variant.At(c.Args[0], row)
		}
		return variantReader{c, v.zone, v.try}.read(values, v.to)
	}}
}

func isVariantTarget(t *columnar.Type) bool {
	return !t.Contains(func(t *columnar.Type) bool {
		return t.IsInterval() || t.Kind == columnar.KindCalendarInterval || t.Kind == columnar.KindVoid ||
			t.Kind == columnar.KindMap && t.Key().Kind != columnar.KindString
	})
}

// VariantPart returns the call that casts the part of a variant at a path. A bad path is an error even with try.
func VariantPart(s *function.Site, source, path expr.Expr, to *columnar.Type, try bool) expr.Expr {
	if !isVariantTarget(to) {
		return s.Fail(sqlerr.DatatypeMismatch, "Cannot cast %s from VARIANT to %s.", source, sqlName(to))
	}
	zone := temporal.ZoneOf(s.Zone)
	call := s.Apply(to, &kernel.Scalar{New: func() kernel.Func {
		var values []variant.Value
		return func(c *kernel.Call) *columnar.Vector {
			values = kernel.Resized(values, c.Len)
			defer clear(values) // lest they keep the batch's memory
			if c.Err = follow(c, values); c.Err != nil {
				return nil
			}
			return variantReader{c, zone, try}.read(values, to)
		}
	}}, source, path)
	call.Name = "variant_get"
	if try {
		call.Name = "try_variant_get"
	}
	return call
}

// follow sets each row's value to the part of its variant at its path.
func follow(c *kernel.Call, values []variant.Value) error {
	var path variant.Path
	sources, pathVaries := c.Texts(0), !c.IsConstant(1)
	for row := range values {
		if row == 0 || pathVaries {
			var ok bool
			if path, ok = variant.ParsePath(c.Args[1].Text(row)); !ok {
				return sqlerr.New("INVALID_VARIANT_GET_PATH", "'%.100s' is not a path such as $.name, $['name'] or $[0].", c.Args[1].Text(row))
			}
		}
		values[row] = path.Follow(variant.Of(sources.At(row)))
	}
	return nil
}

// A variantReader converts the variants of one batch. With try, only the innermost value that fails becomes null.
type variantReader struct {
	call *kernel.Call
	zone *temporal.Zone
	try  bool
}

func (r variantReader) fail(v variant.Value, to *columnar.Type) {
	if !r.try && !r.call.Try && r.call.Err == nil {
		r.call.Err = sqlerr.New("INVALID_VARIANT_CAST", "The variant %.100s cannot be cast to %s. Use try_variant_get or try_cast to get NULL instead.",
			display.AppendVariant(nil, v, r.zone), sqlName(to))
	}
}

func (r variantReader) read(values []variant.Value, to *columnar.Type) *columnar.Vector {
	switch to.Kind {
	case columnar.KindVariant:
		return r.variants(values)
	case columnar.KindStruct:
		return r.structs(values, to)
	case columnar.KindArray, columnar.KindMap:
		return r.lists(values, to)
	default:
	}
	if out := r.unconverted(values, to); out != nil {
		return out
	}
	return r.scalars(values, to)
}

// unconverted returns nil unless the type is one of JSON's own, and all the values suit it without a cast.
func (r variantReader) unconverted(values []variant.Value, to *columnar.Type) *columnar.Vector {
	a := r.call.Arena
	switch to.Kind {
	case columnar.KindBigInt:
		return readNumbers(a, values, to, variant.Value.AsInt64)
	case columnar.KindDouble:
		return readNumbers(a, values, to, variant.Value.AsFloat64)
	case columnar.KindString:
		out, valid := columnar.NewTextWriter(a, to, len(values)), a.AllValid(len(values))
		for row, v := range values {
			if v.IsMissing() || v.IsNull() {
				valid.Clear(row)
			} else if text, ok := v.AsString(); ok {
				out.Set(row, text)
			} else {
				return nil
			}
		}
		return out.Vector().Masked(a, valid)
	default:
		return nil
	}
}

func readNumbers[T int64 | float64](a *columnar.Arena, values []variant.Value, to *columnar.Type, as func(variant.Value) (T, bool)) *columnar.Vector {
	out, valid := columnar.Zeros[T](a, len(values)), a.AllValid(len(values))
	for row, v := range values {
		var ok bool
		if v.IsMissing() || v.IsNull() {
			valid.Clear(row)
		} else if out[row], ok = as(v); !ok {
			return nil
		}
	}
	return columnar.Of(a, to, out).Masked(a, valid)
}

func (r variantReader) variants(values []variant.Value) *columnar.Vector {
	a := r.call.Arena
	out, valid := columnar.NewTextWriter(a, columnar.Variant, len(values)), a.AllValid(len(values))
	var encoded []byte
	for row, v := range values {
		if v.IsMissing() {
			valid.Clear(row)
			continue
		}
		encoded = v.AppendEncoded(encoded[:0])
		out.SetBytes(row, encoded)
	}
	return out.Vector().Masked(a, valid)
}

// shaped returns which values are arrays, for an array, or otherwise objects. Of the rest, all but nulls fail.
func (r variantReader) shaped(values []variant.Value, to *columnar.Type) columnar.Bitmap {
	valid := r.call.Arena.AllValid(len(values))
	for row, v := range values {
		if to.Kind == columnar.KindArray && v.IsArray() || to.Kind != columnar.KindArray && v.IsObject() {
			continue
		}
		if valid.Clear(row); !v.IsMissing() && !v.IsNull() {
			r.fail(v, to)
		}
	}
	return valid
}

func (r variantReader) structs(values []variant.Value, to *columnar.Type) *columnar.Vector {
	a, valid := r.call.Arena, r.shaped(values, to)
	fields, members := a.Vectors(len(to.Fields)), make([]variant.Value, len(values))
	for i, field := range to.Fields {
		for row, v := range values {
			members[row] = v.Field(field.Name)
		}
		fields[i] = r.read(members, field.Type)
	}
	return columnar.NewStruct(a, to, len(values), fields).Masked(a, valid)
}

func (r variantReader) lists(values []variant.Value, to *columnar.Type) *columnar.Vector {
	a, valid, isMap := r.call.Arena, r.shaped(values, to), to.Kind == columnar.KindMap
	offsets, keys := columnar.Zeros[int32](a, len(values)+1), columnar.NewBuilder(columnar.String)
	var inside []variant.Value
	for row, v := range values {
		if valid.Get(row) {
			items := v.Items()
			for i := range items.Len {
				if inside = append(inside, items.Value(i)); isMap {
					keys.AppendText(items.Name(i))
				}
			}
		}
		offsets[row+1] = int32(len(inside))
	}
	if !isMap {
		return columnar.NewList(a, to, offsets, r.read(inside, to.Elem)).Masked(a, valid)
	}
	entries := columnar.NewStruct(a, to.Elem, len(inside), []*columnar.Vector{keys.Vector(a).As(a, to.Key()), r.read(inside, to.Value())})
	return columnar.NewList(a, to, offsets, entries).Masked(a, valid)
}

// A typedGroup is the rows whose variants hold one type.
type typedGroup struct {
	values *columnar.Builder
	rows   []int32
}

// scalars gathers the values of each type, and gives each group to the ordinary cast from that type.
func (r variantReader) scalars(values []variant.Value, to *columnar.Type) *columnar.Vector {
	a := r.call.Arena
	groups := r.groupByType(values, to)
	parts, rows := a.Vectors(len(groups)), make([][]int32, len(groups))
	for i, group := range groups {
		from := group.values.Vector(a)
		parts[i], rows[i] = columnar.Nulls(a, to, from.Len), group.rows
		if k := (conversion{from: from.Type, to: to, zone: r.zone, try: true}).kernel(); k != nil {
			parts[i] = convertChild(&kernel.Call{Arena: a, Try: true}, k, from, to)
		}
		if valid := parts[i].Validity(a); valid != nil {
			r.fail(values[group.rows[valid.Indices(a, from.Len, false)[0]]], to)
		}
	}
	if len(groups) == 1 && len(rows[0]) == len(values) {
		return parts[0]
	}
	return columnar.Interleave(a, to, len(values), parts, rows)
}

func (r variantReader) groupByType(values []variant.Value, to *columnar.Type) (groups []*typedGroup) {
	var group *typedGroup
	var text []byte
	for row, v := range values {
		t := v.Type()
		asJSON := t == columnar.Variant && to.Kind == columnar.KindString
		switch {
		case t == columnar.Void:
			continue
		case asJSON:
			t = columnar.String
		case t == columnar.Variant:
			r.fail(v, to)
			continue
		}
		if group == nil || group.values.Type() != t {
			group, groups = r.groupOf(groups, t, len(values)-row)
		}
		if group.rows = append(group.rows, int32(row)); asJSON {
			text = display.AppendVariant(text[:0], v, r.zone)
			group.values.AppendText(columnar.AsText(text))
		} else {
			v.AppendTo(group.values)
		}
	}
	return groups
}

// groupOf finds or adds the group of a type. The first group makes room for all the rows that are left.
func (r variantReader) groupOf(groups []*typedGroup, t *columnar.Type, rowsLeft int) (*typedGroup, []*typedGroup) {
	for _, group := range groups {
		if group.values.Type() == t {
			return group, groups
		}
	}
	group := &typedGroup{values: columnar.NewBuilder(t)}
	if len(groups) == 0 {
		group.values.Grow(rowsLeft)
		group.rows = columnar.Alloc[int32](r.call.Arena, rowsLeft)[:0]
	}
	return group, append(groups, group)
}
