package columnar

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar/temporal"
)

// A Kind is a type without its parameters.
type Kind uint8

// The kinds, each with the Go type that stores a value. Numeric kinds are in
// order of width.
const (
	KindVoid         Kind = iota // every value is null
	KindBoolean                  // bool
	KindTinyInt                  // int8
	KindSmallInt                 // int16
	KindInt                      // int32
	KindBigInt                   // int64
	KindDecimal                  // int64 up to 18 digits, else decimal.Int128
	KindFloat                    // float32
	KindDouble                   // float64
	KindString                   // View
	KindBinary                   // View
	KindDate                     // int32 days since 1970
	KindTimestamp                // int64 microseconds since 1970 in UTC
	KindTimestampNTZ             // int64 microseconds since 1970 on a wall clock
	KindYearMonth                // int32 months
	KindDayTime                  // int64 microseconds
	KindArray                    // offsets into one child
	KindMap                      // offsets into one child of struct<key, value>
	KindStruct                   // one child for each field
)

// Limits on the digits of a decimal.
const (
	MaxPrecision       = 38
	MaxNarrowPrecision = 18 // the most that an int64 stores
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
	Precision, Scale int    // of a decimal
	From, To         Unit   // of an interval
	Elem             *Type  // of an array; of a map, its struct<key, value>
	Fields           Schema // of a struct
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
	YearMonth    = Interval(Year, Month)
	DayTime      = Interval(Day, Second)
)

// CalendarInterval is the interval that mixes months, days and time. Engines and
// formats see only a struct; its units set it apart from one.
var CalendarInterval = &Type{
	Kind: KindStruct, From: Year, To: Second, Fields: Schema{{"months", Int}, {"days", Int}, {"microseconds", BigInt}},
}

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

// Array returns the type of arrays of elem.
func Array(elem *Type) *Type { return &Type{Kind: KindArray, Elem: elem} }

// Map returns the type of maps from key to value.
func Map(key, value *Type) *Type {
	return &Type{Kind: KindMap, Elem: Struct(Field{"key", key}, Field{"value", value})}
}

// Struct returns the type of records with the given fields.
func Struct(fields ...Field) *Type { return &Type{Kind: KindStruct, Fields: fields} }

// Key returns the type of a map's keys.
func (t *Type) Key() *Type { return t.Elem.Fields[0].Type }

// Value returns the type of a map's values.
func (t *Type) Value() *Type { return t.Elem.Fields[1].Type }

// IsInteger reports whether t is one of the four integer types.
func (t *Type) IsInteger() bool { return KindTinyInt <= t.Kind && t.Kind <= KindBigInt }

// IsFloating reports whether t is float or double.
func (t *Type) IsFloating() bool { return t.Kind == KindFloat || t.Kind == KindDouble }

// IsNumeric reports whether t is an integer, decimal or floating type.
func (t *Type) IsNumeric() bool { return KindTinyInt <= t.Kind && t.Kind <= KindDouble }

// IsDatetime reports whether t is a date or a timestamp.
func (t *Type) IsDatetime() bool { return KindDate <= t.Kind && t.Kind <= KindTimestampNTZ }

// IsInterval reports whether t is either interval.
func (t *Type) IsInterval() bool { return t.Kind == KindYearMonth || t.Kind == KindDayTime }

// IsNested reports whether t is an array, map or struct.
func (t *Type) IsNested() bool { return t.Kind >= KindArray }

// Contains reports whether t, or a type inside it, satisfies test.
func (t *Type) Contains(test func(*Type) bool) bool {
	return test(t) || t.Elem != nil && t.Elem.Contains(test) ||
		slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.Contains(test) })
}

// IsOrderable reports whether values of t can be compared: all but maps can.
func (t *Type) IsOrderable() bool {
	return !t.Contains(func(t *Type) bool { return t.Kind == KindMap })
}

// Equal reports whether the types are the same, field names included.
func (t *Type) Equal(u *Type) bool {
	return t == u || t.Kind == u.Kind && t.Precision == u.Precision && t.Scale == u.Scale &&
		t.From == u.From && t.To == u.To && (t.Elem == nil || t.Elem.Equal(u.Elem)) && t.Fields.Equal(u.Fields)
}

// String spells the type as Spark's simpleString does.
func (t *Type) String() string {
	switch t.Kind {
	case KindDecimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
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
		if t.Equal(CalendarInterval) {
			return "interval"
		}
		return "struct<" + t.Fields.join(":", ",") + ">"
	default:
		return kinds[t.Kind].name
	}
}

// A Field is a named column, or a member of a struct.
type Field struct {
	Name string
	Type *Type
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
