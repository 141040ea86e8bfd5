// Package formats knows file formats by the names and options that Spark gives them,
// for the fluent API and SQL alike. A [Format] describes one, and an [Access] reads
// and writes files for a query.
package formats

import (
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/registry"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/hivetext"
	"github.com/glintdf/glint/io/internal/csv"
	"github.com/glintdf/glint/io/internal/ipc"
	"github.com/glintdf/glint/io/internal/json"
	"github.com/glintdf/glint/io/internal/parquet"
	"github.com/glintdf/glint/io/table"
)

// A Format makes the readers and writers of one kind of file. Each function asks for
// the options that it knows, which note any bad value, and does no I/O.
type Format struct {
	// Extensions, such as ".csv", let a path stand for the format.
	Extensions []string
	Read       func(o *io.Options, zone *temporal.Zone) files.Format
	// Write is nil if the format is only read. It is given the file's path, or "", to choose a compression by.
	Write func(o *io.Options, zone *temporal.Zone, path string) files.Encoding
	// Table, unless nil, makes this a format of whole tables, such as Delta, whose log says which files count and what
	// their columns are. It returns the table in a folder. Read and Write are then those of its data files.
	Table func(access *Access, location string) table.Table
}

var defaults registry.Registry[Format]

func init() {
	Register("parquet", Format{Extensions: []string{".parquet", ".parq", ".pq"}, Read: parquet.NewFormat, Write: parquet.NewEncoding})
	Register("json", Format{Extensions: []string{".json", ".jsonl", ".ndjson"}, Read: json.NewFormat, Write: json.NewEncoding})
	Register("csv", Format{Extensions: []string{".csv"}, Read: csv.NewFormat, Write: csv.NewEncoding})
	Register("tsv", Format{Extensions: []string{".tsv"}, Read: csv.NewTSVFormat, Write: csv.NewTSVEncoding})
	Register("hive", Format{Read: hivetext.NewFormat, Write: hivetext.NewEncoding})
	Register("arrow", Format{Extensions: []string{".arrow", ".arrows", ".feather", ".ipc"}, Read: ipc.NewFormat, Write: ipc.NewEncoding})
}

// Register adds a format to every session that starts afterwards. It is for a
// package's init function; frame.Format does it for one session.
func Register(name string, format Format) { defaults.Add(name, format) }

// Defaults returns a copy of what Register has been given.
func Defaults() *registry.Registry[Format] { return defaults.Copy() }
