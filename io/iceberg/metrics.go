package iceberg

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
)

// The fields of a manifest that have statistics of a file's columns.
var (
	nullCounts  = recordField{110, "null_value_counts"}
	lowerBounds = recordField{125, "lower_bounds"}
	upperBounds = recordField{128, "upper_bounds"}
	nanCounts   = recordField{137, "nan_value_counts"}

	metricFields = []string{nullCounts.name, lowerBounds.name, upperBounds.name, nanCounts.name}
)

// metrics are the statistics of a batch of files.
type metrics struct{ nulls, nans, lower, upper metric }

// A metric has, for each file, pairs of a field's id and a value.
type metric struct {
	recordList
	ids, values *columnar.Vector
}

func metricsOf(file records) metrics {
	read := func(f recordField, keyID int32, t *columnar.Type) metric {
		pairs := file.list(f)
		return metric{pairs, pairs.required(recordField{keyID, "key"}, columnar.Int), pairs.optional(recordField{keyID + 1, "value"}, t)}
	}
	return metrics{
		nulls: read(nullCounts, 121, columnar.BigInt), nans: read(nanCounts, 138, columnar.BigInt),
		lower: read(lowerBounds, 126, columnar.Binary), upper: read(upperBounds, 129, columnar.Binary),
	}
}

// find returns the place among the values of a file's value for a field, or -1.
func (m *metric) find(row int, id int32) int {
	from, to := m.span(row)
	for i := from; i < to; i++ {
		if m.ids.Int64(i) == int64(id) && !m.values.IsNull(i) {
			return i
		}
	}
	return -1
}

func (m *metric) count(row int, id int32) int64 {
	if i := m.find(row, id); i >= 0 {
		return m.values.Int64(i)
	}
	return unknownCount
}

func (m *metric) bytes(row int, id int32) []byte {
	if i := m.find(row, id); i >= 0 {
		return bytesAt(m.values, i)
	}
	return nil
}

// bounds returns nil for one that is not known.
func (m *metrics) bounds(row int, id int32) (lower, upper []byte) {
	return m.lower.bytes(row, id), m.upper.bytes(row, id)
}

// mayMatch is false only if no row of a file, which has so many, meets all the predicates.
func (m *metrics) mayMatch(row int, rows int64, schema *table.Schema, predicates []io.Predicate) bool {
	for _, p := range predicates {
		column := schema.Columns[p.Column].Stored
		nulls := m.nulls.count(row, column.ID)
		zone := io.Zone{NoNulls: nulls == 0, AllNulls: rows > 0 && nulls == rows}
		lower, upper := m.bounds(row, column.ID)
		zone.Min, zone.Max = decodeBounds(lower, upper, column.Type, m.nans.count(row, column.ID) != 0)
		if !p.MayMatch(zone) {
			return false
		}
	}
	return true
}
