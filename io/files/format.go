// Package files makes one table of many files, and writes files so that a
// failure never damages the old data. It serves every file format: a format
// supplies only how to read and write a single file.
package files

import (
	"context"
	stdio "io"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
)

// A File is the content of one file, open for the length of a call or a scan.
type File struct {
	stdio.ReaderAt
	// Name is the file's path, for messages and for its extension.
	Name string
	Size int64
}

// A Format reads files of one kind. An error that is not from package sqlerr is
// given the file's name on its way to the user.
type Format interface {
	// Inspect learns a file's schema, using at most so many threads. Unless it is
	// nil, given is the schema that the user stated, without partition columns.
	Inspect(ctx context.Context, file File, given columnar.Schema, threads int) (Part, error)
}

// A Part is what a Format has learnt about one file, and is kept for its scans.
type Part interface {
	Schema() columnar.Schema
	// Scan is io.Table's. The request names only columns and struct fields that the
	// part has, in its own types, unless the format is Untyped. Readers should be io.Positioned:
	// otherwise one worker reads the whole file whenever a query needs its rows' positions.
	Scan(ctx context.Context, file File, request io.Request) (io.Scan, error)
}

// Untyped is a Format, such as CSV, whose values take their types as they are
// parsed. Its parts are asked for columns by the table's positions, names and
// types, and give nulls for those that they lack.
type Untyped interface {
	Format
	// Merge returns the one schema that suits all the parts. It is not called if
	// the user stated a schema.
	Merge(parts []Part) (columnar.Schema, error)
}

// Sized is a Part that may be large, so that a table keeps only some and inspects the other files again.
type Sized interface {
	// Size returns about how many bytes the part holds.
	Size() int64
}

// Described is a Part that knows about its contents, as io.Described does. It is
// asked about the positions that a scan would be. It may leave out the columns, and if it knows nothing the rows too.
type Described interface {
	Statistics(file File, positions []int) (io.Statistics, error)
}

// An Encoding writes files of one kind.
type Encoding interface {
	// Extension ends the names of the files in a folder: ".csv.gz".
	Extension() string
	// NewWriter starts a file, or refuses the schema. w is not buffered.
	NewWriter(w stdio.Writer, schema columnar.Schema) (Writer, error)
}

// A Writer writes one file.
type Writer interface {
	// NewEncoder returns an encoder whose Flush adds rows to the file. Several
	// goroutines may call it at once.
	NewEncoder() io.Encoder
	// Close ends the file. It is not called if the write is abandoned.
	Close() error
}

// Holding is a Writer that holds flushed rows back, to write them in larger groups.
type Holding interface {
	// Held returns the bytes held back.
	Held() int64
	// Drain writes them.
	Drain() error
}

// Bounding is a Writer that can describe its file once it is closed, for a table's statistics.
type Bounding interface {
	Bounds(column int) table.ColumnBounds
}

// Appending is an Encoding that can add rows to an existing file.
type Appending interface {
	// NewAppender is NewWriter for a file that starts with the rows of old. It
	// refuses a schema that does not match them.
	NewAppender(ctx context.Context, w stdio.Writer, schema columnar.Schema, old File) (Writer, error)
}
