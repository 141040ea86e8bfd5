// Package arrowmeta reads the FlatBuffers in which Arrow describes a schema. Unlike Arrow's own reader, it does no
// more work than the bytes allow, whatever counts they claim.
package arrowmeta

import (
	"errors"
	"fmt"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"
)

// ErrDamaged is the error for metadata that cannot be right.
var ErrDamaged = errors.New("its Arrow metadata is damaged")

// maxDepth is as deep as Arrow's reader lets types nest.
const maxDepth = 64

// The places of fields in the tables of Arrow's Message.fbs and Schema.fbs.
const (
	messageHeader                                           = 2
	schemaFields, schemaMetadata                            = 1, 2
	fieldName, fieldKind, fieldType                         = 0, 2, 3
	fieldDictionary, fieldChildren, fieldMetadata           = 4, 5, 6
	dictionaryID, durationUnit, unionIDs, binaryWidth       = 0, 0, 1, 0
	decimalPrecision, decimalScale, decimalBits             = 0, 1, 2
	defaultDecimalBits, defaultDurationUnit, largestUnitTag = 128, 1, 3
)

// A Kind is a member of the union Type in Schema.fbs.
type Kind uint8

// The kinds that need attention.
const (
	Decimal         Kind = 7
	Union           Kind = 14
	FixedSizeBinary Kind = 15
	Map             Kind = 17
	Duration        Kind = 18
	RunEndEncoded   Kind = 22
	BinaryView      Kind = 23
	StringView      Kind = 24
)

// A Field is a column, or a part of one.
type Field struct {
	Name     string
	Kind     Kind
	Children []Field
	// IsDictionary says that the values are in the dictionary with DictionaryID.
	IsDictionary bool
	DictionaryID int64
	// Precision, Scale and Bits describe a decimal, and Unit a duration.
	Precision, Scale, Bits int
	Unit                   time.Duration

	table Table
}

// Fields returns the columns that a schema message lists.
func Fields(message []byte) (fields []Field, err error) {
	defer func() {
		if recover() != nil {
			fields, err = nil, ErrDamaged
		}
	}()
	r := schemaReader{budget: len(message)}
	return r.fields(Root(message).Child(messageHeader), schemaFields, schemaMetadata, 0)
}

// A schemaReader holds a schema to no more fields, metadata entries and members of unions than it has bytes.
type schemaReader struct{ budget int }

func (r *schemaReader) spend(t Table, vector int) bool {
	_, count := t.Vector(vector)
	r.budget -= int(count)
	return r.budget >= 0
}

func (r *schemaReader) fields(parent Table, list, metadata, depth int) ([]Field, error) {
	if !r.spend(parent, list) || !r.spend(parent, metadata) {
		return nil, ErrDamaged
	}
	if depth > maxDepth {
		return nil, fmt.Errorf("its types are nested more than %d deep", maxDepth)
	}
	first, count := parent.Vector(list)
	fields := make([]Field, count)
	for i := range count {
		var err error
		t := Table{flatbuffers.Table{Bytes: parent.Bytes, Pos: parent.Indirect(first + i*flatbuffers.SizeUOffsetT)}}
		if fields[i], err = r.field(t, depth); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func (r *schemaReader) field(t Table, depth int) (f Field, err error) {
	f = Field{Kind: Kind(t.GetByteSlot(Slot(fieldKind), 0)), table: t}
	if t.Has(fieldName) {
		f.Name = t.String(t.Pos + flatbuffers.UOffsetT(t.Offset(Slot(fieldName)))) // shares the bytes
	}
	if f.IsDictionary = t.Has(fieldDictionary); f.IsDictionary {
		encoding := t.Child(fieldDictionary)
		f.DictionaryID = encoding.GetInt64Slot(Slot(dictionaryID), 0)
	}
	switch f.Kind {
	case Decimal:
		details := t.Child(fieldType)
		f.Precision = int(details.GetInt32Slot(Slot(decimalPrecision), 0))
		f.Scale = int(details.GetInt32Slot(Slot(decimalScale), 0))
		f.Bits = int(details.GetInt32Slot(Slot(decimalBits), defaultDecimalBits))
	case Duration:
		details := t.Child(fieldType)
		units := [largestUnitTag + 1]time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}
		f.Unit = units[details.GetInt16Slot(Slot(durationUnit), defaultDurationUnit)]
	case Union:
		if !r.spend(t.Child(fieldType), unionIDs) {
			return f, ErrDamaged
		}
	default:
	}
	f.Children, err = r.fields(t, fieldChildren, fieldMetadata, depth+1)
	return f, err
}

// RetypeAsBytes rewrites the message so that a decimal's field has binary values of the same width.
func (f *Field) RetypeAsBytes() {
	details := f.table.Child(fieldType)
	f.table.MutateByteSlot(Slot(fieldKind), byte(FixedSizeBinary))
	details.MutateInt32Slot(Slot(binaryWidth), int32(f.Bits/8))
}

// A Table is a FlatBuffers table. Its methods panic where it points outside its bytes.
type Table struct{ flatbuffers.Table }

// Root returns the table that a buffer starts with.
func Root(data []byte) Table {
	return Table{flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}}
}

// Slot returns where a table notes the field with this number.
func Slot(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }

// Has reports whether a field is present.
func (t Table) Has(field int) bool { return t.Offset(Slot(field)) != 0 }

// Child returns the table in a field.
func (t Table) Child(field int) (child Table) {
	t.Union(&child.Table, flatbuffers.UOffsetT(t.Offset(Slot(field))))
	return child
}

// Vector returns the place and the length of the vector in a field, or zeros.
func (t Table) Vector(field int) (first, count flatbuffers.UOffsetT) {
	offset := flatbuffers.UOffsetT(t.Offset(Slot(field)))
	if offset == 0 {
		return 0, 0
	}
	return t.Table.Vector(offset), flatbuffers.UOffsetT(t.VectorLen(offset))
}
