package parquet

import (
	"cmp"
	"context"
	"fmt"
	stdio "io"
	"maps"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet/internal/codec"
	"github.com/glintdf/glint/io/internal/parquet/internal/encode"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
)

const defaultGroupRows = 128 << 10

// Encoding writes Parquet files. The zero value has the defaults.
type Encoding struct {
	// Compression is none, snappy as by default, gzip, zstd, brotli or lz4.
	Compression string
	// RowGroupRows is the most rows in a row group; 131,072 by default.
	RowGroupRows int
}

// NewEncoding returns the writer with the given options, whose mistakes options.Err then reports.
func NewEncoding(options *io.Options, _ *temporal.Zone, _ string) files.Encoding {
	return Encoding{
		Compression:  options.OneOf("compression", "snappy", compressions()...),
		RowGroupRows: options.Int("rowGroupRows", 0, 1, 1<<26),
	}
}

func compressions() []string { return slices.Sorted(maps.Keys(codec.Named)) }

// Extension implements files.Encoding.
func (Encoding) Extension() string { return ".parquet" }

// NewWriter implements files.Encoding.
func (e Encoding) NewWriter(w stdio.Writer, columns columnar.Schema) (files.Writer, error) {
	compression, ok := codec.Named[cmp.Or(e.Compression, "snappy")]
	if !ok {
		return nil, fmt.Errorf("the compression %q is not one of %q", e.Compression, compressions())
	}
	elements, properties, err := schema.Describe(columns)
	if err != nil {
		return nil, err
	}
	root, err := schema.Parse(elements, properties)
	if err != nil {
		return nil, err
	}
	return &writer{
		root: root, codec: compression, groupRows: cmp.Or(max(e.RowGroupRows, 0), defaultGroupRows),
		file: encode.NewFile(w, elements, properties, len(root.Leaves(nil))),
	}, nil
}

// NewAppender implements files.Appending, by writing the old rows again. It
// refuses a file with a column that would then mean something else to other readers.
func (e Encoding) NewAppender(ctx context.Context, w stdio.Writer, columns columnar.Schema, old files.File) (files.Writer, error) {
	p, err := inspect(old)
	if err != nil {
		return nil, err
	}
	for _, node := range p.root.Leaves(nil) {
		if node.Leaf.Foreign {
			return nil, fmt.Errorf("its column %v has a type that Glint does not write; append to a folder instead", node.Leaf)
		}
	}
	to, err := e.NewWriter(w, columns)
	if err != nil {
		return nil, err
	}
	return to, files.CopyRows(ctx, to, columns, p, old)
}
