// Package coerce holds Spark's ANSI rules for which types convert to which
// without being asked to.
package coerce

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
)

// Common returns the narrowest type that all the types widen to, or nil.
func Common(types ...*columnar.Type) *columnar.Type {
	common := columnar.Void
	for _, t := range types {
		if common = wider(common, t); common == nil {
			return nil
		}
	}
	return common
}

// WithoutParsing is Common, but nil where that would take reading a string, at any depth, as another type.
func WithoutParsing(types ...*columnar.Type) *columnar.Type {
	common := Common(types...)
	if common == nil || slices.ContainsFunc(types, func(t *columnar.Type) bool { return parsesString(t, common) }) {
		return nil
	}
	return common
}

func parsesString(from, to *columnar.Type) bool {
	for i, field := range from.Fields {
		if parsesString(field.Type, to.Fields[i].Type) {
			return true
		}
	}
	return from.Kind == columnar.KindString && to.Kind != from.Kind || from.Elem != nil && parsesString(from.Elem, to.Elem)
}

func wider(a, b *columnar.Type) *columnar.Type {
	switch {
	case a.Kind == columnar.KindVoid || a.Equal(b):
		return b
	case b.Kind == columnar.KindVoid:
		return a
	case a.IsNumeric() && b.IsNumeric():
		return widerNumber(a, b)
	case a.Kind == columnar.KindString && b.Kind == columnar.KindString:
		return collatedOf(a, b)
	case a.Kind == columnar.KindString:
		return widerThanString(b)
	case b.Kind == columnar.KindString:
		return widerThanString(a)
	case a.IsDatetime() && b.IsDatetime():
		return columnar.TimestampOf(a.IsInstant() || b.IsInstant(), a.IsNanoTimestamp() || b.IsNanoTimestamp())
	case a.Kind != b.Kind:
		return nil
	case a.IsInterval():
		return columnar.Interval(min(a.From, b.From), max(a.To, b.To))
	case a.Kind == columnar.KindTime:
		return columnar.Time(max(a.Precision, b.Precision))
	case a.Kind == columnar.KindStruct:
		return widerStruct(a, b)
	}
	if elem := wider(a.Elem, b.Elem); elem != nil {
		return &columnar.Type{Kind: a.Kind, Elem: elem}
	}
	return nil
}

func widerNumber(a, b *columnar.Type) *columnar.Type {
	if a.NumericRank() > b.NumericRank() {
		a, b = b, a
	}
	switch {
	case b.IsFloating():
		return columnar.Double
	case b.IsInteger():
		return b
	}
	a = AsDecimal(a)
	whole, scale := max(a.Precision-a.Scale, b.Precision-b.Scale), max(a.Scale, b.Scale)
	scale = min(scale, columnar.MaxPrecision-whole) // whole digits matter more
	return columnar.Decimal(whole+scale, scale)
}

// collatedOf lets a plain string yield to a collated one. Two collations have no common type.
func collatedOf(a, b *columnar.Type) *columnar.Type {
	switch {
	case !a.IsCollated():
		return b
	case !b.IsCollated():
		return a
	default:
		return nil
	}
}

func widerThanString(t *columnar.Type) *columnar.Type {
	switch {
	case t.IsInteger():
		return columnar.BigInt
	case t.IsNumeric():
		return columnar.Double
	case t.IsInterval() || t.IsNested() || t.Kind == columnar.KindCalendarInterval:
		return nil
	default:
		return t
	}
}

func widerStruct(a, b *columnar.Type) *columnar.Type {
	if len(a.Fields) != len(b.Fields) {
		return nil
	}
	fields := make(columnar.Schema, len(a.Fields))
	for i, f := range a.Fields {
		fields[i] = columnar.Field{Name: f.Name, Type: wider(f.Type, b.Fields[i].Type)}
		if fields[i].Type == nil || !strings.EqualFold(f.Name, b.Fields[i].Name) {
			return nil
		}
	}
	return columnar.Struct(fields...)
}

// AsDecimal returns the decimal type that holds every value of an integer type,
// and any other type as it is.
func AsDecimal(t *columnar.Type) *columnar.Type {
	if !t.IsInteger() {
		return t
	}
	return columnar.Decimal(integerDigits[t.Kind], 0)
}

var integerDigits = map[columnar.Kind]int{columnar.KindTinyInt: 3, columnar.KindSmallInt: 5, columnar.KindInt: 10, columnar.KindBigInt: 20}

// DecimalFor returns the type that a number, string or null takes where a function expects any decimal.
func DecimalFor(t *columnar.Type) *columnar.Type {
	switch {
	case t.Kind == columnar.KindFloat:
		return columnar.Decimal(14, 7)
	case t.Kind == columnar.KindDouble:
		return columnar.Decimal(30, 15)
	case t.IsNumeric():
		return AsDecimal(t)
	default:
		return columnar.Decimal(38, 18)
	}
}

// Implicit reports whether a function that expects one type accepts another.
func Implicit(from, to *columnar.Type) bool {
	switch {
	case from.Kind == columnar.KindVoid || from.Equal(to):
		return true
	case from.Kind == columnar.KindArray && to.Kind == columnar.KindArray:
		return Implicit(from.Elem, to.Elem)
	case from.IsNested() || to.IsNested():
		return false
	default:
		return from.Kind == columnar.KindString || to.Kind == columnar.KindString || from.Kind == to.Kind ||
			from.IsNumeric() && to.IsNumeric() || from.IsDatetime() && to.IsDatetime()
	}
}

// WithNamesOf returns t with the field names of model, where both have the same shape.
func WithNamesOf(model, t *columnar.Type) *columnar.Type {
	switch {
	case t.Kind != model.Kind || len(t.Fields) != len(model.Fields):
		return t
	case t.Kind == columnar.KindArray:
		return columnar.Array(WithNamesOf(model.Elem, t.Elem))
	case t.Kind == columnar.KindStruct:
		fields := make(columnar.Schema, len(t.Fields))
		for i, field := range model.Fields {
			fields[i] = columnar.Field{Name: field.Name, Type: WithNamesOf(field.Type, t.Fields[i].Type)}
		}
		return columnar.Struct(fields...)
	}
	return t
}

// Holds reports whether a type that is not a number takes the values of a narrower one as they are: without
// parsing text, dropping digits or assuming a time zone.
func Holds(wide, narrow *columnar.Type) bool {
	switch narrow.Kind {
	case columnar.KindVoid:
		return true
	case columnar.KindString:
		return wide.Kind == columnar.KindBinary || wide.Kind == narrow.Kind && !narrow.IsCollated()
	case columnar.KindDate:
		return wide.IsTimestamp() && !wide.IsInstant()
	case columnar.KindTimestamp, columnar.KindTimestampNTZ:
		return wide.InMicros().Kind == narrow.Kind
	case columnar.KindTime:
		return wide.Kind == narrow.Kind && wide.Precision >= narrow.Precision
	default:
		return false
	}
}
