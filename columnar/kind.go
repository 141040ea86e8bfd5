package columnar

// A Kind is a type without its parameters. The constants' order means nothing: ask a [Type] about its properties.
type Kind uint8

// The kinds, each with the Go type that stores a value.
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

	KindTimestampNanos    // int64 nanoseconds since 1970 in UTC
	KindTimestampNTZNanos // int64 nanoseconds since 1970 on a wall clock
	KindTime              // int64 nanoseconds since midnight
	KindCalendarInterval  // decimal.Int128, from [temporal.CalendarInterval.Bits]
	KindVariant           // View of the metadata and then the value, in Parquet's encoding of variants

	// KindCount is the number of kinds, so that a loop can range over them.
	KindCount
)

// traits are the groups that a kind belongs to.
type traits uint16

const (
	integer traits = 1 << iota
	floating
	numeric
	datetime
	timestamp
	instant // a timestamp that is shown in the session's time zone
	nanos   // a timestamp that counts nanoseconds
	interval
	nested
	unordered    // values have no order
	incomparable // nor do equal values form a group
)

// kinds describes each kind once. Every question about a type's kind is answered from here.
var kinds = [KindCount]struct {
	name    string
	storage Storage
	traits  traits
	// rank is a number's place in Spark's order of precedence.
	rank int
}{
	KindVoid:         {name: "void", storage: StoreBool},
	KindBoolean:      {name: "boolean", storage: StoreBool},
	KindTinyInt:      {name: "tinyint", storage: StoreInt8, traits: numeric | integer, rank: 1},
	KindSmallInt:     {name: "smallint", storage: StoreInt16, traits: numeric | integer, rank: 2},
	KindInt:          {name: "int", storage: StoreInt32, traits: numeric | integer, rank: 3},
	KindBigInt:       {name: "bigint", storage: StoreInt64, traits: numeric | integer, rank: 4},
	KindDecimal:      {name: "decimal", storage: StoreInt64, traits: numeric, rank: 5},
	KindFloat:        {name: "float", storage: StoreFloat32, traits: numeric | floating, rank: 6},
	KindDouble:       {name: "double", storage: StoreFloat64, traits: numeric | floating, rank: 7},
	KindString:       {name: "string", storage: StoreView},
	KindBinary:       {name: "binary", storage: StoreView},
	KindDate:         {name: "date", storage: StoreInt32, traits: datetime},
	KindTimestamp:    {name: "timestamp", storage: StoreInt64, traits: datetime | timestamp | instant},
	KindTimestampNTZ: {name: "timestamp_ntz", storage: StoreInt64, traits: datetime | timestamp},
	KindYearMonth:    {name: "interval", storage: StoreInt32, traits: interval},
	KindDayTime:      {name: "interval", storage: StoreInt64, traits: interval},
	KindArray:        {name: "array", storage: StoreList, traits: nested},
	KindMap:          {name: "map", storage: StoreList, traits: nested | unordered | incomparable},
	KindStruct:       {name: "struct", storage: StoreStruct, traits: nested},

	KindTimestampNanos:    {name: "timestamp(9)", storage: StoreInt64, traits: datetime | timestamp | instant | nanos},
	KindTimestampNTZNanos: {name: "timestamp_ntz(9)", storage: StoreInt64, traits: datetime | timestamp | nanos},
	KindTime:              {name: "time", storage: StoreInt64},
	KindCalendarInterval:  {name: "interval", storage: StoreInt128, traits: unordered},
	KindVariant:           {name: "variant", storage: StoreView, traits: unordered | incomparable},
}

func (t *Type) has(trait traits) bool { return kinds[t.Kind].traits&trait != 0 }

// IsInteger reports whether t is one of the four integer types.
func (t *Type) IsInteger() bool { return t.has(integer) }

// IsFloating reports whether t is float or double.
func (t *Type) IsFloating() bool { return t.has(floating) }

// IsNumeric reports whether t is an integer, decimal or floating type.
func (t *Type) IsNumeric() bool { return t.has(numeric) }

// NumericRank places a number's type in the order tinyint, smallint, int, bigint, decimal, float, double.
// It is 0 for any other type.
func (t *Type) NumericRank() int { return kinds[t.Kind].rank }

// IsDatetime reports whether t is a date or a timestamp.
func (t *Type) IsDatetime() bool { return t.has(datetime) }

// IsTimestamp reports whether t is a timestamp, with or without a time zone, in either unit.
func (t *Type) IsTimestamp() bool { return t.has(timestamp) }

// IsInstant reports whether t is a timestamp that counts from 1970 in UTC, and not on a wall clock.
func (t *Type) IsInstant() bool { return t.has(instant) }

// IsNanoTimestamp reports whether t is timestamp(9) or timestamp_ntz(9).
func (t *Type) IsNanoTimestamp() bool { return t.has(nanos) }

// InMicros returns the timestamp of microseconds for one of nanoseconds, and any other type as it is.
func (t *Type) InMicros() *Type {
	if !t.IsNanoTimestamp() {
		return t
	}
	return TimestampOf(t.IsInstant(), false)
}

// IsInterval reports whether t is a year-month or a day-time interval.
func (t *Type) IsInterval() bool { return t.has(interval) }

// IsNested reports whether t is an array, map or struct.
func (t *Type) IsNested() bool { return t.has(nested) }

// IsOrderable reports whether values of t can be compared and sorted.
func (t *Type) IsOrderable() bool {
	return !t.Contains(func(t *Type) bool { return t.has(unordered) })
}

// IsGroupable reports whether equal values of t can be told apart from others, as GROUP BY and DISTINCT need.
func (t *Type) IsGroupable() bool {
	return !t.Contains(func(t *Type) bool { return t.has(incomparable) })
}
