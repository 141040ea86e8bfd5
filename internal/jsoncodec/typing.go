package jsoncodec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
)

// Schema returns the columns of records with this shape, in the order in which they first appear.
// It adds to decisions the types that the values' kinds alone do not explain.
func (s *Shape) Schema(options Options, decisions *textcodec.Decisions) columnar.Schema {
	order := func(a, b *Shape) int { return slices.Compare(a.first[:], b.first[:]) }
	return typing{Options: options, order: order, decisions: decisions}.fields(s, "")
}

// InferText returns the type of one JSON value as schema_of_json does, with fields sorted by name.
func InferText(text string, options Options) (*columnar.Type, error) {
	s := newScanner(options.Syntax)
	s.learnAll()
	s.reset([]byte(text))
	if s.skipSpace(0) < len(text) && s.scan(0, wholeRecord) == failed {
		return nil, textcodec.Fault{Cause: s.fault}.Error(text)
	}
	rules := typing{Options: options, order: func(a, b *Shape) int { return cmp.Compare(a.name, b.name) }, asSpark: true}
	switch t := rules.typeOf(s.root.shape(), ""); {
	case t != nil:
		return t, nil
	case s.root.seen.has(textcodec.Array):
		return columnar.Array(columnar.Struct()), nil
	case s.root.seen.has(textcodec.Object):
		return columnar.Struct(), nil
	}
	return columnar.String, nil
}

// typing turns shapes into types.
type typing struct {
	Options
	order func(a, b *Shape) int
	// asSpark drops a field that only ever holds {}, rounds numbers to doubles and finds no maps.
	asSpark   bool
	decisions *textcodec.Decisions // or nil
}

func (r typing) fields(n *Shape, prefix string) columnar.Schema {
	var fields columnar.Schema
	for _, member := range slices.SortedFunc(maps.Values(n.members), r.order) {
		if t := r.typeOf(member, prefix+member.name); t != nil {
			fields = append(fields, columnar.Field{Name: member.name, Type: t})
		}
	}
	return fields
}

func (r typing) decide(path string, t *columnar.Type, reason string) *columnar.Type {
	if r.decisions != nil && t != nil {
		r.decisions.Add("column "+path, t, reason)
	}
	return t
}

const (
	objectKind kindSet = 1 << textcodec.Object
	arrayKind  kindSet = 1 << textcodec.Array
)

// kinds returns those of the values that are not null. Some languages write an empty object as [], or an empty array as {}.
func (s *Shape) kinds() kindSet {
	seen := s.seen &^ (1 << textcodec.Null)
	switch {
	case seen == objectKind|arrayKind && s.element == nil && len(s.members) > 0:
		return objectKind
	case seen == objectKind|arrayKind && s.element != nil && len(s.members) == 0:
		return arrayKind
	case seen&numberKinds != 0 && !s.hasText: // NaN and the infinities are written as strings
		return seen &^ (1 << textcodec.Plain)
	}
	return seen
}

// typeOf returns nil for a field that is to be dropped.
func (r typing) typeOf(n *Shape, path string) *columnar.Type {
	var seen kindSet
	if n != nil {
		if seen = n.kinds(); r.asSpark {
			seen = n.seen &^ (1 << textcodec.Null)
		}
	}
	switch {
	case seen == 0 && r.DropFieldIfAllNull:
		return nil
	case seen == objectKind:
		return r.objectType(n, path)
	case seen == arrayKind:
		if element := r.typeOf(n.element, path+"[]"); element != nil {
			return columnar.Array(element)
		}
		return nil
	case seen == 0:
		return r.decide(path, columnar.String, "it has no values")
	case r.PrimitivesAsString, seen&^textKinds == 0:
		return columnar.String
	case seen == 1<<textcodec.Boolean:
		return columnar.Boolean
	case seen&^numberKinds == 0:
		return r.numberType(n, path)
	}
	return r.decide(path, columnar.String, "its values are of different kinds, so each keeps its JSON text")
}

func (r typing) objectType(n *Shape, path string) *columnar.Type {
	if values := n.mapValues(); values != nil && (!r.asSpark || n.others != nil) {
		t := columnar.Map(columnar.String, cmp.Or(r.typeOf(values, path+"[]"), columnar.String))
		return r.decide(path, t, fmt.Sprintf("its keys look like data: there are at least %d", len(n.members)))
	}
	if fields := r.fields(n, path+"."); len(fields) > 0 {
		return columnar.Struct(fields...)
	}
	if r.asSpark || r.DropFieldIfAllNull {
		return nil
	}
	return r.decide(path, columnar.String, "it has only empty objects")
}

// mapValues returns the shape of all the members together if their keys are data, and otherwise nil. They are if there
// are too many for a struct, or if there are many, each object has few of them, and their values are of one kind.
func (s *Shape) mapValues() *Shape {
	if s.others == nil && len(s.members) <= manyKeys {
		return nil
	}
	values := new(Shape)
	for _, member := range s.members {
		values.merge(member, int(member.first[0]))
	}
	if s.others != nil {
		values.merge(s.others, int(s.others.first[0]))
		return values
	}
	const sparseness = 10
	kinds := values.kinds()
	oneKind := kinds&^numberKinds == 0 || kinds&^textKinds == 0 || kinds&(kinds-1) == 0
	if oneKind && sparseness*values.values < s.objects*int64(len(s.members)) {
		return values
	}
	return nil
}

func (r typing) numberType(n *Shape, path string) *columnar.Type {
	const bigIntDigits = 20 // as Spark counts them
	digits := n.digits
	digits.BeyondInt = true
	digits.Fraction = n.seen.has(textcodec.Fraction)
	digits.Exponent = digits.Exponent || n.seen.has(textcodec.Plain)
	integral := !digits.Fraction && !digits.Exponent
	if r.asSpark && !integral {
		return columnar.Double
	}
	if integral {
		digits.Whole = max(digits.Whole, bigIntDigits)
	}
	t := digits.Type()
	if t.Kind == columnar.KindDecimal || t.Kind == columnar.KindString {
		r.decide(path, t, "a bigint or a double would change some of its numbers")
	}
	return t
}
