package columnar

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar/temporal"
)

// Limits on the digits of a decimal.
const (
	MaxPrecision       = 38
	MaxNarrowPrecision = 18 // the most that an int64 stores
)

// Digits after the second, in a time or timestamp.
const (
	MicroPrecision = 6
	NanoPrecision  = 9
)

// A Unit is a field of an interval.
type Unit = temporal.Unit

// The units, from large to small.
const (
	Year   = temporal.Year
	Month  = temporal.Month
	Day    = temporal.Day
	Hour   = temporal.Hour
	Minute = temporal.Minute
	Second = temporal.Second
)

// A Type is one of Spark's data types. Types are immutable; compare them with
// Equal. Every type admits null.
type Type struct {
	Kind             Kind
	Precision, Scale int    // of a decimal; a time has a precision
	From, To         Unit   // of an interval
	Elem             *Type  // of an array; of a map, its struct<key, value>
	Fields           Schema // of a struct
	// Collation names the rules by which a string compares. It is empty for the usual ones, which compare bytes.
	Collation string
	// ElemID is the [Field.ID] of an array's element.
	ElemID int32
}

// The types without parameters, and the widest intervals.
var (
	Void         = &Type{Kind: KindVoid}
	Boolean      = &Type{Kind: KindBoolean}
	TinyInt      = &Type{Kind: KindTinyInt}
	SmallInt     = &Type{Kind: KindSmallInt}
	Int          = &Type{Kind: KindInt}
	BigInt       = &Type{Kind: KindBigInt}
	Float        = &Type{Kind: KindFloat}
	Double       = &Type{Kind: KindDouble}
	String       = &Type{Kind: KindString}
	Binary       = &Type{Kind: KindBinary}
	Date         = &Type{Kind: KindDate}
	Timestamp    = &Type{Kind: KindTimestamp}
	TimestampNTZ = &Type{Kind: KindTimestampNTZ}
	Variant      = &Type{Kind: KindVariant}
	YearMonth    = Interval(Year, Month)
	DayTime      = Interval(Day, Second)
)

// The timestamps of nanoseconds, which span the years 1677 to 2262.
var (
	TimestampNanos    = &Type{Kind: KindTimestampNanos}
	TimestampNTZNanos = &Type{Kind: KindTimestampNTZNanos}
)

// CalendarInterval is the interval that mixes months, days and time.
var CalendarInterval = &Type{Kind: KindCalendarInterval}

// TimestampOf returns one of the four timestamps: of instants or of a wall clock, in nanoseconds or in microseconds.
func TimestampOf(isInstant, inNanos bool) *Type {
	switch {
	case isInstant && inNanos:
		return TimestampNanos
	case isInstant:
		return Timestamp
	case inNanos:
		return TimestampNTZNanos
	default:
		return TimestampNTZ
	}
}

// Time returns the type of times of day with so many digits after the second: 0 to 6, or 9.
func Time(precision int) *Type { return &Type{Kind: KindTime, Precision: precision} }

// Decimal returns the type of numbers with precision digits, scale of them
// after the point.
func Decimal(precision, scale int) *Type {
	return &Type{Kind: KindDecimal, Precision: precision, Scale: scale}
}

// Interval returns the year-month or day-time interval that spans two units.
func Interval(from, to Unit) *Type {
	if from <= Month {
		return &Type{Kind: KindYearMonth, From: from, To: to}
	}
	return &Type{Kind: KindDayTime, From: from, To: to}
}

// CollatedString returns the type of strings that compare by a collation, whose name must be in its usual spelling: "UTF8_LCASE", "de_CI".
func CollatedString(collation string) *Type { return &Type{Kind: KindString, Collation: collation} }

// Array returns the type of arrays of elem.
func Array(elem *Type) *Type { return &Type{Kind: KindArray, Elem: elem} }

// Map returns the type of maps from key to value.
func Map(key, value *Type) *Type {
	return &Type{Kind: KindMap, Elem: Struct(Field{Name: "key", Type: key}, Field{Name: "value", Type: value})}
}

// Struct returns the type of records with the given fields.
func Struct(fields ...Field) *Type { return &Type{Kind: KindStruct, Fields: fields} }

// Key returns the type of a map's keys.
func (t *Type) Key() *Type { return t.Elem.Fields[0].Type }

// Value returns the type of a map's values.
func (t *Type) Value() *Type { return t.Elem.Fields[1].Type }

// Children returns the fields directly inside t: a struct's own, an array's "element", or a map's "key" and "value".
// The caller must not change them.
func (t *Type) Children() Schema {
	switch t.Kind {
	case KindArray:
		return Schema{{Name: "element", Type: t.Elem, ID: t.ElemID}}
	case KindMap:
		return t.Elem.Fields
	default:
		return t.Fields
	}
}

// WithChildren returns a type of t's kind with other [Type.Children]. It returns t itself unless that is nested.
func (t *Type) WithChildren(children Schema) *Type {
	switch t.Kind {
	case KindArray:
		return &Type{Kind: KindArray, Elem: children[0].Type, ElemID: children[0].ID}
	case KindMap:
		m := Map(children[0].Type, children[1].Type)
		m.Elem.Fields[0].ID, m.Elem.Fields[1].ID = children[0].ID, children[1].ID
		return m
	case KindStruct:
		return Struct(children...)
	default:
		return t
	}
}

// Contains reports whether t, or a type inside it, satisfies test.
func (t *Type) Contains(test func(*Type) bool) bool {
	return test(t) || t.Elem != nil && t.Elem.Contains(test) ||
		slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.Contains(test) })
}

// IsCollated reports whether t, or a type inside it, is a string that does not compare by its bytes.
func (t *Type) IsCollated() bool { return t.Contains(func(t *Type) bool { return t.Collation != "" }) }

// Equal reports whether the types are the same, field names included.
func (t *Type) Equal(u *Type) bool {
	return t == u || t.Kind == u.Kind && t.Precision == u.Precision && t.Scale == u.Scale &&
		t.From == u.From && t.To == u.To && t.Collation == u.Collation &&
		(t.Elem == nil || t.Elem.Equal(u.Elem)) && t.Fields.Equal(u.Fields)
}

// String spells the type as Spark's simpleString does.
func (t *Type) String() string {
	switch t.Kind {
	case KindDecimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case KindString:
		if t.Collation != "" {
			return "string collate " + t.Collation
		}
		return "string"
	case KindTime:
		return fmt.Sprintf("time(%d)", t.Precision)
	case KindYearMonth, KindDayTime:
		if t.From == t.To {
			return "interval " + t.From.String()
		}
		return "interval " + t.From.String() + " to " + t.To.String()
	case KindArray:
		return "array<" + t.Elem.String() + ">"
	case KindMap:
		return "map<" + t.Key().String() + "," + t.Value().String() + ">"
	case KindStruct:
		return "struct<" + t.Fields.join(":", ",") + ">"
	default:
		return kinds[t.Kind].name
	}
}

// A Field is a named column, or a member of a struct.
type Field struct {
	Name string
	Type *Type
	// ID is the number by which Parquet files and table formats know the field whatever its name, or 0 for none.
	// Equal ignores it.
	ID int32
}

// A Schema lists the columns of a table or the fields of a struct.
type Schema []Field

// Equal reports whether the schemas have the same names and types in order.
func (s Schema) Equal(other Schema) bool {
	return slices.EqualFunc(s, other, func(a, b Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) })
}

// Index returns the position of the field with exactly this name, or -1.
func (s Schema) Index(name string) int {
	return slices.IndexFunc(s, func(f Field) bool { return f.Name == name })
}

// Names returns the names of the columns.
func (s Schema) Names() []string {
	names := make([]string, len(s))
	for i, f := range s {
		names[i] = f.Name
	}
	return names
}

// Types returns the fields' types.
func (s Schema) Types() []*Type {
	types := make([]*Type, len(s))
	for i, f := range s {
		types[i] = f.Type
	}
	return types
}

// String lists the fields: "id bigint, name string".
func (s Schema) String() string { return s.join(" ", ", ") }

func (s Schema) join(afterName, betweenFields string) string {
	parts := make([]string, len(s))
	for i, f := range s {
		parts[i] = f.Name + afterName + f.Type.String()
	}
	return strings.Join(parts, betweenFields)
}
