package columnar

import "github.com/glintdf/glint/columnar/decimal"

// A Storage is how a flat vector holds its values. Kernels that do not care
// about meaning, such as comparing and copying, switch on it.
type Storage uint8

// The storages.
const (
	StoreBool Storage = iota
	StoreInt8
	StoreInt16
	StoreInt32
	StoreInt64
	StoreInt128
	StoreFloat32
	StoreFloat64
	StoreView
	StoreList
	StoreStruct
)

// Integer is the Go types that store integers, dates, timestamps, intervals and
// narrow decimals.
type Integer interface {
	int8 | int16 | int32 | int64
}

// Floating is the Go types that store floats and doubles.
type Floating interface{ float32 | float64 }

// Number is the storage types with Go's arithmetic and ordering.
type Number interface{ Integer | Floating }

// Fixed is the pointer-free types that vectors and arenas hold. The unsigned
// ones serve hashes, bitmaps and raw bits.
type Fixed interface {
	Number | bool | decimal.Int128 | View | uint8 | uint16 | uint32 | uint64
}

var widths = [...]int{
	StoreBool: 1, StoreInt8: 1, StoreInt16: 2, StoreInt32: 4, StoreInt64: 8, StoreInt128: 16,
	StoreFloat32: 4, StoreFloat64: 8, StoreView: 16, StoreList: 0, StoreStruct: 0,
}

// Storage returns how values of t are held.
func (t *Type) Storage() Storage {
	if t.Precision > MaxNarrowPrecision {
		return StoreInt128
	}
	return kinds[t.Kind].storage
}

// Width returns the bytes that a value takes in Vector.Data; 0 if t is nested.
func (t *Type) Width() int { return widths[t.Storage()] }

// IsInteger reports whether s holds integers of at most 64 bits.
func (s Storage) IsInteger() bool { return StoreInt8 <= s && s <= StoreInt64 }
