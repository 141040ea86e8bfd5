package parquet

import (
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet/internal/decode"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
)

// Statistics implements files.Described, from the footer and at most one page
// header for each column.
func (p *part) Statistics(file files.File, positions []int) (io.Statistics, error) {
	a := columnar.BorrowArena()
	defer a.Return()
	groups := make([]io.Statistics, len(p.groups))
	for g := range groups {
		groups[g] = io.Statistics{Rows: p.groups[g].Rows, Columns: make([]io.ColumnStatistics, len(positions))}
	}
	for c, position := range positions {
		node := p.root.Children[position]
		var sample io.ColumnStatistics
		for g := range groups {
			group, column := &p.groups[g], &groups[g].Columns[c]
			if group.Rows == 0 {
				continue
			}
			if node.Leaf == nil {
				for _, leaf := range node.Leaves(nil) {
					column.Width += float64(group.Chunks[leaf.Leaf.Index].Uncompressed) / float64(group.Rows)
				}
				continue
			}
			chunk := &group.Chunks[node.Leaf.Index]
			if sample.Distinct == 0 {
				var err error
				if sample, err = sampleChunk(content(file), node.Leaf, chunk); err != nil {
					return io.Statistics{}, err
				}
			}
			*column = describeChunk(a, node.Leaf, chunk, sample)
		}
	}
	whole := io.CombineStatistics(groups, len(positions))
	for c := range whole.Columns {
		if column := &whole.Columns[c]; column.Min != nil {
			column.Min, column.Max = column.Min.Scalar(0), column.Max.Scalar(0)
		}
	}
	return whole, nil
}

// sampleChunk estimates a chunk's distinct values and width from its dictionary.
// Writers go without one, or stop filling it, when values seldom repeat.
func sampleChunk(file decode.File, leaf *schema.Leaf, chunk *meta.Chunk) (io.ColumnStatistics, error) {
	const fullDictionary, lengthPrefix = 1000 << 10, 4
	isText := leaf.Physical == format.ByteArray
	entries, bytes := 0, 0
	if chunk.HasDictionary && (isText || chunk.Statistics.Distinct <= 0) {
		var err error
		if entries, bytes, err = decode.DictionarySize(file, chunk); err != nil {
			return io.ColumnStatistics{}, err
		}
	}
	sample := io.ColumnStatistics{Distinct: int64(entries), Width: float64(bytes) / float64(max(entries, 1))}
	if entries == 0 || bytes >= fullDictionary {
		sample = io.ColumnStatistics{Distinct: chunk.Values, Width: float64(chunk.Uncompressed) / float64(chunk.Values)}
	}
	if sample.Width = max(sample.Width-lengthPrefix, 1); !isText {
		sample.Width = 0
	}
	if leaf.Physical == format.Boolean {
		sample.Distinct = 2
	}
	return sample, nil
}

func describeChunk(a *columnar.Arena, leaf *schema.Leaf, chunk *meta.Chunk, sample io.ColumnStatistics) io.ColumnStatistics {
	column := io.ColumnStatistics{Nulls: max(chunk.Statistics.Nulls, 0), Width: sample.Width}
	column.Min, column.Max = leaf.Bounds(a, &chunk.Statistics)
	if column.Distinct = chunk.Statistics.Distinct; column.Distinct <= 0 {
		column.Distinct = max(0, min(sample.Distinct, chunk.Values-column.Nulls))
	}
	return column
}
