package parquet

import (
	"cmp"
	"context"
	"fmt"
	stdio "io"
	"maps"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet/internal/codec"
	"github.com/glintdf/glint/io/internal/parquet/internal/encode"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
)

const defaultGroupRows = 128 << 10

// Encoding writes Parquet files. The zero value has the defaults.
type Encoding struct {
	// Compression is none, snappy as by default, gzip, zstd, brotli or lz4. An append keeps the old file's by default.
	Compression string
	// RowGroupRows is the most rows in a row group; 131,072 by default.
	RowGroupRows int
}

// NewEncoding returns the writer with the given options, whose mistakes options.Err then reports.
func NewEncoding(options *io.Options, _ *temporal.Zone, _ string) files.Encoding {
	return Encoding{
		Compression:  options.OneOf("compression", "", compressions()...),
		RowGroupRows: options.Int("rowGroupRows", 0, 1, 1<<26),
	}
}

func compressions() []string { return slices.Sorted(maps.Keys(codec.Named)) }

// Extension implements files.Encoding.
func (Encoding) Extension() string { return ".parquet" }

// NewWriter implements files.Encoding.
func (e Encoding) NewWriter(w stdio.Writer, columns columnar.Schema) (files.Writer, error) {
	elements, properties, err := schema.Describe(columns)
	if err != nil {
		return nil, err
	}
	return e.newWriter(w, elements, properties)
}

func (e Encoding) newWriter(w stdio.Writer, elements []format.SchemaElement, properties []format.KeyValue) (files.Writer, error) {
	compression, ok := codec.Named[cmp.Or(e.Compression, "snappy")]
	if !ok {
		return nil, fmt.Errorf("the compression %q is not one of %q", e.Compression, compressions())
	}
	root, err := schema.Parse(elements, properties, nil)
	if err != nil {
		return nil, err
	}
	return &writer{
		root: root, codec: compression, groupRows: cmp.Or(max(e.RowGroupRows, 0), defaultGroupRows),
		file: encode.NewFile(w, elements, properties, len(root.Leaves(nil))),
	}, nil
}

// NewAppender implements files.Appending, by writing the old rows again under the old file's own schema and
// properties. It refuses a file with a column that it cannot write in the same form.
func (e Encoding) NewAppender(ctx context.Context, w stdio.Writer, columns columnar.Schema, old files.File) (files.Writer, error) {
	footer, err := meta.ReadFooter(old, old.Size)
	if err != nil {
		return nil, err
	}
	p, err := newPart(footer, nil)
	if err != nil {
		return nil, err
	}
	if node := p.root.Unwritable(); node != nil {
		return nil, fmt.Errorf("its column %s has a type that Glint does not write; append to a folder instead", node.Name)
	}
	e.Compression = cmp.Or(e.Compression, p.compression())
	to, err := e.newWriter(w, footer.Schema, footer.Properties)
	if err != nil {
		return nil, err
	}
	return to, files.CopyRows(ctx, to, columns, p, old)
}

// compression names the codec of the file's first chunk, if that is one that can be written.
func (p *part) compression() string {
	if len(p.groups) == 0 || len(p.groups[0].Chunks) == 0 {
		return ""
	}
	for _, name := range compressions() {
		if codec.Named[name].ID == p.groups[0].Chunks[0].Codec {
			return name
		}
	}
	return ""
}
