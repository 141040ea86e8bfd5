package textcodec

import (
	"fmt"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// A Fault is what is wrong with one record.
type Fault struct {
	Row   int // in the batch
	At    int // in the text
	Cause string
	Kind  FaultKind
}

// A FaultKind says what can be done about a fault.
type FaultKind uint8

const (
	// Damaged means that the record itself is bad, so a tolerant mode gives the right rows.
	Damaged FaultKind = iota
	// Misread means that the file may well be sound. The cause names the option that reads it; a tolerant mode would lose rows.
	Misread
	// Ambiguous means that the text has two readings. It is an error in every mode.
	Ambiguous
)

// NotA returns the cause for a value that is not of the type that its field has.
func NotA(field string, value []byte, t *columnar.Type) string {
	return fmt.Sprintf("the value %.60q of `%s` is not a valid %s", value, field, t)
}

// Error returns the error of a function that met the fault in the given record.
func (f Fault) Error(record string) error {
	return sqlerr.New(sqlerr.MalformedRecord, "Malformed record %.200q: %s. To get nulls instead, set the option mode to PERMISSIVE.", record, f.Cause)
}

// A Mode is what becomes of a malformed record.
type Mode string

// Spark's modes.
const (
	FailFast      Mode = "FAILFAST"      // it is an error
	DropMalformed Mode = "DROPMALFORMED" // it is left out
	Permissive    Mode = "PERMISSIVE"    // what cannot be read is null
)

// Tolerance says how to treat malformed records.
type Tolerance struct {
	Mode Mode
	// CorruptColumn names the string column, if the schema has it, that holds their text.
	CorruptColumn string
}

// ReadTolerance reads Spark's options for malformed records. The first of modes is the default.
func ReadTolerance(s GivenOptions, modes ...Mode) Tolerance {
	names := make([]string, len(modes))
	for i, mode := range modes {
		names[i] = string(mode)
	}
	return Tolerance{Mode(s.OneOf("mode", names[0], names...)), s.Text("columnNameOfCorruptRecord", "_corrupt_record")}
}

// CorruptIndex returns the position of the column for malformed records in schema, or -1.
func (t Tolerance) CorruptIndex(schema columnar.Schema) int {
	if i := schema.Index(t.CorruptColumn); i >= 0 && t.Mode == Permissive && schema[i].Type.Kind == columnar.KindString {
		return i
	}
	return -1
}

// CorruptRecords returns n rows that are null except for the records that have faults.
func CorruptRecords(a *columnar.Arena, n int, faults []Fault, record func(row int) string) *columnar.Vector {
	texts, valid := columnar.NewTextWriter(a, columnar.String, n), columnar.Bitmap(columnar.Zeros[uint64](a, columnar.BitmapWords(n)))
	for _, f := range faults {
		if !valid.Get(f.Row) {
			texts.Set(f.Row, record(f.Row))
			valid.Set(f.Row)
		}
	}
	return texts.Vector().Masked(a, valid)
}
