package schema

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
)

// A Leaf is a column of the file: how it is stored, and what it means.
type Leaf struct {
	// Index is the position of its chunk in each row group.
	Index int
	Path  []string

	Physical format.Type
	// Width is the bytes that a value takes, or 0 for booleans and byte arrays.
	Width int
	// Raw is the type that pages decode to: Type itself, if convert is nil.
	Raw  *columnar.Type
	Type *columnar.Type

	// Foreign means that Type only stands in for the file's, as a timestamp does
	// for one with nanoseconds.
	Foreign bool

	order   order
	convert conversion
}

// An order says which of a writer's bounds hold for the converted values.
type order uint8

const (
	signed    order = iota // all
	byType                 // all but the legacy ones
	unordered              // none
)

func (l *Leaf) String() string { return strings.Join(l.Path, ".") }

// DeclareOrders tells the leaves how the writer ordered their values. The format asks that bounds be ignored under
// an order that the reader does not know, or none. Only plain numbers, which have one order, do without.
func DeclareOrders(leaves []*Node, orders []format.ColumnOrder) {
	for i, node := range leaves {
		if l := node.Leaf; i < len(orders) && orders[i].Value == nil || i >= len(orders) && l.order == byType {
			l.order = unordered
		}
	}
}

// Convert returns a vector of type Raw as the leaf's Type.
func (l *Leaf) Convert(a *columnar.Arena, raw *columnar.Vector) (*columnar.Vector, error) {
	if l.convert == nil {
		return raw, nil
	}
	return l.convert(a, raw, l.Type)
}

var physicalTypes = map[format.Type]Leaf{
	format.Boolean:           {Raw: columnar.Boolean},
	format.Int32:             {Raw: columnar.Int, Width: 4},
	format.Int64:             {Raw: columnar.BigInt, Width: 8},
	format.Float:             {Raw: columnar.Float, Width: 4},
	format.Double:            {Raw: columnar.Double, Width: 8},
	format.Int96:             {Raw: columnar.Binary, Width: 12, order: unordered},
	format.ByteArray:         {Raw: columnar.Binary, order: byType},
	format.FixedLenByteArray: {Raw: columnar.Binary, order: byType},
}

func newLeaf(e *element, hint *sparkType, origin origin) (*Leaf, error) {
	leaf, ok := physicalTypes[e.Type.V]
	if !ok || !e.Type.Valid {
		return nil, errors.New("it has neither a known type nor fields")
	}
	if leaf.Physical, leaf.Type = e.Type.V, leaf.Raw; leaf.Physical == format.FixedLenByteArray {
		if leaf.Width = int(e.TypeLength.V); leaf.Width <= 0 {
			return nil, fmt.Errorf("its fixed length is %d", leaf.Width)
		}
	}
	switch {
	case leaf.Physical == format.Int96:
		leaf.Type, leaf.convert = columnar.Timestamp, fromInt96
	case leaf.Width == 12 && e.converted(deprecated.Interval):
		leaf.Type, leaf.convert, leaf.order = columnar.DayTime, fromInterval, unordered
	default:
		if err := leaf.annotate(logicalType(e)); err != nil {
			return nil, err
		}
	}
	if interval := hint.interval(); interval != nil && leaf.Type == leaf.Raw && interval.Storage() == leaf.Raw.Storage() {
		leaf.Type = interval
	}
	leaf.Foreign = leaf.Physical == format.Int96 || e.converted(deprecated.Interval) || !leaf.isNative(logicalType(e))
	origin.rebase(&leaf)
	if leaf.convert == nil {
		leaf.Raw = leaf.Type
	}
	return &leaf, nil
}

// annotate gives the leaf the meaning of a logical type. As the format asks, one
// that is unknown or does not fit the physical type is ignored.
func (l *Leaf) annotate(logical format.LogicalTypeValue) error {
	is32, is64 := l.Physical == format.Int32, l.Physical == format.Int64
	isBytes := l.Raw == columnar.Binary
	switch t := logical.(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		if isBytes {
			l.Type = columnar.String
		}
	case *format.UUIDType:
		if l.Width == 16 {
			l.Type, l.convert = columnar.String, fromUUID
		}
	case *format.Float16Type:
		if l.Width == 2 {
			l.Type, l.convert = columnar.Float, fromFloat16
		}
	case *format.DateType:
		if is32 {
			l.Type = columnar.Date
		}
	case *format.TimeType:
		if (is32 || is64) && t.Unit.Value != nil {
			l.Type = columnar.Interval(columnar.Hour, columnar.Second)
			l.convert = toMicroseconds(l.Raw, t.Unit.Value.Duration())
		}
	case *format.TimestampType:
		if is64 && t.Unit.Value != nil {
			l.Type, l.convert = columnar.TimestampNTZ, toMicroseconds(l.Raw, t.Unit.Value.Duration())
			if t.IsAdjustedToUTC {
				l.Type = columnar.Timestamp
			}
		}
	case *format.IntType:
		if is32 || is64 {
			l.annotateInteger(t)
		}
	case *format.DecimalType:
		if is32 || is64 || isBytes {
			return l.annotateDecimal(int(t.Precision), int(t.Scale))
		}
	case *format.NullType:
		l.Type, l.convert, l.order = columnar.Void, toNulls, unordered
	case *format.GeometryType, *format.GeographyType:
		l.order = unordered
	}
	return nil
}

func (l *Leaf) isNative(logical format.LogicalTypeValue) bool {
	switch t := logical.(type) {
	case nil, *format.StringType, *format.DateType, *format.NullType:
		return true
	case *format.IntType:
		return t.IsSigned
	case *format.DecimalType:
		return l.Type.Kind == columnar.KindDecimal
	case *format.TimestampType:
		return t.Unit.Value != nil && t.Unit.Value.Duration() >= time.Microsecond
	default:
		return false
	}
}

// annotateInteger gives an unsigned integer the next wider type, as Spark does.
func (l *Leaf) annotateInteger(t *format.IntType) {
	bits := int(t.BitWidth)
	if !t.IsSigned {
		bits, l.order = 2*bits, byType
	}
	switch {
	case l.Physical == format.Int64:
		if !t.IsSigned {
			l.Type, l.convert = columnar.Decimal(20, 0), fromUint64
		}
	case bits == 8:
		l.Type, l.convert = columnar.TinyInt, resize[int32, int8]
	case bits == 16:
		l.Type, l.convert = columnar.SmallInt, resize[int32, int16]
	case bits == 64 && !t.IsSigned:
		l.Type, l.convert = columnar.BigInt, resize[uint32, int64]
	}
}

func (l *Leaf) annotateDecimal(precision, scale int) error {
	const longest = 1000
	switch {
	case precision < 1 || scale < 0 || scale > precision || precision > longest,
		l.Raw != columnar.Binary && precision > columnar.MaxNarrowPrecision:
		return fmt.Errorf("decimal(%d,%d) is not a valid type for %v", precision, scale, l.Physical)
	case precision > columnar.MaxPrecision:
		l.Type, l.convert, l.order = columnar.String, decimalsToText(scale), unordered
		return nil
	case l.Physical == format.Int32:
		l.convert = widen
	case l.Raw == columnar.Binary:
		l.convert = fromBigEndian
	}
	l.Type = columnar.Decimal(precision, scale)
	return nil
}

// logicalType returns an element's annotation in the newer of its two spellings.
func logicalType(e *element) format.LogicalTypeValue {
	switch {
	case e.LogicalType.Value != nil || !e.ConvertedType.Valid:
		return e.LogicalType.Value
	case e.converted(deprecated.Decimal):
		return &format.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}
	default:
		return convertedTypes[e.ConvertedType.V]
	}
}

var (
	millis = format.TimeUnit{Value: new(format.MilliSeconds)}
	micros = format.TimeUnit{Value: new(format.MicroSeconds)}
)

var convertedTypes = map[deprecated.ConvertedType]format.LogicalTypeValue{
	deprecated.UTF8:            new(format.StringType),
	deprecated.Enum:            new(format.EnumType),
	deprecated.Json:            new(format.JsonType),
	deprecated.Date:            new(format.DateType),
	deprecated.TimeMillis:      &format.TimeType{Unit: millis},
	deprecated.TimeMicros:      &format.TimeType{Unit: micros},
	deprecated.TimestampMillis: &format.TimestampType{IsAdjustedToUTC: true, Unit: millis},
	deprecated.TimestampMicros: &format.TimestampType{IsAdjustedToUTC: true, Unit: micros},
	deprecated.Int8:            &format.IntType{BitWidth: 8, IsSigned: true},
	deprecated.Int16:           &format.IntType{BitWidth: 16, IsSigned: true},
	deprecated.Uint8:           &format.IntType{BitWidth: 8},
	deprecated.Uint16:          &format.IntType{BitWidth: 16},
	deprecated.Uint32:          &format.IntType{BitWidth: 32},
	deprecated.Uint64:          &format.IntType{BitWidth: 64},
}

func toMicroseconds(raw *columnar.Type, unit time.Duration) conversion {
	switch {
	case unit == time.Millisecond:
		return fromMilliseconds
	case raw == columnar.Int:
		return widen
	case unit == time.Nanosecond:
		return fromNanoseconds
	default:
		return nil
	}
}
