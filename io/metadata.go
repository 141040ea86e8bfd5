package io

import "github.com/glintdf/glint/columnar"

// FileBacked is a Table whose rows come from files. Besides the columns of its schema it has metadata columns,
// which a Request asks for by [MetadataColumn.Position].
type FileBacked interface {
	// HasRowIndex reports whether the table has the column RowIndex. It has all the others but RowKey.
	HasRowIndex() bool
}

// Fetchable is a FileBacked table that can read a few rows for much less than all of them.
type Fetchable interface {
	// FetchesRows reports whether the table has the column RowKey, and skips the rows that a predicate In on it leaves out.
	FetchesRows() bool
}

// A MetadataColumn tells where a row is stored. Those up to RowIndex are the fields of Spark's _metadata.
type MetadataColumn int

// The metadata columns.
const (
	FilePath MetadataColumn = iota
	FileName
	FileSize
	FileBlockStart // always 0: a file counts as one block
	FileBlockLength
	FileModificationTime
	RowIndex // from 0 in each file, counting deleted rows too
	FileURI  // what input_file_name() gives
	FileKey  // the path that the file's table lists it by
	RowKey   // tells the rows of a Fetchable table apart, in all of a query's scans
)

var metadataFields = [...]columnar.Field{
	FilePath:             {Name: "file_path", Type: columnar.String},
	FileName:             {Name: "file_name", Type: columnar.String},
	FileSize:             {Name: "file_size", Type: columnar.BigInt},
	FileBlockStart:       {Name: "file_block_start", Type: columnar.BigInt},
	FileBlockLength:      {Name: "file_block_length", Type: columnar.BigInt},
	FileModificationTime: {Name: "file_modification_time", Type: columnar.Timestamp},
	RowIndex:             {Name: "row_index", Type: columnar.BigInt},
	FileURI:              {Name: "input_file_name()", Type: columnar.String},
	FileKey:              {Name: "file", Type: columnar.String},
	RowKey:               {Name: "row_key", Type: columnar.BigInt},
}

// Field returns the column's name and type.
func (m MetadataColumn) Field() columnar.Field { return metadataFields[m] }

// Position returns the column's place in a table with a schema. Metadata columns follow the schema's.
func (m MetadataColumn) Position(schema columnar.Schema) int { return len(schema) + int(m) }

// MetadataAt returns the metadata column at a position of a table with a schema, if it is one.
func MetadataAt(schema columnar.Schema, position int) (MetadataColumn, bool) {
	return MetadataColumn(position - len(schema)), position >= len(schema)
}

// A Position is where a row lies in its table. It grows in the table's order, and does not depend on how
// a scan is cut, filtered or shared among workers.
type Position struct {
	// File counts all the table's files, from 0.
	File int
	// Row is below 2^40. It is the row's index where the format knows that; in text it may skip numbers.
	Row int64
}

// Positioned is a Reader, or a BatchReader, that knows where its rows lie.
type Positioned interface {
	// Position returns that of the current batch's first row. The others follow it one by one.
	Position() Position
}
