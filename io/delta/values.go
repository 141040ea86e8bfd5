package delta

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
)

// valueOf reads a value that the log has as text, or returns nil.
func valueOf(text string, typ *columnar.Type, zone *temporal.Zone) *columnar.Vector {
	if typ.Kind == columnar.KindString || typ.Kind == columnar.KindBinary {
		return columnar.TextScalar(typ, text)
	}
	value, _ := files.ParseValues(columnar.TextScalar(columnar.String, text), typ, zone)
	return value
}

// A partitionTable reads each distinct partition once.
type partitionTable struct {
	columns []table.Column
	// zone is that of timestamps without one. Spark writes them in its session's.
	zone  *temporal.Zone
	known map[string]table.Partition
	all   []table.Partition
}

func newPartitionTable(schema *table.Schema, zone *temporal.Zone) partitionTable {
	return partitionTable{columns: schema.Partitioning(), zone: zone, known: map[string]table.Partition{}}
}

func (t *partitionTable) of(texts map[string]*string) (table.Partition, error) {
	var key []byte
	for _, column := range t.columns {
		key = strconv.AppendQuote(key, partitionText(texts, column.Stored.Name))
	}
	partition, known := t.known[string(key)]
	if known {
		return partition, nil
	}
	for _, column := range t.columns {
		value := columnar.NullScalar(column.Type)
		if text := partitionText(texts, column.Stored.Name); text != "" {
			if value = valueOf(text, column.Type, t.zone); value == nil {
				return partition, fmt.Errorf("the value %q of the partition column `%s` is not a valid %v", text, column.Name, column.Type)
			}
		}
		partition.Name = path.Join(partition.Name, files.FolderName(column.Name, value, 0, t.zone))
		partition.Values = append(partition.Values, value)
	}
	t.known[string(key)], t.all = partition, append(t.all, partition)
	return partition, nil
}

// partitionText returns "" for null, which the protocol does not tell from the empty string.
func partitionText(texts map[string]*string, column string) string {
	if text, found := texts[column]; found {
		return valueOr(text)
	}
	for name, text := range texts {
		if strings.EqualFold(name, column) {
			return valueOr(text)
		}
	}
	return ""
}

type statistics struct {
	NumRecords                      int64
	MinValues, MaxValues, NullCount map[string]json.RawMessage
}

// described returns a file that has only the rows and bounds in an action's statistics. What cannot be read is unknown.
func described(text *string, schema *table.Schema) table.DataFile {
	var stats statistics
	if text == nil || json.Unmarshal([]byte(*text), &stats) != nil {
		return table.DataFile{}
	}
	return table.DataFile{Rows: stats.NumRecords, Bounds: func(position int) (bounds table.ColumnBounds) {
		column := schema.Columns[position].Stored
		if schema.PartitionIndex(position) >= 0 {
			return bounds
		}
		if nulls, err := strconv.ParseInt(string(stats.NullCount[column.Name]), 10, 64); err == nil {
			bounds.Nulls, bounds.HasNullCount = nulls, true
		}
		bounds.Min, bounds.Max = boundOf(stats.MinValues[column.Name], column.Type), boundOf(stats.MaxValues[column.Name], column.Type)
		if bounds.Max != nil {
			bounds.Max = aboveCut(bounds.Max)
		}
		return bounds
	}}
}

// boundOf returns a bound, or nil unless it is spelled as values of its type are. From a file that has only Parquet's
// older annotations, delta-rs takes the stored integers: a date's days, or a decimal's digits without their point.
func boundOf(raw json.RawMessage, typ *columnar.Type) *columnar.Vector {
	const digitsOfDouble = 15
	text := string(raw)
	isQuoted := strings.HasPrefix(text, `"`)
	if isQuoted && json.Unmarshal(raw, &text) != nil {
		return nil
	}
	var isTrusted bool // Floats never are, since their bounds leave out NaN.
	switch {
	case typ.IsInteger():
		isTrusted = true
	case typ.IsDatetime(), typ.Kind == columnar.KindString:
		isTrusted = isQuoted
	case typ.Kind == columnar.KindDecimal: // Some writers pass it through a double.
		isTrusted = typ.Precision <= digitsOfDouble && (typ.Scale == 0 || strings.Contains(text, "."))
	}
	if !isTrusted || !isQuoted && (text == "" || text == "null") {
		return nil
	}
	return valueOf(text, typ, temporal.UTC)
}

// aboveCut returns a bound that holds although writers cut timestamps to milliseconds, and strings to a prefix.
func aboveCut(greatest *columnar.Vector) *columnar.Vector {
	const microsPerMilli = 1000
	switch typ := greatest.Type; {
	case typ.IsTimestamp():
		return columnar.IntScalar(typ, max(greatest.Int64(0), greatest.Int64(0)+microsPerMilli))
	case typ.Kind == columnar.KindString:
		// Spark marks a cut with U+FFFD, though the rest may start with a greater character.
		return columnar.TextScalar(typ, strings.TrimSuffix(greatest.Text(0), "\ufffd")+"\xff")
	default:
		return greatest
	}
}

// textOf spells a value that is not null as the log does.
func textOf(value *columnar.Vector) string {
	text := display.Cast.Text(value, 0, temporal.UTC)
	if value.Type.Kind == columnar.KindTimestamp {
		return strings.Replace(text, " ", "T", 1) + "Z"
	}
	return text
}

func partitionTexts(schema *table.Schema, partition table.Partition) map[string]*string {
	texts := map[string]*string{}
	for i, column := range schema.Partitioning() {
		if texts[column.Stored.Name] = nil; !partition.Values[i].IsNull(0) {
			texts[column.Stored.Name] = new(textOf(partition.Values[i]))
		}
	}
	return texts
}

// An object is some JSON that is being put together.
type object = map[string]any

// statisticsText has the bounds that every reader takes as they are meant.
func statisticsText(file table.DataFile, schema *table.Schema) *string {
	least, greatest, nulls := object{}, object{}, object{}
	for position := 0; position < len(schema.Columns) && file.Bounds != nil; position++ {
		name, bounds := schema.Columns[position].Stored.Name, file.Bounds(position)
		if bounds.HasNullCount {
			nulls[name] = bounds.Nulls
		}
		if low, high := boundJSON(bounds.Min), boundJSON(bounds.Max); low != nil && high != nil {
			least[name], greatest[name] = low, high
		}
	}
	text, err := json.Marshal(object{"numRecords": file.Rows, "minValues": least, "maxValues": greatest, "nullCount": nulls})
	if err != nil {
		return nil
	}
	return new(string(text))
}

func boundJSON(value *columnar.Vector) any {
	const longest, digitsOfDouble = 64, 15
	if value == nil {
		return nil
	}
	switch typ, text := value.Type, textOf(value); {
	case typ.IsInteger(), typ.Kind == columnar.KindDecimal && typ.Precision <= digitsOfDouble:
		return json.RawMessage(text)
	case typ.Kind == columnar.KindString && len(text) <= longest && utf8.ValidString(text):
		return text
	case typ.IsDatetime() && text[0] != '+' && text[0] != '-': // a year of four digits
		return strings.Replace(text, " ", "T", 1)
	default:
		return nil
	}
}
