package schema

import (
	"fmt"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/variant"
)

// A composite is a type whose values the file holds as a group of leaves.
// Its conversions take flat vectors, and leave out the validity.
type composite struct {
	meaning *columnar.Type
	// disassemble is nil if new values cannot be written in the group's form.
	assemble, disassemble conversion
}

// compositeOf returns what a struct stands for, or nil if it is just a struct.
func compositeOf(e *element, node *Node, hint hint) *composite {
	if isVariant(e, hint) && variant.IsGroup(node.Type) {
		return variantOf(node)
	}
	isCalendarInterval := func(t *columnar.Type) bool { return t != nil && t.Kind == columnar.KindCalendarInterval }
	if (isCalendarInterval(hint.sparkScalar()) || isCalendarInterval(hint.stated)) && node.Type.Equal(calendarIntervalGroup) {
		return &composite{columnar.CalendarInterval, assembleCalendarIntervals, disassembleCalendarIntervals}
	}
	return nil
}

// findMeaning sets Meaning at and under n. It is the same pointer as Type where there is no composite.
func (n *Node) findMeaning() {
	n.Meaning = n.Type
	for i, child := range n.Children {
		if child.findMeaning(); child.Meaning != child.Type {
			n.Meaning = withChild(n.Meaning, i, child.Meaning)
		}
	}
	if n.composite != nil {
		n.Meaning = n.composite.meaning
	}
}

// withChild returns a copy of a nested type, in which the child vector i has another type.
func withChild(t *columnar.Type, i int, child *columnar.Type) *columnar.Type {
	changed := *t
	if t.Elem != nil {
		changed.Elem = child
	} else {
		changed.Fields = slices.Clone(t.Fields)
		changed.Fields[i].Type = child
	}
	return &changed
}

// wantedChild returns the node and the type of child vector i of a type that is n's Meaning, less some fields.
func (n *Node) wantedChild(wanted *columnar.Type, i int) (*Node, *columnar.Type) {
	if wanted.Elem != nil {
		return n.Children[0], wanted.Elem
	}
	field := wanted.Fields[i]
	if len(wanted.Fields) == len(n.Children) && n.Children[i].Name == field.Name { // names may repeat
		return n.Children[i], field.Type
	}
	return n.Child(field.Name), field.Type
}

func childCount(t *columnar.Type) int { return max(len(t.Fields), columnar.Bit(t.Elem != nil)) }

// Stored returns the type to decode for a wanted one, which is n's Meaning except that structs may lack fields.
func (n *Node) Stored(wanted *columnar.Type) *columnar.Type {
	if n.composite != nil {
		return n.Type
	}
	stored := wanted
	for i := 0; n.Meaning != n.Type && i < childCount(wanted); i++ {
		child, t := n.wantedChild(wanted, i)
		stored = withChild(stored, i, child.Stored(t))
	}
	return stored
}

// Assemble returns a vector of the [Node.Stored] type as the wanted one.
func (n *Node) Assemble(a *columnar.Arena, v *columnar.Vector, wanted *columnar.Type) (*columnar.Vector, error) {
	switch {
	case n.Meaning == n.Type:
		return v, nil
	case n.composite != nil:
		return n.convert(a, n.composite.assemble, v, wanted)
	}
	return mapChildren(a, v, wanted, func(i int, stored *columnar.Vector) (*columnar.Vector, error) {
		child, t := n.wantedChild(wanted, i)
		return child.Assemble(a, stored, t)
	})
}

// Disassemble returns values of n's Meaning as the encoder takes them: in the leaves and the units that the file stores.
func (n *Node) Disassemble(a *columnar.Arena, v *columnar.Vector) (*columnar.Vector, error) {
	switch {
	case n.composite != nil:
		return n.convert(a, n.composite.disassemble, v, n.Type)
	case n.Leaf == nil:
		return mapChildren(a, v, n.Type, func(i int, child *columnar.Vector) (*columnar.Vector, error) {
			return n.Children[i].Disassemble(a, child)
		})
	case n.Leaf.store != nil:
		return n.convert(a, n.Leaf.store, v, columnar.BigInt)
	default:
		return v, nil
	}
}

// Unwritable returns a node at or under n whose values cannot be written as the file has them, or nil.
func (n *Node) Unwritable() *Node {
	if n.Leaf != nil && n.Leaf.readOnly || n.composite != nil && n.composite.disassemble == nil {
		return n
	}
	for _, child := range n.Children {
		if found := child.Unwritable(); found != nil {
			return found
		}
	}
	return nil
}

func (n *Node) convert(a *columnar.Arena, conversion conversion, v *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
	v = v.Flatten(a)
	out, err := conversion(a, v, t)
	if err != nil {
		return nil, fmt.Errorf("column %s: %w", n.Name, err)
	}
	return out.Masked(a, v.Valid), nil
}

// mapChildren returns a nested vector under another type, with other children.
func mapChildren(a *columnar.Arena, v *columnar.Vector, t *columnar.Type, f func(int, *columnar.Vector) (*columnar.Vector, error)) (_ *columnar.Vector, err error) {
	v = v.Flatten(a)
	out := a.Vector(*v)
	out.Type, out.Frozen, out.Children = t, false, a.Vectors(childCount(t))
	for i := range out.Children {
		if out.Children[i], err = f(i, v.Children[i]); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// calendarIntervalGroup holds a calendar interval. Parquet's own INTERVAL has neither signs nor microseconds.
var calendarIntervalGroup = columnar.Struct(
	columnar.Field{Name: "months", Type: columnar.Int},
	columnar.Field{Name: "days", Type: columnar.Int},
	columnar.Field{Name: "microseconds", Type: columnar.BigInt},
)

func assembleCalendarIntervals(a *columnar.Arena, group *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
	months, days, micros := group.Children[0].Int64s(a), group.Children[1].Int64s(a), group.Children[2].Int64s(a)
	out := columnar.Alloc[decimal.Int128](a, group.Len)
	for i := range out {
		out[i] = temporal.CalendarInterval{Months: int32(months[i]), Days: int32(days[i]), Micros: micros[i]}.Bits()
	}
	return columnar.Of(a, t, out), nil
}

func disassembleCalendarIntervals(a *columnar.Arena, v *columnar.Vector, group *columnar.Type) (*columnar.Vector, error) {
	months, days, micros := columnar.Alloc[int32](a, v.Len), columnar.Alloc[int32](a, v.Len), columnar.Alloc[int64](a, v.Len)
	for i, bits := range columnar.Values[decimal.Int128](v) {
		interval := temporal.CalendarIntervalOf(bits)
		months[i], days[i], micros[i] = interval.Months, interval.Days, interval.Micros
	}
	fields := []*columnar.Vector{columnar.Of(a, columnar.Int, months), columnar.Of(a, columnar.Int, days), columnar.Of(a, columnar.BigInt, micros)}
	return columnar.NewStruct(a, group, v.Len, fields), nil
}
