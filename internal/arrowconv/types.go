// Package arrowconv exchanges types and rows with Apache Arrow.
//
// Every Arrow type but unions comes in. Only the plain types that Spark uses go
// out: no views, dictionaries or 64-bit offsets.
package arrowconv

import (
	"github.com/apache/arrow/go/v15/arrow"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

var plainTypes = map[columnar.Kind]arrow.DataType{
	columnar.KindVoid:         arrow.Null,
	columnar.KindBoolean:      arrow.FixedWidthTypes.Boolean,
	columnar.KindTinyInt:      arrow.PrimitiveTypes.Int8,
	columnar.KindSmallInt:     arrow.PrimitiveTypes.Int16,
	columnar.KindInt:          arrow.PrimitiveTypes.Int32,
	columnar.KindBigInt:       arrow.PrimitiveTypes.Int64,
	columnar.KindFloat:        arrow.PrimitiveTypes.Float32,
	columnar.KindDouble:       arrow.PrimitiveTypes.Float64,
	columnar.KindString:       arrow.BinaryTypes.String,
	columnar.KindBinary:       arrow.BinaryTypes.Binary,
	columnar.KindDate:         arrow.FixedWidthTypes.Date32,
	columnar.KindTimestamp:    &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"},
	columnar.KindTimestampNTZ: &arrow.TimestampType{Unit: arrow.Microsecond},
	columnar.KindYearMonth:    arrow.FixedWidthTypes.MonthInterval,
	columnar.KindDayTime:      arrow.FixedWidthTypes.Duration_us,
}

// toType returns the Arrow type for t. Timestamps are labelled as UTC.
func toType(t *columnar.Type) arrow.DataType {
	switch t.Kind {
	case columnar.KindDecimal:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case columnar.KindArray:
		return arrow.ListOf(toType(t.Elem))
	case columnar.KindMap:
		return arrow.MapOf(toType(t.Key()), toType(t.Value()))
	case columnar.KindStruct:
		return arrow.StructOf(toFields(t.Fields)...)
	default:
		return plainTypes[t.Kind]
	}
}

// ToSchema returns the Arrow schema for the columns, all nullable.
func ToSchema(schema columnar.Schema) *arrow.Schema { return arrow.NewSchema(toFields(schema), nil) }

func toFields(schema columnar.Schema) []arrow.Field {
	fields := make([]arrow.Field, len(schema))
	for i, field := range schema {
		fields[i] = arrow.Field{Name: field.Name, Type: toType(field.Type), Nullable: true}
	}
	return fields
}

// calendarInterval holds an interval that mixes months with days, for which Spark has no column type.
var calendarInterval = columnar.Struct(
	columnar.Field{Name: "months", Type: columnar.Int},
	columnar.Field{Name: "days", Type: columnar.Int},
	columnar.Field{Name: "nanoseconds", Type: columnar.BigInt},
)

var timeOfDay = columnar.Interval(columnar.Hour, columnar.Second)

var simpleTypes = map[arrow.Type]*columnar.Type{
	arrow.NULL: columnar.Void, arrow.BOOL: columnar.Boolean,
	arrow.INT8: columnar.TinyInt, arrow.INT16: columnar.SmallInt, arrow.INT32: columnar.Int, arrow.INT64: columnar.BigInt,
	arrow.UINT8: columnar.SmallInt, arrow.UINT16: columnar.Int, arrow.UINT32: columnar.BigInt, arrow.UINT64: columnar.Decimal(20, 0),
	arrow.FLOAT16: columnar.Float, arrow.FLOAT32: columnar.Float, arrow.FLOAT64: columnar.Double,
	arrow.STRING: columnar.String, arrow.LARGE_STRING: columnar.String, arrow.STRING_VIEW: columnar.String,
	arrow.BINARY: columnar.Binary, arrow.LARGE_BINARY: columnar.Binary, arrow.BINARY_VIEW: columnar.Binary, arrow.FIXED_SIZE_BINARY: columnar.Binary,
	arrow.DATE32: columnar.Date, arrow.DATE64: columnar.Date,
	arrow.TIME32: timeOfDay, arrow.TIME64: timeOfDay, arrow.DURATION: columnar.DayTime, arrow.INTERVAL_DAY_TIME: columnar.DayTime,
	arrow.INTERVAL_MONTHS: columnar.YearMonth, arrow.INTERVAL_MONTH_DAY_NANO: calendarInterval,
}

// fromType returns the type that holds the values of an Arrow type.
func fromType(from arrow.DataType) (*columnar.Type, error) {
	switch from := from.(type) {
	case arrow.ExtensionType:
		return fromType(from.StorageType())
	case *arrow.DictionaryType:
		return fromType(from.ValueType)
	case *arrow.RunEndEncodedType:
		return fromType(from.Encoded())
	case *arrow.TimestampType:
		if from.TimeZone == "" {
			return columnar.TimestampNTZ, nil
		}
		return columnar.Timestamp, nil
	case arrow.DecimalType:
		if precision, scale := int(from.GetPrecision()), int(from.GetScale()); scale >= 0 && max(scale, 1) <= precision && precision <= columnar.MaxPrecision {
			return columnar.Decimal(precision, scale), nil
		}
	case *arrow.StructType:
		fields, err := fromFields(from.Fields())
		return columnar.Struct(fields...), err
	case *arrow.MapType:
		entry, err := fromFields([]arrow.Field{from.KeyField(), from.ItemField()})
		if err != nil {
			return nil, err
		}
		return columnar.Map(entry[0].Type, entry[1].Type), nil
	case arrow.ListLikeType:
		element, err := fromType(from.Elem())
		return columnar.Array(element), err
	}
	if t := simpleTypes[from.ID()]; t != nil {
		return t, nil
	}
	return nil, sqlerr.New("UNSUPPORTED_ARROWTYPE", "No type can hold the values of Arrow's %v.", from)
}

// FromSchema returns the columns that hold those of an Arrow schema.
func FromSchema(schema *arrow.Schema) (columnar.Schema, error) { return fromFields(schema.Fields()) }

func fromFields(fields []arrow.Field) (columnar.Schema, error) {
	schema := make(columnar.Schema, len(fields))
	for i, field := range fields {
		t, err := fromType(field.Type)
		if err != nil {
			return nil, err
		}
		schema[i] = columnar.Field{Name: field.Name, Type: t}
	}
	return schema, nil
}
