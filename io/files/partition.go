package files

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/sqlerr"
)

// nullFolder is Hive's name for a null. A string that spells it is escaped.
const nullFolder = "__HIVE_DEFAULT_PARTITION__"

// FolderName returns name=value for a row, in a form that is one safe path element.
func FolderName(column string, v *columnar.Vector, row int, zone *temporal.Zone) string {
	name := escape(column)
	if strings.HasPrefix(name, ".") { // would be hidden
		name = "%2E" + name[1:]
	}
	if v.IsNull(row) {
		return name + "=" + nullFolder
	}
	value := escape(display.Cast.Text(v, row, zone))
	if value == nullFolder || hidden("="+value) {
		value = strings.ReplaceAll(value, "_", "%5F")
	}
	return name + "=" + value
}

// escape percent-encodes what Hive does, what Windows forbids, and stray bytes.
func escape(text string) string {
	var out strings.Builder
	valid := utf8.ValidString(text)
	for i, c := range []byte(text) {
		if c < ' ' || c == 0x7f || c >= utf8.RuneSelf && !valid || strings.IndexByte("\"#%'*/:=?\\{[]^<>|", c) >= 0 ||
			i == len(text)-1 && (c == '.' || c == ' ') {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

var escaped = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)

// unescape leaves alone a percent sign that starts no escape.
func unescape(text string) string {
	return escaped.ReplaceAllStringFunc(text, func(code string) string {
		b, _ := hex.DecodeString(code[1:])
		return string(b)
	})
}

// partitionNames returns the columns that a file's folders name.
func (e *entry) partitionNames() []string {
	names := make([]string, len(e.folders))
	for i, folder := range e.folders {
		name, _, _ := strings.Cut(folder, "=")
		names[i] = unescape(name)
	}
	return names
}

func sameNames(a, b []string) bool { return slices.EqualFunc(a, b, strings.EqualFold) }

// A partitionColumn has one value for each file of a table.
type partitionColumn struct {
	name   string
	values *columnar.Vector
}

// partitionColumns types the folders' values by the given schema, or else by
// what they all look like.
func partitionColumns(entries []*entry, given columnar.Schema, zone *temporal.Zone) ([]partitionColumn, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	names := entries[0].partitionNames()
	for _, e := range entries[1:] {
		if other := e.partitionNames(); !sameNames(names, other) {
			return nil, sqlerr.New("CONFLICTING_PARTITION_COLUMN_NAMES",
				"%s is partitioned by %q, but %s by %q. To read them without partition columns, set recursiveFileLookup.",
				entries[0].path, names, e.path, other)
		}
	}
	columns := make([]partitionColumn, len(names))
	for c, name := range names {
		texts := columnar.NewBuilder(columnar.String)
		for _, e := range entries {
			if _, text, _ := strings.Cut(e.folders[c], "="); text == nullFolder {
				texts.AppendNull()
			} else {
				texts.AppendText(unescape(text))
			}
		}
		values := texts.Finish()
		if i := find(given, name); i < 0 {
			values = inferValues(values, zone)
		} else if parsed, bad := parseValues(values, given[i].Type, zone); parsed != nil {
			values = parsed
		} else {
			return nil, sqlerr.New("INVALID_PARTITION_VALUE", "The value %q of partition column `%s` in %s is not a valid %v.",
				values.Text(bad), name, entries[bad].path, given[i].Type)
		}
		columns[c] = partitionColumn{name, values}
	}
	return columns, nil
}

// inferred lists the types to try, with the spelling that each needs. A number
// with a leading zero or too many digits stays text, so that nothing is lost.
var inferred = []struct {
	typ      *columnar.Type
	spelling *regexp.Regexp
}{
	{columnar.Int, wholeNumber},
	{columnar.BigInt, wholeNumber},
	{columnar.Decimal(columnar.MaxPrecision, 0), wholeNumber},
	{columnar.Double, regexp.MustCompile(`^(-?(0|[1-9]\d*)(\.\d+(E-?\d+)?)?|NaN|-?Infinity)$`)},
	{columnar.Date, regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)},
	{columnar.Timestamp, regexp.MustCompile(`^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{1,6})?$`)},
}

var wholeNumber = regexp.MustCompile(`^(0|-?[1-9]\d*)$`)

// inferValues returns the texts in the first type that keeps them all distinct.
func inferValues(texts *columnar.Vector, zone *temporal.Zone) *columnar.Vector {
	rows := map[string]int{} // one for each distinct text
	for i := range texts.Len {
		if !texts.IsNull(i) {
			rows[texts.Text(i)] = i
		}
	}
candidates:
	for _, candidate := range inferred {
		values, _ := parseValues(texts, candidate.typ, zone)
		if values == nil || len(rows) == 0 {
			continue
		}
		seen := map[string]bool{}
		for text, row := range rows {
			const exactDigits = 15
			printed := display.Cast.Text(values, row, zone)
			if seen[printed] || !candidate.spelling.MatchString(text) ||
				candidate.typ == columnar.Double && len(text) > exactDigits && printed != text {
				continue candidates
			}
			seen[printed] = true
		}
		return values
	}
	return texts
}

// parseValues returns the texts as type t, or nil and a row that is not one.
func parseValues(texts *columnar.Vector, t *columnar.Type, zone *temporal.Zone) (values *columnar.Vector, bad int) {
	var text textcodec.Text
	cells := make([]textcodec.Cell, texts.Len)
	for i := range cells {
		if start := len(text.Bytes); !texts.IsNull(i) {
			text.Bytes = append(text.Bytes, texts.Text(i)...)
			cells[i] = textcodec.NewCell(textcodec.Plain, start, len(text.Bytes))
		}
	}
	text.Pad(text.Bytes)
	values, rejected := (&textcodec.Converter{Formats: textcodec.Formats{Zone: zone}}).Convert(nil, t, &text, cells)
	if len(rejected) > 0 {
		return nil, int(rejected[0])
	}
	return values.Clone(), 0
}
