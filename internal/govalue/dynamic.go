package govalue

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// EncodeAny copies values whose types are known only from the values themselves, as those of decoded JSON are. A
// map[string]any is a struct and a []any an array.
//
// Unless it is nil, want is the type that the vector will be cast to. Its structs then have want's fields in their order,
// each of which a []any may also give, and a number that the cast would round is an error.
func EncodeAny(values []any, want *columnar.Type) (*columnar.Vector, error) {
	var present []any
	var rows []int32
	for i, value := range values {
		if value != nil {
			present = append(present, value)
			rows = append(rows, int32(i))
		}
	}
	if len(present) == 0 && (want == nil || want.Kind != columnar.KindStruct) {
		return columnar.Nulls(nil, columnar.Void, len(values)).Flatten(nil), nil
	}
	v, err := encodePresent(present, want)
	if err != nil {
		return nil, amongRows(err, rows)
	}
	return Spread(nil, v, rows, len(values)), nil
}

func encodePresent(values []any, want *columnar.Type) (*columnar.Vector, error) {
	if want != nil && want.Kind == columnar.KindStruct {
		return encodeRecords(values, want.Fields)
	}
	switch values[0].(type) {
	case map[string]any:
		if want == nil {
			return encodeRecords(values, keysOf(values))
		}
	case []any:
		return encodeArrays(values, want)
	}
	return encodeAlike(values, want)
}

// keysOf returns, in order and without types, the keys that any of the maps has.
func keysOf(values []any) (fields columnar.Schema) {
	keys := map[string]bool{}
	for _, value := range values {
		record, _ := value.(map[string]any)
		for key := range record {
			keys[key] = true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		fields = append(fields, columnar.Field{Name: key})
	}
	return fields
}

func encodeRecords(records []any, wanted columnar.Schema) (*columnar.Vector, error) {
	columns := make([][]any, len(wanted))
	for i := range columns {
		columns[i] = make([]any, len(records))
	}
	for row, record := range records {
		if err := scatterRecord(columns, row, record, wanted); err != nil {
			return nil, err
		}
	}
	fields, children := make(columnar.Schema, len(wanted)), make([]*columnar.Vector, len(wanted))
	for i, f := range wanted {
		child, err := EncodeAny(columns[i], f.Type)
		if err != nil {
			return nil, Within(err, f.Name, 0)
		}
		fields[i], children[i] = columnar.Field{Name: f.Name, Type: child.Type}, child
	}
	return columnar.NewStruct(nil, columnar.Struct(fields...), len(records), children), nil
}

// scatterRecord puts a record's values in one row of the columns.
func scatterRecord(columns [][]any, row int, record any, fields columnar.Schema) error {
	switch record := record.(type) {
	case []any:
		if len(record) != len(fields) {
			return failAt(row, sqlerr.DatatypeMismatch, "there are %d values for %d columns", len(record), len(fields))
		}
		for i, value := range record {
			columns[i][row] = value
		}
	case map[string]any:
		found := 0
		for i, f := range fields {
			if value, ok := record[f.Name]; ok {
				columns[i][row] = value
				found++
			}
		}
		if found < len(record) {
			return failAt(row, sqlerr.DatatypeMismatch, "the keys %v are not all among the fields %v", slices.Sorted(maps.Keys(record)), fields.Names())
		}
	default:
		return failAt(row, sqlerr.DatatypeMismatch, "a %T stands where a map[string]any is needed", record)
	}
	return nil
}

func encodeArrays(arrays []any, want *columnar.Type) (*columnar.Vector, error) {
	offsets := make([]int32, len(arrays)+1)
	var all []any
	for i, value := range arrays {
		array, ok := value.([]any)
		if !ok {
			return nil, mixedTypes(i, arrays)
		}
		all = append(all, array...)
		offsets[i+1] = int32(len(all))
	}
	var wantedElement *columnar.Type
	if want != nil && want.Kind == columnar.KindArray {
		wantedElement = want.Elem
	}
	elements, err := EncodeAny(all, wantedElement)
	if err != nil {
		return nil, amongLists(err, offsets)
	}
	return columnar.NewList(nil, columnar.Array(elements.Type), offsets, elements), nil
}

func mixedTypes(row int, values []any) error {
	return failAt(row, sqlerr.DatatypeMismatch, "a %T follows a %T in one column", values[row], values[0])
}

// encodeAlike takes values of one Go type, or numbers of several.
func encodeAlike(values []any, want *columnar.Type) (*columnar.Vector, error) {
	goValues := make([]reflect.Value, len(values))
	var common reflect.Type
	for i, value := range values {
		goValues[i] = reflect.ValueOf(parsedNumber(value))
		if common = commonType(common, goValues[i]); common == nil {
			return nil, mixedTypes(i, values)
		}
	}
	slice := MakeSlice(common, len(values))
	for i, value := range goValues {
		converted := value.Convert(common)
		if value.Type() != common && !keepsValue(value, converted) || isRoundedBy(want, converted) {
			return nil, failAt(i, sqlerr.DatatypeMismatch, "%v would lose digits", values[i])
		}
		slice.Index(i).Set(converted)
	}
	encoder, err := NewEncoder(common)
	if err != nil {
		return nil, err
	}
	return encoder.Encode(nil, slice)
}

// parsedNumber returns a json.Number as an integer or a float, unless it is an integer too large for one.
func parsedNumber(value any) any {
	number, ok := value.(json.Number)
	if !ok {
		return value
	}
	if integer, err := number.Int64(); err == nil {
		return integer
	}
	if float, err := number.Float64(); err == nil && strings.ContainsAny(number.String(), ".eE") {
		return float
	}
	return value
}

// commonType returns a type for one more value besides those that have type t so far, or nil.
func commonType(t reflect.Type, value reflect.Value) reflect.Type {
	if t == nil || t == value.Type() {
		return value.Type()
	}
	isNumber := func(v reflect.Value) bool {
		return v.Type() != durationType && (v.CanInt() || v.CanUint() || v.CanFloat())
	}
	switch earlier := reflect.Zero(t); {
	case !isNumber(earlier) || !isNumber(value):
		return nil
	case earlier.CanFloat() || value.CanFloat():
		return reflect.TypeFor[float64]()
	default:
		return reflect.TypeFor[int64]()
	}
}

func keepsValue(value, converted reflect.Value) bool {
	wrapped := value.CanUint() && converted.CanInt() && converted.Int() < 0
	return value.CanFloat() || !wrapped && converted.Convert(value.Type()).Equal(value)
}

// isRoundedBy reports whether a float has more digits after the point than an exact type keeps.
func isRoundedBy(t *columnar.Type, value reflect.Value) bool {
	if t == nil || !t.IsNumeric() || t.IsFloating() || !value.CanFloat() || math.IsNaN(value.Float()) {
		return false
	}
	_, fraction, _ := strings.Cut(strconv.FormatFloat(value.Float(), 'f', -1, value.Type().Bits()), ".")
	return len(fraction) > t.Scale
}
