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
	"github.com/glintdf/glint/io/table"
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
	if !strings.Contains(text, "%") {
		return text
	}
	return escaped.ReplaceAllStringFunc(text, func(code string) string {
		b, _ := hex.DecodeString(code[1:])
		return string(b)
	})
}

// Folders splits the name of a partition into its name=value folders.
func Folders(partition string) []string {
	return strings.FieldsFunc(partition, func(r rune) bool { return r == '/' })
}

// PartitionColumns returns the names of the columns that a partition's name has.
func PartitionColumns(partition string) []string {
	names := Folders(partition)
	for i, folder := range names {
		name, _, _ := strings.Cut(folder, "=")
		names[i] = unescape(name)
	}
	return names
}

func sameNames(a, b []string) bool { return slices.EqualFunc(a, b, strings.EqualFold) }

// folderTexts returns, for each of so many columns, the text of its value in each of the partitions' names.
func folderTexts(names []string, columns int) []*columnar.Vector {
	texts := columnar.NewBatchBuilder(slices.Repeat([]*columnar.Type{columnar.String}, columns))
	for _, name := range names {
		for c, folder := range Folders(name) {
			if _, text, _ := strings.Cut(folder, "="); text == nullFolder {
				texts.Columns[c].AppendNull()
			} else {
				texts.Columns[c].AppendText(unescape(text))
			}
		}
	}
	return texts.Finish().Columns
}

// ParsePartitions reads the values in the names of partitions, such as "year=2024/country=FR". A column
// without a type is given the one that all its values look like.
func ParsePartitions(names []string, columns []table.Column, zone *temporal.Zone) ([]table.Partition, error) {
	wanted := table.NamesOf(columns)
	partitions := make([]table.Partition, len(names))
	for i, name := range names {
		if !sameNames(PartitionColumns(name), wanted) {
			return nil, sqlerr.New("CONFLICTING_PARTITION_COLUMN_NAMES", "The table is partitioned by %q, but has files in the folder %q.", wanted, name)
		}
		partitions[i] = table.Partition{Name: name, Values: make([]*columnar.Vector, len(columns))}
	}
	for c, texts := range folderTexts(names, len(columns)) {
		var values *columnar.Vector
		var bad int
		if columns[c].Type == nil {
			values = inferValues(texts, zone)
		} else if values, bad = ParseValues(texts, columns[c].Type, zone); values == nil {
			return nil, sqlerr.New("INVALID_PARTITION_VALUE", "The value %q of partition column `%s` in the folder %s is not a valid %v.",
				texts.Text(bad), columns[c].Name, names[bad], columns[c].Type)
		}
		for i := range partitions {
			partitions[i].Values[c] = values.Scalar(i)
		}
	}
	return partitions, nil
}

// parsePartitionsOf gives entries the values of their partitions, and returns the distinct ones in the order of the files.
func parsePartitionsOf(entries []*entry, columns []table.Column, zone *temporal.Zone) ([]table.Partition, error) {
	var names []string
	places := map[string]int{}
	for _, e := range entries {
		if _, known := places[e.Partition.Name]; !known {
			places[e.Partition.Name] = len(names)
			names = append(names, e.Partition.Name)
		}
	}
	partitions, err := ParsePartitions(names, columns, zone)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		e.Partition = partitions[places[e.Partition.Name]]
	}
	return partitions, nil
}

// commonPartitionColumns returns the columns that every file's folders name.
func commonPartitionColumns(entries []*entry) ([]string, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	names := PartitionColumns(entries[0].Partition.Name)
	for i, e := range entries[1:] {
		if e.Partition.Name == entries[i].Partition.Name {
			continue
		}
		if other := PartitionColumns(e.Partition.Name); !sameNames(names, other) {
			return nil, sqlerr.New("CONFLICTING_PARTITION_COLUMN_NAMES",
				"%s is partitioned by %q, but %s by %q. To read them without partition columns, set recursiveFileLookup.",
				entries[0].Path, names, e.Path, other)
		}
	}
	return names, nil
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
		values, _ := ParseValues(texts, candidate.typ, zone)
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

// ParseValues returns the texts as type t, or nil and a row that is not one.
func ParseValues(texts *columnar.Vector, t *columnar.Type, zone *temporal.Zone) (values *columnar.Vector, bad int) {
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
