package table

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/io"
)

// A DataFile is one file of a table, and what is known about it without opening it.
type DataFile struct {
	// Path tells the file from all others of its table. It is a URL, or a path with forward slashes.
	Path    string
	Size    int64
	ModTime time.Time
	// Version, unless empty, is what the file system or store called this content when the file was listed.
	// Reading fails if that has changed.
	Version string
	// Rows counts deleted rows too. It is 0 if unknown.
	Rows      int64
	Partition Partition
	// Constants has, by field id, the values that all its rows share, though the schema's PartitionBy does not list them.
	Constants map[int32]*columnar.Vector
	// Bounds, unless nil, describes the column at a position of the schema. It is a function so that a table
	// decodes only what a query asks about. It is safe for concurrent use.
	Bounds func(column int) ColumnBounds
	// DeletedRows, unless nil, loads the indexes of rows that no longer count.
	DeletedRows func(ctx context.Context) (RowSet, error)
}

// ColumnBounds are what is certain about a column of a file. The zero value knows nothing.
type ColumnBounds struct {
	// Min and Max are nil, or have one row of the column's type. No value that is not null lies outside them
	// in the order of columnar.Compare, in which NaN is the greatest.
	Min, Max *columnar.Vector
	// Nulls counts the nulls, if HasNullCount.
	Nulls        int64
	HasNullCount bool
}

// A RowSet is some indexes of a file's rows. A roaring bitmap is one.
type RowSet interface {
	Contains(row uint64) bool
	// Rank returns how many of the indexes are at most row.
	Rank(row uint64) uint64
}

// MayMatch is false only if no row of the file meets all the predicates, whose columns are positions in the schema.
func (f *DataFile) MayMatch(schema *Schema, predicates []io.Predicate) bool {
	if !f.Partition.MayMatch(schema, predicates) {
		return false
	}
	if f.Bounds == nil {
		return true
	}
	for _, p := range predicates {
		bounds := f.Bounds(p.Column)
		zone := io.Zone{Min: bounds.Min, Max: bounds.Max}
		if bounds.HasNullCount {
			zone.NoNulls = bounds.Nulls == 0
			zone.AllNulls = f.Rows > 0 && bounds.Nulls == f.Rows
		}
		if !p.MayMatch(zone) {
			return false
		}
	}
	return true
}

// A Partition is the rows of a table that share their values of its partition columns.
type Partition struct {
	// Name is how the table spells it: "year=2024/country=FR". One partition can have several spellings.
	Name string
	// Values has a frozen row for each of Schema.PartitionBy.
	Values []*columnar.Vector
}

// Key returns a text that two partitions of a table share exactly if their values are equal.
func (p Partition) Key() string {
	var key strings.Builder
	for _, value := range p.Values {
		if value.IsNull(0) {
			key.WriteString("null")
			continue
		}
		text := display.Cast.Text(value, 0, temporal.UTC)
		if value.Type.IsFloating() && text == "-0.0" {
			text = "0.0"
		}
		key.WriteString(strconv.Quote(text))
	}
	return key.String()
}

// MayMatch is false if one of the partition's values fails a predicate.
func (p Partition) MayMatch(schema *Schema, predicates []io.Predicate) bool {
	for _, predicate := range predicates {
		i := schema.PartitionIndex(predicate.Column)
		if i >= 0 && i < len(p.Values) && !predicate.MayMatch(io.ZoneOf(p.Values[i])) {
			return false
		}
	}
	return true
}
