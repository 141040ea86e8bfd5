package parquet

import (
	"unsafe"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
	"github.com/glintdf/glint/io/table"
)

// Bounds implements files.Bounding, from the statistics of the column's chunks.
func (w *writer) Bounds(column int) table.ColumnBounds {
	node := w.root.Children[column]
	if node.Leaf == nil || node.Type.IsNested() {
		return table.ColumnBounds{}
	}
	var whole io.Summary
	for _, group := range w.file.RowGroups() {
		stated := &group.Columns[node.Leaf.Index].MetaData.Statistics
		own := io.Summary{Rows: group.NumRows, Nulls: stated.NullCount}
		if stated.MinValue != nil { // which a chunk with a NaN or with very long values lacks
			own.Min, own.Max = node.Leaf.Bounds(nil, &meta.Statistics{Min: stated.MinValue, Max: stated.MaxValue, Exact: true})
		}
		whole = whole.Add(own)
	}
	return table.ColumnBounds{Min: whole.Min, Max: whole.Max, Nulls: whole.Nulls, HasNullCount: true}
}

// Size implements files.Sized.
func (p *part) Size() int64 {
	const columnBytes = 600 // for a column's nodes
	columns := int64(len(p.root.Leaves(nil)))
	return p.footerBytes + columns*(columnBytes+int64(len(p.groups))*int64(unsafe.Sizeof(meta.Chunk{})))
}
