// Package csvcodec turns CSV text into vectors and back, and detects its dialect
// and types. It serves both the file format and the SQL functions.
package csvcodec

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/textcodec"
)

// A Dialect says how text divides into records and fields.
type Dialect struct {
	Separator string
	// Quote, Escape and Comment are 0 for none. A quote inside quotes is doubled or
	// follows Escape.
	Quote, Escape, Comment    byte
	TrimLeading, TrimTrailing bool
	// StrayQuotes says what a quote means that is inside quotes and not escaped.
	StrayQuotes StrayQuotes
	// SkipEmptyRows passes over rows that have only separators.
	SkipEmptyRows bool
	// Lenient reads text as from_csv does: a field that is badly quoted stands for
	// itself, and nothing around a value is passed over.
	Lenient bool
}

// StrayQuotes is a value of Spark's option unescapedQuoteHandling. The zero value raises an error.
type StrayQuotes string

const (
	raiseError         StrayQuotes = "RAISE_ERROR"
	stopAtClosingQuote StrayQuotes = "STOP_AT_CLOSING_QUOTE" // it is part of the value, which goes on to a quote that ends a field
	stopAtDelimiter    StrayQuotes = "STOP_AT_DELIMITER"     // the value, with its quotes, goes on to the next separator
	backToDelimiter    StrayQuotes = "BACK_TO_DELIMITER"     // the value, with its quotes, ends at its first separator
	skipValue          StrayQuotes = "SKIP_VALUE"            // the value goes on to the next separator, and is null
)

// separatorMark returns the byte to mark in text so that every separator is marked.
func (d *Dialect) separatorMark() byte {
	if d.Separator[0] >= utf8.RuneSelf {
		return 0 // marked anyway
	}
	return d.Separator[0]
}

// Options govern decoding, inference and encoding.
type Options struct {
	Dialect
	textcodec.Formats
	// DecimalSeparator is 0 if it is to be detected.
	DecimalSeparator byte
	// Nulls stand for null, as an empty field does. Null is the first, which is written.
	Nulls []string
	Null  string
	// markers are also null among numbers, dates or booleans, in quotes or not.
	markers                       []string
	NaN, PositiveInf, NegativeInf string

	// For writing only.
	Empty    string // stands for the empty string
	QuoteAll bool
	// GuardFormulas keeps a spreadsheet from running text that looks like a formula.
	GuardFormulas bool
	// BinaryStyle, unless empty, is how to_csv writes a binary.
	BinaryStyle display.BinaryStyle
}

// ReadOptions reads Spark's options for CSV, with the given defaults. The zone is the session's.
func ReadOptions(s textcodec.GivenOptions, zone *temporal.Zone, defaults Dialect) Options {
	character := func(name string, otherwise byte) byte {
		text, ok := s.Lookup(name)
		switch {
		case !ok:
			return otherwise
		case len(text) > 1 || strings.ContainsAny(text, "\r\n") || !utf8.ValidString(text):
			s.Reject(name, text, "one ASCII character, or empty for none")
		case text != "":
			return text[0]
		}
		return 0
	}
	o := Options{
		Dialect:          defaults,
		Formats:          textcodec.ReadFormats(s, zone),
		DecimalSeparator: (s.OneOf("decimalSeparator", "", ".", ",") + "\x00")[0],
		NaN:              s.Text("nanValue", "NaN"),
		PositiveInf:      s.Text("positiveInf", "Inf"),
		NegativeInf:      s.Text("negativeInf", "-Inf"),
		QuoteAll:         s.Bool("quoteAll", false),
	}
	o.readNulls(s)
	o.StrayQuotes = StrayQuotes(s.OneOf("unescapedQuoteHandling", string(o.StrayQuotes),
		string(raiseError), string(stopAtClosingQuote), string(stopAtDelimiter), string(backToDelimiter), string(skipValue)))
	o.Separator = strings.ReplaceAll(s.Text("sep", s.Text("delimiter", o.Separator)), `\t`, "\t")
	o.Quote, o.Escape, o.Comment = character("quote", '"'), character("escape", o.Escape), character("comment", 0)
	o.TrimLeading = s.Bool("ignoreLeadingWhiteSpace", o.TrimLeading)
	o.TrimTrailing = s.Bool("ignoreTrailingWhiteSpace", o.TrimTrailing)
	o.Empty = s.Text("emptyValue", strings.Repeat(string(rune(cmp.Or(o.Quote, '"'))), 2))
	if o.Escape == o.Quote {
		o.Escape = 0
	}
	if o.Separator == "" && defaults.Separator != "" || strings.ContainsAny(o.Separator, "\r\n\x00"+string(rune(o.Quote))) {
		s.Reject("sep", o.Separator, "text with no quote or line break")
	}
	s.OneOf("escapeQuotes", "", "true")
	s.OneOf("preferDate", "", "true")
	for _, needless := range []string{"samplingRatio", "maxColumns", "maxCharsPerColumn"} {
		s.Lookup(needless)
	}
	return o
}

// ReadSheetOptions reads those of the options that also apply to the cells of a workbook.
func ReadSheetOptions(s textcodec.GivenOptions, zone *temporal.Zone) Options {
	o := Options{Dialect: Dialect{Separator: ","}, Formats: textcodec.ReadFormats(s, zone), DecimalSeparator: '.'}
	o.readNulls(s)
	return o
}

// usualNullMarkers are how R, spreadsheets and databases write a missing value.
var usualNullMarkers = []string{"NA", "N/A", "n/a", "NULL", "null", `\N`, "#N/A"}

// readNulls reads the option nullValue, which is one text or a JSON array of them. It replaces the usual markers.
func (o *Options) readNulls(s textcodec.GivenOptions) {
	text, given := s.Lookup("nullValue")
	if !given {
		if !o.Lenient {
			o.markers = usualNullMarkers
		}
		return
	}
	var list []string
	if !strings.HasPrefix(text, "[") || json.Unmarshal([]byte(text), &list) != nil || len(list) == 0 {
		list = []string{text}
	}
	o.Null = list[0]
	o.Nulls = slices.DeleteFunc(list, func(null string) bool { return null == "" })
	o.markers = o.Nulls
}

// NullMarkers returns the texts that IsNullMarker takes.
func (o *Options) NullMarkers() []string { return o.markers }

// IsNullMarker reports whether text stands for null among numbers, dates or booleans.
func (o *Options) IsNullMarker(text []byte) bool {
	return slices.Contains(o.markers, columnar.AsText(text))
}

// FromCSV and ToCSV are the dialects of Spark's functions of those names.
var (
	FromCSV = Dialect{Separator: ",", Escape: '\\', Lenient: true, StrayQuotes: stopAtDelimiter}
	ToCSV   = Dialect{Separator: ",", Escape: '\\', TrimLeading: true, TrimTrailing: true}
)
