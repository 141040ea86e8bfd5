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
)

// A Format makes the readers and writers of one kind of file. Each function asks for
// the options that it knows, which note any bad value, and does no I/O.
type Format struct {
	// Extensions, such as ".csv", let a path stand for the format.
	Extensions []string
	Read       func(o *io.Options, zone *temporal.Zone) files.Format
	// Write is nil if the format is only read. It is given the file's path, or "", to choose a compression by.
	Write func(o *io.Options, zone *temporal.Zone, path string) files.Encoding
}

var defaults registry.Registry[Format]

func init() {
	Register("parquet", Format{[]string{".parquet", ".parq", ".pq"}, parquet.NewFormat, parquet.NewEncoding})
	Register("json", Format{[]string{".json", ".jsonl", ".ndjson"}, json.NewFormat, json.NewEncoding})
	Register("csv", Format{[]string{".csv"}, csv.NewFormat, csv.NewEncoding})
	Register("tsv", Format{[]string{".tsv"}, csv.NewTSVFormat, csv.NewTSVEncoding})
	Register("hive", Format{nil, hivetext.NewFormat, hivetext.NewEncoding})
	Register("arrow", Format{[]string{".arrow", ".arrows", ".feather", ".ipc"}, ipc.NewFormat, ipc.NewEncoding})
}

// Register adds a format to every session that starts afterwards. It is for a
// package's init function; frame.Format does it for one session.
func Register(name string, format Format) { defaults.Add(name, format) }

// Defaults returns a copy of what Register has been given.
func Defaults() *registry.Registry[Format] { return defaults.Copy() }
