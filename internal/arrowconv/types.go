// Package arrowconv exchanges types and rows with Apache Arrow.
//
// Every Arrow type but unions comes in. Only the plain types that Spark uses go
// out: no views, dictionaries or 64-bit offsets.
package arrowconv

import (
	"slices"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/rescale"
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

	columnar.KindTimestampNanos:    &arrow.TimestampType{Unit: arrow.Nanosecond, TimeZone: "UTC"},
	columnar.KindTimestampNTZNanos: &arrow.TimestampType{Unit: arrow.Nanosecond},
	columnar.KindCalendarInterval:  arrow.FixedWidthTypes.MonthDayNanoInterval,
	columnar.KindVariant:           variantType,
}

// toType returns the Arrow type for t. Timestamps are labelled as UTC.
func toType(t *columnar.Type) arrow.DataType {
	switch t.Kind {
	case columnar.KindDecimal:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case columnar.KindTime:
		if t.Precision > columnar.MicroPrecision {
			return arrow.FixedWidthTypes.Time64ns
		}
		return arrow.FixedWidthTypes.Time64us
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
		if field.Type.Kind == columnar.KindVariant {
			fields[i].Metadata = variantNote
		}
	}
	return fields
}

// Writable returns a type in which [ToRecord] gives back exactly the values that came from an Arrow type, with the same
// meaning, or nil if there is none. It differs at most in having the plain layout of strings and lists.
func Writable(t arrow.DataType) arrow.DataType {
	switch t := t.(type) {
	case *arrow.StringViewType, *arrow.LargeStringType:
		return arrow.BinaryTypes.String
	case *arrow.BinaryViewType, *arrow.LargeBinaryType:
		return arrow.BinaryTypes.Binary
	case arrow.TemporalWithUnit:
		return t
	case *arrow.Decimal128Type:
		if isPlainDecimal(t) {
			return t
		}
	case *arrow.StructType:
		if fields := writableFields(t.Fields()...); fields != nil {
			return arrow.StructOf(fields...)
		}
	case *arrow.MapType:
		if entry := writableFields(t.KeyField(), t.ItemField()); entry != nil && !t.KeysSorted {
			m := arrow.MapOfWithMetadata(entry[0].Type, entry[0].Metadata, entry[1].Type, entry[1].Metadata)
			m.SetItemNullable(entry[1].Nullable)
			return m
		}
	case *arrow.ListType, *arrow.LargeListType:
		if element := writableFields(t.(arrow.ListLikeType).ElemField()); element != nil {
			return arrow.ListOfField(element[0])
		}
	default:
		if own := simpleTypes[t.ID()]; own != nil && arrow.TypeEqual(toType(own), t) {
			return t
		}
	}
	return nil
}

func writableFields(fields ...arrow.Field) []arrow.Field {
	fields = slices.Clone(fields)
	for i := range fields {
		if fields[i].Type = Writable(fields[i].Type); fields[i].Type == nil {
			return nil
		}
	}
	return fields
}

// isPlainDecimal reports whether a decimal type of Glint's has the same precision and scale.
func isPlainDecimal(t arrow.DecimalType) bool {
	return t.GetScale() >= 0 && max(t.GetScale(), 1) <= t.GetPrecision() && t.GetPrecision() <= columnar.MaxPrecision
}

var simpleTypes = map[arrow.Type]*columnar.Type{
	arrow.NULL: columnar.Void, arrow.BOOL: columnar.Boolean,
	arrow.INT8: columnar.TinyInt, arrow.INT16: columnar.SmallInt, arrow.INT32: columnar.Int, arrow.INT64: columnar.BigInt,
	arrow.UINT8: columnar.SmallInt, arrow.UINT16: columnar.Int, arrow.UINT32: columnar.BigInt, arrow.UINT64: columnar.Decimal(20, 0),
	arrow.FLOAT16: columnar.Float, arrow.FLOAT32: columnar.Float, arrow.FLOAT64: columnar.Double,
	arrow.STRING: columnar.String, arrow.LARGE_STRING: columnar.String, arrow.STRING_VIEW: columnar.String,
	arrow.BINARY: columnar.Binary, arrow.LARGE_BINARY: columnar.Binary, arrow.BINARY_VIEW: columnar.Binary, arrow.FIXED_SIZE_BINARY: columnar.Binary,
	arrow.DATE32: columnar.Date, arrow.DATE64: columnar.Date,
	arrow.INTERVAL_DAY_TIME: columnar.DayTime, arrow.INTERVAL_MONTHS: columnar.YearMonth, arrow.INTERVAL_MONTH_DAY_NANO: columnar.CalendarInterval,
}

// fromType returns the type that holds the values of an Arrow type. The stated one, unless nil, settles any choice.
func fromType(from arrow.DataType, stated *columnar.Type) (*columnar.Type, error) {
	switch from := from.(type) {
	case arrow.ExtensionType:
		return fromType(from.StorageType(), stated)
	case *arrow.DictionaryType:
		return fromType(from.ValueType, stated)
	case *arrow.RunEndEncodedType:
		return fromType(from.Encoded(), stated)
	case *arrow.TimestampType:
		return rescale.CountType(columnar.TimestampOf(from.TimeZone != "", from.Unit == arrow.Nanosecond), stated), nil
	case *arrow.DurationType:
		return rescale.CountType(columnar.DayTime, stated), nil
	case arrow.TemporalWithUnit:
		return rescale.CountType(rescale.TimeType(from.TimeUnit().Multiplier()), stated), nil
	case arrow.DecimalType:
		precision, scale := int(from.GetPrecision()), int(from.GetScale())
		if isPlainDecimal(from) {
			return columnar.Decimal(precision, scale), nil
		}
		if precision > 0 && max(precision, scale, -scale) <= rescale.MaxDigits {
			return rescale.DecimalType(precision, scale, stated), nil
		}
	case *arrow.StructType:
		fields, err := fromFields(from.Fields(), stated)
		return columnar.Struct(fields...), err
	case *arrow.MapType:
		entry, err := fromFields([]arrow.Field{{Name: "key", Type: from.KeyType()}, {Name: "value", Type: from.ItemType(), Metadata: from.ItemField().Metadata}}, rescale.StatedElement(stated))
		if err != nil {
			return nil, err
		}
		return columnar.Map(entry[0].Type, entry[1].Type), nil
	case arrow.ListLikeType:
		element, err := fieldType(from.ElemField(), rescale.StatedElement(stated))
		return columnar.Array(element), err
	}
	if t := simpleTypes[from.ID()]; t != nil {
		return t, nil
	}
	return nil, sqlerr.New("UNSUPPORTED_ARROWTYPE", "No type can hold the values of Arrow's %v.", from)
}

// FromSchema returns the columns that hold those of an Arrow schema.
func FromSchema(schema *arrow.Schema) (columnar.Schema, error) {
	return fromFields(schema.Fields(), nil)
}

// FromField returns the column that holds the field at a position. Stated, unless nil, is the struct of the columns
// that the user asked for. With an error, the column still has its name.
func FromField(field arrow.Field, stated *columnar.Type, position int) (column columnar.Field, err error) {
	column.Name = field.Name
	column.Type, err = fieldType(field, rescale.Stated(stated, column, position))
	return column, err
}

// fieldType is fromType with what the field's metadata adds.
func fieldType(field arrow.Field, stated *columnar.Type) (*columnar.Type, error) {
	t, err := fromType(field.Type, stated)
	if err == nil && holdsVariants(field, t, stated) {
		return columnar.Variant, nil
	}
	return t, err
}

func fromFields(fields []arrow.Field, stated *columnar.Type) (schema columnar.Schema, err error) {
	schema = make(columnar.Schema, len(fields))
	for i, field := range fields {
		if schema[i], err = FromField(field, stated, i); err != nil {
			return nil, err
		}
	}
	return schema, nil
}
