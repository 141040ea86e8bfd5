package jsoncodec

import (
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/textcodec"
)

// Options govern decoding, inference and encoding.
type Options struct {
	Syntax
	textcodec.Formats
	PrimitivesAsString bool
	DropFieldIfAllNull bool
	IgnoreNullFields   bool
	// KeysInAnyCase lets a key that has no field of its spelling stand for one that differs only in case.
	KeysInAnyCase bool
	// ValueColumn is the table's name for records that are not objects.
	ValueColumn string
}

// ReadOptions reads Spark's options for JSON. The zone is the session's.
func ReadOptions(s textcodec.GivenOptions, zone *temporal.Zone) Options {
	s.OneOf("prefersDecimal", "", "false")
	s.OneOf("inferTimestamp", "", "false")
	s.Lookup("samplingRatio") // inference always sees every record
	return Options{
		Syntax: Syntax{
			SingleQuotes:      s.Bool("allowSingleQuotes", true),
			Comments:          s.Bool("allowComments", false),
			UnquotedNames:     s.Bool("allowUnquotedFieldNames", false),
			LeadingZeros:      s.Bool("allowNumericLeadingZeros", false),
			NonNumericNumbers: s.Bool("allowNonNumericNumbers", true),
			AnyEscape:         s.Bool("allowBackslashEscapingAnyCharacter", false),
			ControlCharacters: s.Bool("allowUnquotedControlChars", false),
		},
		Formats:            textcodec.ReadFormats(s, zone),
		PrimitivesAsString: s.Bool("primitivesAsString", false),
		DropFieldIfAllNull: s.Bool("dropFieldIfAllNull", false),
		IgnoreNullFields:   s.Bool("ignoreNullFields", true),
	}
}
