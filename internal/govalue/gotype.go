package govalue

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"encoding"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/sqlerr"
)

var (
	timeType        = reflect.TypeFor[time.Time]()
	durationType    = reflect.TypeFor[time.Duration]()
	numberType      = reflect.TypeFor[decimal.Number]()
	calendarType    = reflect.TypeFor[temporal.CalendarInterval]()
	anyType         = reflect.TypeFor[any]()
	scannerType     = reflect.TypeFor[sql.Scanner]()
	valuerType      = reflect.TypeFor[driver.Valuer]()
	marshalerType   = reflect.TypeFor[encoding.TextMarshaler]()
	unmarshalerType = reflect.TypeFor[encoding.TextUnmarshaler]()
)

func unsupported(format string, args ...any) error {
	return sqlerr.New("ENCODER_NOT_FOUND", format, args...)
}

// isNullable reports whether t is sql.Null or one of its kin: a value, then a field Valid.
func isNullable(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.PkgPath() == "database/sql" && strings.HasPrefix(t.Name(), "Null")
}

// isLikeNullable reports whether t is another package's sql.Null, such as pgtype.Int8 or uuid.NullUUID. It comes back
// through its own Scan.
func isLikeNullable(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(0).IsExported() &&
		t.Field(1).Name == "Valid" && t.Field(1).Type.Kind() == reflect.Bool && implements(t, valuerType)
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

func implements(t reflect.Type, interfaces ...reflect.Type) bool {
	return slices.ContainsFunc(interfaces, reflect.PointerTo(t).Implements)
}

// HoldsNull reports whether t has a value that stands for null and for nothing else.
func HoldsNull(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface || isNullable(t)
}

// OmittedField names a field, at any depth of t, that would not survive encoding, if there is one.
func OmittedField(t reflect.Type) string { return omittedField(t, map[reflect.Type]bool{}) }

func omittedField(t reflect.Type, seen map[reflect.Type]bool) (name string) {
	if seen[t] {
		return ""
	}
	seen[t] = true
	switch kind := t.Kind(); {
	case kind == reflect.Map:
		return cmp.Or(omittedField(t.Key(), seen), omittedField(t.Elem(), seen))
	case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Array:
		return omittedField(t.Elem(), seen)
	case IsRecord(t) || isNullable(t):
		for f := range t.Fields() {
			if tag, _ := tagOf(f); !f.IsExported() || tag == "-" {
				return f.Name
			}
			name = cmp.Or(name, omittedField(f.Type, seen))
		}
	}
	return name
}

// IsRecord reports whether t is a struct, or a pointer to one, that stands for several columns and not for one value.
func IsRecord(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || t == timeType || t == numberType || t == calendarType || isNullable(t) {
		return false
	}
	// A struct that embeds a time.Time beside other fields inherits its methods, and is a record all the same.
	return len(fieldsOf(t)) > 1 || !implements(t, scannerType, valuerType, marshalerType, unmarshalerType)
}

// A field is one exported field of a struct, or of a struct embedded in it.
type field struct {
	name   string // of the column
	option string // the column's type, if the tag gives one
	typ    reflect.Type
	offset uintptr
	depth  int
}

// tagOf returns the tag that names a field's column, and whether it is Glint's own.
func tagOf(f reflect.StructField) (tag string, own bool) {
	if tag, own = f.Tag.Lookup("glint"); own {
		return tag, true
	}
	return cmp.Or(f.Tag.Get("json"), f.Tag.Get("parquet")), false
}

// fieldsOf lists a struct's columns. A tag of "-" leaves one out.
func fieldsOf(t reflect.Type) []field {
	var fields []field
	for f := range t.Fields() {
		tag, own := tagOf(f)
		name, option, _ := strings.Cut(tag, ",")
		if !own {
			option = ""
		}
		switch {
		case tag == "-":
		case f.Anonymous && name == "" && f.Type.Kind() == reflect.Struct && IsRecord(f.Type):
			for _, inner := range fieldsOf(f.Type) {
				inner.offset += f.Offset
				inner.depth++
				fields = append(fields, inner)
			}
		case f.IsExported():
			fields = append(fields, field{name: cmp.Or(name, f.Name), option: option, typ: f.Type, offset: f.Offset})
		}
	}
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
		return f.depth > 0 && slices.ContainsFunc(fields, func(g field) bool { return g.name == f.name && g.depth < f.depth })
	})
}

// find returns the position of the column for a field: the one with its name, else the one that differs from it
// only in case, else only in case and separators.
func (f field) find(schema columnar.Schema) (int, error) {
	exact := func(name string) string { return name }
	loose := func(name string) string { return separators.Replace(strings.ToLower(name)) }
	for _, key := range []func(string) string{exact, strings.ToLower, loose} {
		want := key(f.name)
		matches := func(c columnar.Field) bool { return key(c.Name) == want }
		if i := slices.IndexFunc(schema, matches); i >= 0 {
			if slices.ContainsFunc(schema[i+1:], matches) {
				return 0, sqlerr.New(sqlerr.AmbiguousReference, "The field `%s` matches several of the columns %s.", f.name, schema)
			}
			return i, nil
		}
	}
	return 0, sqlerr.New(sqlerr.UnresolvedColumn, "There is no column for the field `%s`.%s", f.name, sqlerr.Suggest(f.name, schema.Names()))
}

var separators = strings.NewReplacer("_", "", " ", "", "-", "")

// natural returns the Go type that holds values of t when a program asks for any.
func natural(t *columnar.Type) reflect.Type {
	if t.Kind == columnar.KindMap && t.Key().Kind == columnar.KindString {
		return reflect.TypeFor[map[string]any]()
	}
	return naturalTypes[t.Kind]
}

var naturalTypes = [columnar.KindCount]reflect.Type{
	columnar.KindVoid:         reflect.TypeFor[bool](),
	columnar.KindBoolean:      reflect.TypeFor[bool](),
	columnar.KindTinyInt:      reflect.TypeFor[int8](),
	columnar.KindSmallInt:     reflect.TypeFor[int16](),
	columnar.KindInt:          reflect.TypeFor[int32](),
	columnar.KindBigInt:       reflect.TypeFor[int64](),
	columnar.KindDecimal:      numberType,
	columnar.KindFloat:        reflect.TypeFor[float32](),
	columnar.KindDouble:       reflect.TypeFor[float64](),
	columnar.KindString:       reflect.TypeFor[string](),
	columnar.KindBinary:       reflect.TypeFor[[]byte](),
	columnar.KindDate:         timeType,
	columnar.KindTimestamp:    timeType,
	columnar.KindTimestampNTZ: timeType,
	columnar.KindYearMonth:    reflect.TypeFor[int32](),
	columnar.KindDayTime:      durationType,
	columnar.KindArray:        reflect.TypeFor[[]any](),
	columnar.KindMap:          reflect.TypeFor[map[any]any](),
	columnar.KindStruct:       reflect.TypeFor[map[string]any](),

	columnar.KindTimestampNanos:    timeType,
	columnar.KindTimestampNTZNanos: timeType,
	columnar.KindTime:              durationType,
	columnar.KindCalendarInterval:  calendarType,
	columnar.KindVariant:           rawJSONType,
}
