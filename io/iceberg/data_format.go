package iceberg

import (
	"context"
	"io/fs"
	"iter"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/avro"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet"
	"github.com/glintdf/glint/io/orc"
	"github.com/glintdf/glint/io/table"
)

// dataFormat reads the data files and the delete files. One table can have them in all three formats.
type dataFormat struct{ avro, orc files.Format }

func newDataFormat(_ *io.Options, zone *temporal.Zone) files.Format {
	return dataFormat{avro: avroFormat, orc: orc.Format.Read(io.NewOptions(nil), zone)}
}

var avroFormat = avro.Format.Read(io.NewOptions(nil), temporal.UTC)

func (f dataFormat) Inspect(ctx context.Context, file files.File, given columnar.Schema, threads int) (files.Part, error) {
	var magic [3]byte
	if !strings.HasSuffix(file.Name, ".parquet") { // which spares most files a request
		if n, err := file.ReadAt(magic[:], 0); n < len(magic) {
			return nil, err
		}
	}
	switch string(magic[:]) {
	case "Obj":
		return f.avro.Inspect(ctx, file, given, threads)
	case "ORC":
		return f.orc.Inspect(ctx, file, given, threads)
	default:
		return parquet.Format{}.Inspect(ctx, file, given, threads)
	}
}

// eachBatch reads all rows of a data file or a delete file, as the columns of a schema.
func (t *icebergTable) eachBatch(ctx context.Context, file table.DataFile, schema *table.Schema, visit func(*columnar.Arena, *columnar.Batch) error) error {
	rows, err := t.access.Rows(oneFile{schema, file})
	if err != nil {
		return err
	}
	scan, err := rows.Scan(ctx, io.RequestAll(rows.Schema()))
	if err != nil {
		return err
	}
	return io.ForEachBatch(scan, len(schema.Columns), func(a *columnar.Arena, batch *columnar.Batch) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return visit(a, batch)
	})
}

// oneFile is the table.Snapshot of a single file.
type oneFile struct {
	schema *table.Schema
	file   table.DataFile
}

func (o oneFile) Schema() *table.Schema                               { return o.schema }
func (oneFile) Partitions(context.Context) ([]table.Partition, error) { return nil, nil }
func (oneFile) FS() fs.FS                                             { return nil }
func (oneFile) Close() error                                          { return nil }

func (o oneFile) Files(context.Context, []io.Predicate) iter.Seq2[table.DataFile, error] {
	return func(yield func(table.DataFile, error) bool) { yield(o.file, nil) }
}
