package frame

import (
	"cmp"
	"context"
	stdio "io"
	"io/fs"
	"slices"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/logical"
)

// ReadParquet reads Parquet files, folders and globs as one table, in the default session.
func ReadParquet(paths ...string) *DataFrame { return Read().load(Default().step(), "parquet", paths) }

// ReadDelta reads a Delta Lake table, in the default session. The program must import _ "github.com/glintdf/glint/io/delta".
func ReadDelta(path string) *DataFrame { return Read().load(Default().step(), "delta", []string{path}) }

// ReadIceberg reads an Iceberg table by its folder or by a metadata file, in the default session. The program must
// import _ "github.com/glintdf/glint/io/iceberg".
func ReadIceberg(path string) *DataFrame {
	return Read().load(Default().step(), "iceberg", []string{path})
}

// ReadJSON reads JSON Lines, arrays or documents, in the default session.
func ReadJSON(paths ...string) *DataFrame { return Read().load(Default().step(), "json", paths) }

// ReadCSV reads delimited text, in the default session. It detects the separator, the header and the types.
func ReadCSV(paths ...string) *DataFrame { return Read().load(Default().step(), "csv", paths) }

// ReadArrow reads Arrow IPC files or streams, in the default session.
func ReadArrow(paths ...string) *DataFrame { return Read().load(Default().step(), "arrow", paths) }

// Read is Session.Read in the default session.
func Read() Reader { return Default().Read() }

// ReadParquet reads Parquet files, folders and globs as one table.
func (s *Session) ReadParquet(paths ...string) *DataFrame {
	return s.Read().load(s.step(), "parquet", paths)
}

// ReadJSON reads JSON Lines, arrays or documents.
func (s *Session) ReadJSON(paths ...string) *DataFrame { return s.Read().load(s.step(), "json", paths) }

// ReadCSV reads delimited text. It detects the separator, the header and the types.
func (s *Session) ReadCSV(paths ...string) *DataFrame { return s.Read().load(s.step(), "csv", paths) }

// ReadArrow reads Arrow IPC files or streams.
func (s *Session) ReadArrow(paths ...string) *DataFrame {
	return s.Read().load(s.step(), "arrow", paths)
}

// Read starts a read with options:
//
//	session.Read().Option("sep", ";").Schema("id bigint, name string").CSV("people.csv")
func (s *Session) Read() Reader { return Reader{session: s} }

// A Reader holds the options of a read. Its methods return changed copies. Each action on the resulting frame lists
// and opens the files anew.
type Reader struct {
	session *Session
	options map[string]string
	schema  any
	fsys    fs.FS
	err     error // the first bad option
}

// Option sets one of Spark's options for the format, such as "header" or "mode". An unknown one is an error. The value
// is a string, a bool, a number, a rune for its character, or a []string for an option that takes a list.
func (r Reader) Option(name string, value any) Reader {
	var err error
	r.options, err = withOption(r.options, name, value)
	r.err = cmp.Or(r.err, err)
	return r
}

// Schema states the columns in place of inferring them, as a columnar.Schema or in SQL: "id bigint, name string".
func (r Reader) Schema(schema any) Reader {
	r.schema = schema
	return r
}

// FS looks paths up in a file system, such as an embed.FS, in place of the operating system's.
func (r Reader) FS(fsys fs.FS) Reader {
	r.fsys = fsys
	return r
}

// Parquet reads Parquet files.
func (r Reader) Parquet(paths ...string) *DataFrame {
	return r.load(r.session.step(), "parquet", paths)
}

// Delta reads a Delta Lake table, as ReadDelta does. The option "versionAsOf" or "timestampAsOf" picks an earlier version.
func (r Reader) Delta(path string) *DataFrame {
	return r.load(r.session.step(), "delta", []string{path})
}

// Iceberg reads an Iceberg table, as ReadIceberg does. The option "versionAsOf" picks a snapshot, a branch or a tag,
// and "timestampAsOf" the snapshot of a moment.
func (r Reader) Iceberg(path string) *DataFrame {
	return r.load(r.session.step(), "iceberg", []string{path})
}

// JSON reads JSON files.
func (r Reader) JSON(paths ...string) *DataFrame { return r.load(r.session.step(), "json", paths) }

// CSV reads files of delimited text.
func (r Reader) CSV(paths ...string) *DataFrame { return r.load(r.session.step(), "csv", paths) }

// Arrow reads Arrow IPC files.
func (r Reader) Arrow(paths ...string) *DataFrame { return r.load(r.session.step(), "arrow", paths) }

// Load reads files in the named format: "parquet", "json", "csv", "tsv", "arrow" or "hive".
func (r Reader) Load(format string, paths ...string) *DataFrame {
	return r.load(r.session.step(), format, paths)
}

// Stream reads one file's content in the named format. The first action reads in to its end, and later ones see the
// same bytes.
func (r Reader) Stream(format string, in stdio.Reader) *DataFrame {
	s := r.session.step()
	if in == nil {
		s.refuse("The reader is nil.")
	}
	return s.frame(r.from(files.Reader(in), r.describe(s, format, nil)))
}

func (r Reader) load(s *step, format string, paths []string) *DataFrame {
	if len(paths) == 0 {
		s.refuse("A read needs at least one path.")
	}
	read := r.describe(s, format, slices.Clone(paths))
	if r.fsys != nil {
		read = r.from(files.InFS(r.fsys, read.Paths...), read)
	}
	return s.frame(read)
}

func (r Reader) describe(s *step, format string, paths []string) *logical.Read {
	s.check(r.err)
	return &logical.Read{Format: format, Paths: paths, Options: r.options, Schema: s.schema(r.schema), Origin: s.origin}
}

// from has a read take its files from a source that paths cannot describe.
func (r Reader) from(source *files.Source, read *logical.Read) *logical.Read {
	read.Open = func(ctx context.Context) (io.Table, error) {
		return r.session.engine.Access().Open(ctx, read.Format, source, read.Schema, read.Options)
	}
	return read
}
