// Package parquet reads and writes Apache Parquet files, for package files to
// make tables and sinks of.
package parquet

import (
	"context"
	"fmt"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet/internal/decode"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
)

// Format reads Parquet files.
type Format struct{}

// NewFormat returns the reader, which has no options.
func NewFormat(*io.Options, *temporal.Zone) files.Format { return Format{} }

// FetchesRows implements io.Fetchable: a row costs one page of each column.
func (Format) FetchesRows() bool { return true }

// Inspect reads a file's footer.
func (Format) Inspect(_ context.Context, file files.File, given columnar.Schema, _ int) (files.Part, error) {
	footer, err := meta.ReadFooter(file, file.Size)
	if err != nil {
		return nil, err
	}
	return newPart(footer, given)
}

// A part is a file's footer.
type part struct {
	root        *schema.Node
	groups      []meta.RowGroup
	footerBytes int64
}

func newPart(footer *meta.Footer, given columnar.Schema) (*part, error) {
	root, err := schema.Parse(footer.Schema, footer.Properties, given)
	if err != nil {
		return nil, err
	}
	leaves := root.Leaves(nil)
	for i, group := range footer.RowGroups {
		if len(group.Chunks) != len(leaves) {
			return nil, fmt.Errorf("row group %d has %d columns, and the schema %d", i, len(group.Chunks), len(leaves))
		}
		for c, leaf := range leaves {
			if values := group.Chunks[c].Values; values < group.Rows {
				return nil, fmt.Errorf("row group %d has %d rows, but only %d of column %s", i, group.Rows, values, leaf.Leaf)
			}
		}
	}
	schema.DeclareOrders(leaves, footer.Orders)
	return &part{root, footer.RowGroups, footer.Bytes}, nil
}

func (p *part) Schema() columnar.Schema { return p.root.Meaning.Fields }

// Copy implements files.Reusable. A footer never changes.
func (p *part) Copy() files.Part { return p }

func content(file files.File) decode.File {
	return decode.File{ReaderAt: file.ReaderAt, Size: file.Size}
}
