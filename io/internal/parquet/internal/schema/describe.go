package schema

import (
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/variant"
	"github.com/glintdf/glint/sqlerr"
)

// Describe returns the schema and properties of a file with the given columns,
// laid out as Spark lays them out.
func Describe(columns columnar.Schema) (elements []format.SchemaElement, properties []format.KeyValue, err error) {
	row := columnar.Struct(columns...)
	if row.Contains(func(t *columnar.Type) bool { return t.Kind == columnar.KindStruct && len(t.Fields) == 0 }) {
		return nil, nil, sqlerr.New("EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE", "Parquet cannot store a row or struct without fields: %v.", row)
	}
	if properties, err = describeInFooter(row); err != nil {
		return nil, nil, err
	}
	elements = describe(nil, columnar.Field{Name: "schema", Type: row}, format.Required)
	elements[0].RepetitionType.Reset()
	return elements, properties, nil
}

func describe(elements []format.SchemaElement, field columnar.Field, repetition format.FieldRepetitionType) []format.SchemaElement {
	t := field.Type
	e := format.SchemaElement{Name: field.Name, FieldID: field.ID, RepetitionType: thrift.New(repetition)}
	group := func(name string, children int) format.SchemaElement {
		return format.SchemaElement{Name: name, RepetitionType: thrift.New(format.Repeated), NumChildren: thrift.New(int32(children))}
	}
	switch t.Kind {
	case columnar.KindCalendarInterval:
		field.Type = calendarIntervalGroup
		return describe(elements, field, repetition)
	case columnar.KindVariant:
		e.NumChildren.Set(int32(len(variant.Group.Fields)))
		e.LogicalType.Value = &format.VariantType{SpecificationVersion: 1}
		elements = append(elements, e)
		for _, part := range variant.Group.Fields {
			elements = describe(elements, part, format.Required)
		}
		return elements
	case columnar.KindStruct:
		e.NumChildren.Set(int32(len(t.Fields)))
		elements = append(elements, e)
		for _, f := range t.Fields {
			elements = describe(elements, f, format.Optional)
		}
		return elements
	case columnar.KindArray:
		e.NumChildren.Set(1)
		mark(&e, new(format.ListType), deprecated.List)
		return describe(append(elements, e, group("list", 1)), t.Children()[0], format.Optional)
	case columnar.KindMap:
		e.NumChildren.Set(1)
		mark(&e, new(format.MapType), deprecated.Map)
		elements = describe(append(elements, e, group("key_value", 2)), t.Children()[0], format.Required)
		return describe(elements, t.Children()[1], format.Optional)
	default:
		describeLeaf(&e, t)
		return append(elements, e)
	}
}

// mark annotates an element for both newer and older readers.
func mark(e *format.SchemaElement, logical format.LogicalTypeValue, converted deprecated.ConvertedType) {
	e.LogicalType.Value = logical
	e.ConvertedType.Set(converted)
}

var physicalOf = [...]format.Type{
	columnar.StoreBool: format.Boolean, columnar.StoreInt8: format.Int32, columnar.StoreInt16: format.Int32,
	columnar.StoreInt32: format.Int32, columnar.StoreInt64: format.Int64, columnar.StoreInt128: format.FixedLenByteArray,
	columnar.StoreFloat32: format.Float, columnar.StoreFloat64: format.Double, columnar.StoreView: format.ByteArray,
}

func describeLeaf(e *format.SchemaElement, t *columnar.Type) {
	const mostInInt32 = 9
	e.Type.Set(physicalOf[t.Storage()])
	switch t.Kind {
	case columnar.KindVoid:
		e.Type.Set(format.Int32)
		e.LogicalType.Value = new(format.NullType)
	case columnar.KindTinyInt:
		mark(e, convertedTypes[deprecated.Int8], deprecated.Int8)
	case columnar.KindSmallInt:
		mark(e, convertedTypes[deprecated.Int16], deprecated.Int16)
	case columnar.KindString:
		mark(e, new(format.StringType), deprecated.UTF8)
	case columnar.KindDate:
		mark(e, new(format.DateType), deprecated.Date)
	case columnar.KindTimestamp:
		mark(e, convertedTypes[deprecated.TimestampMicros], deprecated.TimestampMicros)
	case columnar.KindTimestampNTZ:
		mark(e, &format.TimestampType{Unit: micros}, deprecated.TimestampMicros)
	case columnar.KindTimestampNanos, columnar.KindTimestampNTZNanos:
		e.LogicalType.Value = &format.TimestampType{IsAdjustedToUTC: t.IsInstant(), Unit: nanos}
	case columnar.KindTime:
		if t.Precision > columnar.MicroPrecision {
			e.LogicalType.Value = &format.TimeType{Unit: nanos}
		} else {
			mark(e, convertedTypes[deprecated.TimeMicros], deprecated.TimeMicros)
		}
	case columnar.KindDecimal:
		mark(e, &format.DecimalType{Precision: int32(t.Precision), Scale: int32(t.Scale)}, deprecated.Decimal)
		e.Precision.Set(int32(t.Precision))
		e.Scale.Set(int32(t.Scale))
		if t.Precision <= mostInInt32 {
			e.Type.Set(format.Int32)
		} else if t.Storage() == columnar.StoreInt128 {
			e.TypeLength.Set(16)
		}
	default:
	}
}
