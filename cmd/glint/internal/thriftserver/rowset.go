package thriftserver

import (
	"strconv"
	"strings"

	hs2 "github.com/beltran/gohive/hiveserver"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
)

// A wireType is how the protocol, and then JDBC, knows a kind of value.
type wireType struct {
	id hs2.TTypeId
	// jdbc is a constant of java.sql.Types, and digits the precision of a number.
	jdbc, digits int32
}

var wireTypes = map[columnar.Kind]wireType{
	columnar.KindVoid:         {hs2.TTypeId_NULL_TYPE, 0, 0},
	columnar.KindBoolean:      {hs2.TTypeId_BOOLEAN_TYPE, 16, 0},
	columnar.KindTinyInt:      {hs2.TTypeId_TINYINT_TYPE, -6, 3},
	columnar.KindSmallInt:     {hs2.TTypeId_SMALLINT_TYPE, 5, 5},
	columnar.KindInt:          {hs2.TTypeId_INT_TYPE, 4, 10},
	columnar.KindBigInt:       {hs2.TTypeId_BIGINT_TYPE, -5, 19},
	columnar.KindDecimal:      {hs2.TTypeId_DECIMAL_TYPE, 3, columnar.MaxPrecision},
	columnar.KindFloat:        {hs2.TTypeId_FLOAT_TYPE, 6, 7},
	columnar.KindDouble:       {hs2.TTypeId_DOUBLE_TYPE, 8, 15},
	columnar.KindString:       {hs2.TTypeId_STRING_TYPE, 12, 0},
	columnar.KindBinary:       {hs2.TTypeId_BINARY_TYPE, -2, 0},
	columnar.KindDate:         {hs2.TTypeId_DATE_TYPE, 91, 0},
	columnar.KindTimestamp:    {hs2.TTypeId_TIMESTAMP_TYPE, 93, 0},
	columnar.KindTimestampNTZ: {hs2.TTypeId_TIMESTAMP_TYPE, 93, 0},
	columnar.KindYearMonth:    {hs2.TTypeId_INTERVAL_YEAR_MONTH_TYPE, 1111, 0},
	columnar.KindDayTime:      {hs2.TTypeId_INTERVAL_DAY_TIME_TYPE, 1111, 0},
	columnar.KindArray:        {hs2.TTypeId_ARRAY_TYPE, 2003, 0},
	columnar.KindMap:          {hs2.TTypeId_MAP_TYPE, 2000, 0},
	columnar.KindStruct:       {hs2.TTypeId_STRUCT_TYPE, 2002, 0},

	columnar.KindTimestampNanos:    {hs2.TTypeId_TIMESTAMP_TYPE, 93, 0},
	columnar.KindTimestampNTZNanos: {hs2.TTypeId_TIMESTAMP_TYPE, 93, 0},
}

// wireTypeOf calls a type that Hive lacks a string.
func wireTypeOf(t *columnar.Type) wireType {
	if wire, ok := wireTypes[t.Kind]; ok {
		return wire
	}
	return wireTypes[columnar.KindString]
}

// describe returns a result's columns. As in Hive, a nested type counts as primitive, since its values are text.
func describe(schema columnar.Schema) *hs2.TTableSchema {
	columns := make([]*hs2.TColumnDesc, len(schema))
	for i, field := range schema {
		entry := &hs2.TPrimitiveTypeEntry{Type: wireTypeOf(field.Type).id}
		if field.Type.Kind == columnar.KindDecimal {
			entry.TypeQualifiers = &hs2.TTypeQualifiers{Qualifiers: map[string]*hs2.TTypeQualifierValue{
				hs2.PRECISION: {I32Value: new(int32(field.Type.Precision))}, hs2.SCALE: {I32Value: new(int32(field.Type.Scale))},
			}}
		}
		columns[i] = &hs2.TColumnDesc{
			ColumnName: field.Name, Position: int32(i + 1), TypeDesc: &hs2.TTypeDesc{Types: []*hs2.TTypeEntry{{PrimitiveEntry: entry}}},
		}
	}
	return &hs2.TTableSchema{Columns: columns}
}

// encode returns a page of flat columns, sharing their values where it can.
func encode(page *columnar.Batch, offset int64, zone *temporal.Zone) *hs2.TRowSet {
	columns := make([]*hs2.TColumn, len(page.Columns))
	for i, v := range page.Columns {
		columns[i] = encodeColumn(v, zone)
	}
	return &hs2.TRowSet{StartRowOffset: offset, Columns: columns}
}

func encodeColumn(v *columnar.Vector, zone *temporal.Zone) *hs2.TColumn {
	nulls := make([]byte, (v.Len+7)/8)
	if v.MayHaveNulls() {
		for row := range v.Len {
			if v.IsNull(row) {
				nulls[row/8] |= 1 << (row % 8)
			}
		}
	}
	switch v.Type.Kind {
	case columnar.KindBoolean:
		return &hs2.TColumn{BoolVal: &hs2.TBoolColumn{Values: columnar.Values[bool](v), Nulls: nulls}}
	case columnar.KindTinyInt:
		return &hs2.TColumn{ByteVal: &hs2.TByteColumn{Values: columnar.Values[int8](v), Nulls: nulls}}
	case columnar.KindSmallInt:
		return &hs2.TColumn{I16Val: &hs2.TI16Column{Values: columnar.Values[int16](v), Nulls: nulls}}
	case columnar.KindInt:
		return &hs2.TColumn{I32Val: &hs2.TI32Column{Values: columnar.Values[int32](v), Nulls: nulls}}
	case columnar.KindBigInt:
		return &hs2.TColumn{I64Val: &hs2.TI64Column{Values: columnar.Values[int64](v), Nulls: nulls}}
	case columnar.KindFloat:
		return &hs2.TColumn{DoubleVal: &hs2.TDoubleColumn{Values: widened(columnar.Values[float32](v)), Nulls: nulls}}
	case columnar.KindDouble:
		return &hs2.TColumn{DoubleVal: &hs2.TDoubleColumn{Values: columnar.Values[float64](v), Nulls: nulls}}
	case columnar.KindBinary:
		values := make([][]byte, v.Len)
		for row := range values {
			values[row] = columnar.AsBytes(v.Text(row))
		}
		return &hs2.TColumn{BinaryVal: &hs2.TBinaryColumn{Values: values, Nulls: nulls}}
	default:
		return &hs2.TColumn{StringVal: &hs2.TStringColumn{Values: texts(v, zone), Nulls: nulls}}
	}
}

// widened goes by the digits, as Spark does, so that 0.1 does not become 0.10000000149.
func widened(floats []float32) []float64 {
	doubles := make([]float64, len(floats))
	var digits []byte
	for i, f := range floats {
		digits = strconv.AppendFloat(digits[:0], float64(f), 'g', -1, 32)
		doubles[i], _ = strconv.ParseFloat(columnar.AsText(digits), 64) // it reads all that AppendFloat writes
	}
	return doubles
}

// texts prints values as spark-sql does. Thrift's strings must be UTF-8.
func texts(v *columnar.Vector, zone *temporal.Zone) []string {
	values := make([]string, v.Len)
	var printed []byte // only appended to, so the values can point into it
	for row := range values {
		if start := len(printed); !v.IsNull(row) {
			printed = display.Hive.Append(printed, v, row, zone)
			values[row] = strings.ToValidUTF8(columnar.AsText(printed[start:]), "\uFFFD")
		}
	}
	return values
}
