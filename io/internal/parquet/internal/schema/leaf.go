package schema

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/rescale"
	"github.com/glintdf/glint/io/internal/arrowmeta"
	"github.com/glintdf/glint/io/internal/uuidtext"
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

	order order
	// convert turns Raw into Type. For writing, store turns Type into counts of the file's unit. Either may be nil.
	convert, store conversion
	// readOnly means that values of Type cannot be written as the file has them.
	readOnly bool
	// ShortDecimal marks decimals of a fixed length of up to eight bytes. Pages may decode those straight to Type.
	ShortDecimal bool
	// These tell what Type does not.
	isUUID, isUnsigned bool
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

// Convert returns what a page decoded to as the leaf's Type.
func (l *Leaf) Convert(a *columnar.Arena, raw *columnar.Vector) (*columnar.Vector, error) {
	if l.convert == nil || l.ShortDecimal && raw.Type == l.Type {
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

func newLeaf(e *element, hint hint, origin origin) (*Leaf, error) {
	leaf, ok := physicalTypes[e.Type.V]
	if !ok || !e.Type.Valid {
		return nil, errors.New("it has neither a known type nor fields")
	}
	leaf.Physical, leaf.Type = e.Type.V, leaf.Raw
	if leaf.Physical == format.FixedLenByteArray {
		if leaf.Width = int(e.TypeLength.V); leaf.Width <= 0 {
			return nil, fmt.Errorf("its fixed length is %d", leaf.Width)
		}
		leaf.readOnly = true
	}
	switch {
	case leaf.Physical == format.Int96:
		leaf.Type, leaf.convert, leaf.readOnly = columnar.Timestamp, fromInt96, true
		if hint.stated != nil && hint.stated.IsNanoTimestamp() {
			leaf.Type = hint.stated
		}
	case leaf.Width == 12 && e.converted(deprecated.Interval):
		leaf.Type, leaf.convert, leaf.order = columnar.DayTime, fromInterval, unordered
		if hint.stated != nil && hint.stated.Kind == columnar.KindCalendarInterval {
			leaf.Type, leaf.convert = hint.stated, fromCalendarInterval
		}
	default:
		leaf.annotate(logicalType(e), hint)
	}
	if leaf.Type == leaf.Raw && leaf.Type.IsInteger() && leaf.convert == nil {
		leaf.findInterval(hint)
	}
	origin.rebase(&leaf)
	if leaf.convert == nil {
		leaf.Raw = leaf.Type
	}
	return &leaf, nil
}

// annotate gives the leaf the meaning of a logical type. As the format asks, one
// that is unknown or does not fit the physical type is ignored.
func (l *Leaf) annotate(logical format.LogicalTypeValue, hint hint) {
	is32, is64 := l.Physical == format.Int32, l.Physical == format.Int64
	isBytes := l.Raw == columnar.Binary
	switch t := logical.(type) {
	case nil:
	case *format.StringType, *format.EnumType, *format.JsonType:
		if isBytes {
			l.Type = hint.stringType()
		}
	case *format.UUIDType:
		if l.Width == 16 {
			l.Type, l.convert, l.isUUID = columnar.String, uuidtext.Spell, true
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
			own := rescale.TimeType(t.Unit.Value.Duration())
			if noted := hint.sparkScalar(); noted != nil && noted.Kind == columnar.KindTime && hint.arrow == nil {
				own = noted
			}
			l.count(t.Unit.Value.Duration(), own, hint)
		}
	case *format.TimestampType:
		if is64 && t.Unit.Value != nil {
			unit := t.Unit.Value.Duration()
			l.count(unit, columnar.TimestampOf(t.IsAdjustedToUTC, unit == time.Nanosecond), hint)
		}
	case *format.IntType:
		if is32 || is64 {
			l.annotateInteger(t)
		}
	case *format.DecimalType:
		if is32 || is64 || isBytes {
			l.annotateDecimal(int(t.Precision), int(t.Scale), hint)
		}
	case *format.NullType:
		l.Type, l.convert, l.order = columnar.Void, toNulls, unordered
	default: // such as geometry, whose statistics are of another kind
		l.order, l.readOnly = unordered, true
	}
}

// count makes the leaf's integers counts of a unit, read as their own type unless another is stated.
func (l *Leaf) count(unit time.Duration, own *columnar.Type, hint hint) {
	l.Type = rescale.CountType(own, hint.stated)
	counts := rescale.Counts{Unit: unit, Truncate: hint.stated != nil}
	if l.Physical == format.Int64 && counts.AreExactly(l.Type) {
		return
	}
	l.convert = func(a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
		return counts.Read(a, raw.Int64s(a), nil, t)
	}
	l.store = func(a *columnar.Arena, v *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
		stored, err := counts.Write(a, v)
		return columnar.Of(a, t, stored), err
	}
}

// findInterval gives a plain integer the meaning that the footer's schemas have for it, since Parquet has no annotation
// for intervals. Arrow's schema outranks Spark's, which may be left from an earlier file.
func (l *Leaf) findInterval(hint hint) {
	if hint.arrow != nil && hint.arrow.Kind == arrowmeta.Duration && l.Physical == format.Int64 {
		l.count(hint.arrow.Unit, columnar.DayTime, hint)
		return
	}
	noted := hint.sparkScalar()
	isStatedAsInteger := hint.stated != nil && hint.stated.IsInteger()
	if noted != nil && noted.IsInterval() && noted.Storage() == l.Raw.Storage() && !isStatedAsInteger {
		l.Type = noted
	}
}

// annotateInteger gives an unsigned integer the next wider type, as Spark does.
func (l *Leaf) annotateInteger(t *format.IntType) {
	bits := int(t.BitWidth)
	if !t.IsSigned {
		bits, l.order = 2*bits, byType
		l.isUnsigned, l.readOnly = true, true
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

func (l *Leaf) annotateDecimal(precision, scale int, hint hint) {
	isBytes := l.Raw == columnar.Binary
	switch {
	case precision < 1 || scale < 0 || scale > precision || precision > rescale.MaxDigits, !isBytes && precision > columnar.MaxNarrowPrecision:
		l.refuse(fmt.Errorf("decimal(%d,%d) is not a valid type for %v", precision, scale, l.Physical))
		return
	case precision > columnar.MaxPrecision:
		l.Type, l.convert, l.readOnly = rescale.DecimalType(precision, scale, hint.stated), fromLongDecimals(scale), true
		if l.Type.Kind != columnar.KindDecimal {
			l.order = unordered
		}
		return
	case l.Physical == format.Int32:
		l.convert = widen
	case isBytes:
		l.convert, l.readOnly = fromBigEndian, l.Width == 0 || l.Width > decimalBytes
		l.ShortDecimal = 0 < l.Width && l.Width <= 8 && columnar.Decimal(precision, scale).Storage() == columnar.StoreInt64
	}
	l.Type = columnar.Decimal(precision, scale)
}

// decimalBytes is the width of the longest decimal.
const decimalBytes = 16

// refuse makes reading the leaf fail, which leaves the file's other columns usable.
func (l *Leaf) refuse(err error) {
	l.order, l.readOnly = unordered, true
	l.convert = func(*columnar.Arena, *columnar.Vector, *columnar.Type) (*columnar.Vector, error) { return nil, err }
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
	nanos  = format.TimeUnit{Value: new(format.NanoSeconds)}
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
